//! The data types of a level: cells, atoms, bonds, modifiers and positions.

use std::collections::{BTreeMap, BTreeSet};

/// The most atoms in a level.
pub(crate) const MOST_ATOMS: usize = 32;
/// The most rows, and the most columns, that the floor around the atoms may span.
pub(crate) const LONGEST_SIDE: i32 = 32;

/// A place on the grid, from 0. Cells sort in reading order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// Counts downward.
    pub row: i32,
    /// Counts to the right.
    pub column: i32,
}

impl Cell {
    /// The cell in this row and column.
    pub const fn new(row: i32, column: i32) -> Self {
        Self { row, column }
    }

    /// The Manhattan distance.
    pub fn distance(self, other: Self) -> u32 {
        self.row.abs_diff(other.row) + self.column.abs_diff(other.column)
    }

    pub(crate) fn toward(self, direction: Direction) -> Self {
        match direction {
            Direction::Up => Self::new(self.row - 1, self.column),
            Direction::Left => Self::new(self.row, self.column - 1),
            Direction::Right => Self::new(self.row, self.column + 1),
            Direction::Down => Self::new(self.row + 1, self.column),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Direction {
    Up,
    Left,
    Right,
    Down,
}

impl Direction {
    /// The order in which moves are tried and bonds pull.
    pub const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Right, Self::Down];

    pub fn letter(self) -> char {
        ['U', 'L', 'R', 'D'][self as usize]
    }

    pub const fn opposite(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    pub const fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }
}

/// A kind of atom.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Element {
    /// No electrons to bond with.
    Helium,
    /// Has one electron to bond with.
    Hydrogen,
    /// Has two electrons to bond with.
    Oxygen,
    /// Has three electrons to bond with.
    Nitrogen,
    /// Has four electrons to bond with.
    Carbon,
}

impl Element {
    /// All elements, indexed by their number of electrons.
    pub(crate) const ALL: [Self; 5] =
        [Self::Helium, Self::Hydrogen, Self::Oxygen, Self::Nitrogen, Self::Carbon];

    /// The electrons that it has to bond with.
    pub fn electrons(self) -> u8 {
        self as u8
    }

    pub(crate) fn letter(self) -> char {
        ['e', 'h', 'o', 'n', 'c'][self as usize]
    }

    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|element| element.letter() == letter.to_ascii_lowercase())
    }
}

/// What stands on a corner between four cells, and acts on the bonds that sweep over it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Modifier {
    /// Lowers a bond's order.
    Splitter,
    /// Raises a bond's order.
    Doubler,
    /// Swings the bond around the corner.
    Rotator,
}

impl Modifier {
    pub(crate) const ALL: [Self; 3] = [Self::Splitter, Self::Doubler, Self::Rotator];

    pub(crate) fn symbol(self) -> char {
        ['/', '+', '@'][self as usize]
    }
}

/// Two touching cells, the upper or left one first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Pair(pub Cell, pub Cell);

impl Pair {
    pub fn of(one: Cell, other: Cell) -> Self {
        Self(one.min(other), one.max(other))
    }
}

/// Everything that moves.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Position {
    pub atoms: BTreeMap<Cell, Element>,
    /// The order of each bond, from 1 to 4.
    pub bonds: BTreeMap<Pair, u8>,
    pub controlled: Cell,
}

/// Which of the rules a level makes use of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mechanics {
    /// It has a splitter.
    pub splitters: bool,
    /// It has a doubler.
    pub doublers: bool,
    /// It has a rotator.
    pub rotators: bool,
    /// It has a helium atom.
    pub helium: bool,
    /// The goal may be several molecules.
    pub multiple: bool,
}

crate::choice! {
    /// Who gets an electron that several new bonds want.
    pub(crate) enum Contests {
        Heaviest = "heaviest",
        Reading = "reading",
        Horizontal = "horizontal",
        Forbid = "forbid",
    }
}

impl Contests {
    /// The rule for atoms that touch in the file. Heaviest first, one of the game's levels starts stuck.
    pub fn at_the_start(self) -> Self {
        if self == Self::Heaviest { Self::Reading } else { self }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Level {
    pub rows: i32,
    pub columns: i32,
    pub floor: BTreeSet<Cell>,
    /// The modifiers, each keyed by the cell above and to the left of its corner.
    pub modifiers: BTreeMap<Cell, Modifier>,
    pub multiple: bool,
    /// The tie-breaking rule for bonds. It comes from the variant, never from the file.
    pub contests: Contests,
    /// The atoms as the file has them, before those that touch have bonded.
    pub drawn: Position,
}

impl Level {
    /// A level without atoms or modifiers yet, under the default rules.
    pub fn empty(rows: i32, columns: i32, floor: BTreeSet<Cell>, controlled: Cell) -> Self {
        let drawn = Position { atoms: BTreeMap::new(), bonds: BTreeMap::new(), controlled };
        let (modifiers, contests) = (BTreeMap::new(), Contests::Heaviest);
        Self { rows, columns, floor, modifiers, multiple: false, contests, drawn }
    }

    pub fn mechanics(&self) -> Mechanics {
        let has = |kind| self.modifiers.values().any(|&modifier| modifier == kind);
        Mechanics {
            splitters: has(Modifier::Splitter),
            doublers: has(Modifier::Doubler),
            rotators: has(Modifier::Rotator),
            helium: self.drawn.atoms.values().any(|&element| element == Element::Helium),
            multiple: self.multiple,
        }
    }

    /// No bond in this level can ever have a higher order.
    pub fn highest_order(&self) -> u8 {
        let mut electrons: Vec<u8> =
            self.drawn.atoms.values().map(|atom| atom.electrons()).collect();
        electrons.sort_unstable();
        let second_most = electrons.iter().rev().nth(1).copied().unwrap_or(0);
        let drawn = self.drawn.bonds.values().copied().max().unwrap_or(1);
        if self.mechanics().doublers { second_most } else { drawn }
    }

    /// The floor that can be walked to from `starts`.
    pub fn floor_around(&self, starts: impl IntoIterator<Item = Cell>) -> BTreeSet<Cell> {
        let (mut found, mut waiting) = (BTreeSet::new(), Vec::from_iter(starts));
        while let Some(cell) = waiting.pop() {
            if self.floor.contains(&cell) && found.insert(cell) {
                waiting.extend(Direction::ALL.map(|direction| cell.toward(direction)));
            }
        }
        found
    }

    /// The part of the level that can matter.
    pub fn playfield(&self) -> Playfield {
        let floor = self.floor_around(self.drawn.atoms.keys().copied());
        let span = |of: fn(&Cell) -> i32| {
            let least = floor.iter().map(of).min().unwrap_or(0);
            (least, floor.iter().map(of).max().unwrap_or(0) - least + 1)
        };
        let ((top, rows), (left, columns)) = (span(|cell| cell.row), span(|cell| cell.column));
        Playfield { origin: Cell::new(top, left), rows, columns, floor }
    }
}

/// The floor that some atom can get to, and the rectangle around it.
pub(crate) struct Playfield {
    pub origin: Cell,
    pub rows: i32,
    pub columns: i32,
    pub floor: BTreeSet<Cell>,
}
