//! Enumerates by backtracking the goal shapes: the finished molecules that the atoms could form.

use std::{collections::BTreeSet, sync::OnceLock};

use crate::puzzles::sokobond::level::{Cell, Direction, Element, Level};

/// The enumeration gives up after this many steps, a millisecond or two.
const MOST_STEPS: u32 = 100_000;

/// The number of atoms of each element, by its electrons. Helium is left at 0.
pub(super) type Formula = [u8; 5];

/// A finished molecule, moved against the top and left edges.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct GoalShape {
    /// The atoms, in reading order.
    pub atoms: Vec<GoalAtom>,
}

/// An atom of a [`GoalShape`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct GoalAtom {
    /// Where it stands.
    pub cell: Cell,
    /// What it is.
    pub element: Element,
    /// For each direction, whether it has a bond there.
    pub(crate) bonded: [bool; 4],
}

impl GoalShape {
    /// The lowest row and the rightmost column.
    pub fn far_corner(&self) -> Cell {
        let cells = self.atoms.iter().map(|atom| atom.cell);
        cells.fold(Cell::new(0, 0), |far, cell| {
            Cell::new(far.row.max(cell.row), far.column.max(cell.column))
        })
    }

    fn formula(&self) -> Formula {
        formula(self.atoms.iter().map(|atom| atom.element))
    }
}

fn formula(elements: impl Iterator<Item = Element>) -> Formula {
    let mut counts = [0; 5];
    for element in elements.filter(|&element| element != Element::Helium) {
        counts[element as usize] += 1;
    }
    counts
}

/// A level's goal shapes, made when first asked for.
pub(crate) struct GoalShapes {
    formula: Formula,
    highest_order: u8,
    multiple: bool,
    found: OnceLock<Option<Vec<GoalShape>>>,
}

impl GoalShapes {
    pub fn new(level: &Level) -> Self {
        Self {
            formula: formula(level.drawn.atoms.values().copied()),
            highest_order: level.highest_order(),
            multiple: level.multiple,
            found: OnceLock::new(),
        }
    }

    /// The bonds of a single finished molecule beyond those that hold it together: rings, and
    /// orders above one. Negative if the atoms have too few electrons to join up.
    pub fn spare_bonds(&self) -> i32 {
        self.electrons() / 2 - (self.formula.iter().map(|&count| i32::from(count)).sum::<i32>() - 1)
    }

    pub fn electrons(&self) -> i32 {
        (0..).zip(self.formula).map(|(electrons, count)| electrons * i32::from(count)).sum()
    }

    /// Every molecule that can be part of a won position, or `None` if there are too many to list.
    pub fn all(&self) -> Option<&[GoalShape]> {
        self.found.get_or_init(|| self.enumerate()).as_deref()
    }

    /// The sets of atoms that can all be used up in finished molecules, if those can be listed.
    pub(super) fn divisible_formulas(&self) -> Option<BTreeSet<Formula>> {
        Some(sums_within(&self.all()?.iter().map(GoalShape::formula).collect(), self.formula))
    }

    fn enumerate(&self) -> Option<Vec<GoalShape>> {
        if self.electrons() % 2 == 1 || (!self.multiple && self.spare_bonds() < 0) {
            return Some(Vec::new());
        }
        let mut builder = Builder {
            of: self,
            left: self.formula,
            spare: if self.multiple { i32::MAX } else { self.spare_bonds() },
            sites: Vec::new(),
            steps: 0,
            found: BTreeSet::new(),
        };
        // A molecule is grown from an atom of its heaviest element.
        for &element in Element::ALL[1..].iter().rev() {
            if builder.left[element as usize] > 0 {
                builder.with_site(Cell::new(0, 0), element, |builder| builder.grow(0, 0))?;
                builder.left[element as usize] = 0;
                if !self.multiple {
                    break;
                }
            }
        }
        let formulas: BTreeSet<Formula> = builder.found.iter().map(GoalShape::formula).collect();
        let sums = sums_within(&formulas, self.formula);
        let leaves_molecules = |shape: &GoalShape| {
            let used = shape.formula();
            sums.contains(&std::array::from_fn(|element| self.formula[element] - used[element]))
        };
        Some(builder.found.into_iter().filter(leaves_molecules).collect())
    }
}

/// Every sum of `formulas`, with repeats, that needs no more atoms than `most` has.
fn sums_within(formulas: &BTreeSet<Formula>, most: Formula) -> BTreeSet<Formula> {
    let (mut sums, mut waiting) = (BTreeSet::new(), vec![[0; 5]]);
    while let Some(sum) = waiting.pop() {
        if sum.iter().zip(most).all(|(&count, most)| count <= most) && sums.insert(sum) {
            waiting.extend(formulas.iter().map(|more| std::array::from_fn(|n| sum[n] + more[n])));
        }
    }
    sums
}

struct Site {
    atom: GoalAtom,
    free: u8,
}

/// Decides the four sides of each atom in turn. `None` means that the step limit was reached.
struct Builder<'a> {
    of: &'a GoalShapes,
    left: Formula,
    spare: i32,
    sites: Vec<Site>,
    steps: u32,
    found: BTreeSet<GoalShape>,
}

impl Builder<'_> {
    fn grow(&mut self, site: usize, side: usize) -> Option<()> {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return None;
        }
        let Some(&Site { atom, free }) = self.sites.get(site) else {
            self.record();
            return Some(());
        };
        if free == 0 {
            return self.grow(site + 1, 0);
        } else if usize::from(free) > (4 - side) * usize::from(self.of.highest_order) {
            return Some(());
        }
        self.grow(site, side + 1)?;
        let cell = atom.cell.toward(Direction::ALL[side]);
        match self.sites.iter().position(|other| other.atom.cell == cell) {
            Some(other) if other > site => self.join(site, side, other, 1)?,
            Some(_) => {}
            None => {
                for element in Element::ALL {
                    if self.left[element as usize] > 0 {
                        let new = self.sites.len();
                        self.with_site(cell, element, |builder| builder.join(site, side, new, 0))?;
                    }
                }
            }
        }
        Some(())
    }

    fn with_site(
        &mut self,
        cell: Cell,
        element: Element,
        then: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let atom = GoalAtom { cell, element, bonded: [false; 4] };
        self.sites.push(Site { atom, free: element.electrons() });
        self.left[element as usize] -= 1;
        then(self)?;
        self.left[element as usize] += 1;
        self.sites.pop().map(drop)
    }

    /// Tries each order of a bond; `rings` is 1 if it closes a ring.
    fn join(&mut self, site: usize, side: usize, other: usize, rings: i32) -> Option<()> {
        let ends = [(site, side), (other, Direction::ALL[side].opposite() as usize)];
        let highest = self.of.highest_order.min(self.sites[site].free).min(self.sites[other].free);
        for order in 1..=highest {
            let extra = rings + i32::from(order) - 1;
            if extra > self.spare {
                break;
            }
            self.spare -= extra;
            for (end, side) in ends {
                self.sites[end].free -= order;
                self.sites[end].atom.bonded[side] = true;
            }
            self.grow(site, side + 1)?;
            for (end, side) in ends {
                self.sites[end].free += order;
                self.sites[end].atom.bonded[side] = false;
            }
            self.spare += extra;
        }
        Some(())
    }

    fn record(&mut self) {
        if !self.of.multiple && self.left != [0; 5] {
            return;
        }
        // Keeping a molecule costs about as much as this many steps.
        self.steps += 20;
        let mut atoms: Vec<GoalAtom> = self.sites.iter().map(|site| site.atom).collect();
        atoms.sort_unstable();
        let top = atoms[0].cell.row;
        let left = atoms.iter().map(|atom| atom.cell.column).min().unwrap_or(0);
        for atom in &mut atoms {
            atom.cell = Cell::new(atom.cell.row - top, atom.cell.column - left);
        }
        self.found.insert(GoalShape { atoms });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::sokobond::format::read;

    fn count(level: &str) -> usize {
        GoalShapes::new(&read(level.as_bytes()).unwrap()).all().unwrap().len()
    }

    #[test]
    fn small_molecules_have_the_shapes_that_can_be_counted_on_paper() {
        assert_eq!(count("O-h-h"), 6, "two of an atom's four sides");
        assert_eq!(count("C-h-h-h-h"), 1);
        assert_eq!(count("O-o-h-h"), 18, "two axes, and three sides for each hydrogen");
        assert_eq!(count("O-o"), 0, "a double bond needs a doubler");
        assert_eq!(count("v2\nO - o\n +\n- - -"), 2);
        assert_eq!(count("H-h-h-h"), 0);
        assert_eq!(count("v2 multiple\nH - h - h - h"), 2);
    }
}
