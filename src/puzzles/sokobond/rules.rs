//! The reference implementation of the rules, which checks every answer. It shares no logic with
//! the search's move generator in `packed`. `docs/sokobond.md` has the rules in words.

use std::collections::{BTreeMap, BTreeSet};

use super::level::{Cell, Contests, Direction, Element, Level, Modifier, Pair, Position};

impl Position {
    pub fn free_electrons(&self, cell: Cell) -> u8 {
        let used: u8 = self.bonds_of(cell).map(|(_, order)| order).sum();
        self.atoms[&cell].electrons() - used
    }

    /// The directions in which the atom has bonds, with their orders.
    pub fn bonds_of(&self, cell: Cell) -> impl Iterator<Item = (Direction, u8)> {
        Direction::ALL.into_iter().filter_map(move |side| {
            Some((side, *self.bonds.get(&Pair::of(cell, cell.toward(side)))?))
        })
    }

    pub fn molecule(&self, cell: Cell) -> BTreeSet<Cell> {
        let (mut found, mut waiting) = (BTreeSet::new(), vec![cell]);
        while let Some(cell) = waiting.pop() {
            if found.insert(cell) {
                waiting.extend(self.bonds_of(cell).map(|(side, _)| cell.toward(side)));
            }
        }
        found
    }

    fn both_free(&self, pair: Pair) -> bool {
        self.free_electrons(pair.0) > 0 && self.free_electrons(pair.1) > 0
    }

    /// The touching atoms that have no bond, though both have a free electron, in reading order.
    fn willing_pairs(&self) -> Vec<Pair> {
        (self.atoms.keys())
            .flat_map(|&cell| {
                [Direction::Right, Direction::Down].map(|side| Pair(cell, cell.toward(side)))
            })
            .filter(|pair| self.atoms.contains_key(&pair.1) && !self.bonds.contains_key(pair))
            .filter(|&pair| self.both_free(pair))
            .collect()
    }

    fn has_contest(&self) -> bool {
        let pairs = self.willing_pairs();
        self.atoms.keys().any(|&cell| {
            let wanted = pairs.iter().filter(|pair| pair.0 == cell || pair.1 == cell).count();
            wanted > usize::from(self.free_electrons(cell))
        })
    }

    /// Step 5: touching atoms bond, in the order that the rule gives.
    fn bond_touching_atoms(&mut self, contests: Contests) {
        let (controlled, mut pairs) = (self.molecule(self.controlled), self.willing_pairs());
        if contests == Contests::Heaviest {
            let mut atoms =
                Vec::from_iter(self.atoms.iter().map(|(&cell, &element)| (element, cell)));
            atoms.sort();
            let sides = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
            let turns = atoms
                .iter()
                .rev()
                .flat_map(|&(_, cell)| sides.map(|side| Pair::of(cell, cell.toward(side))));
            pairs = turns.filter(|pair| pairs.contains(pair)).collect();
        } else {
            pairs.sort_by_key(|pair| {
                let is_elsewhere = !controlled.contains(&pair.0) && !controlled.contains(&pair.1);
                (is_elsewhere, contests == Contests::Horizontal && pair.0.row != pair.1.row)
            });
        }
        for pair in pairs {
            if self.both_free(pair) {
                self.bonds.insert(pair, 1);
            }
        }
    }
}

impl Level {
    pub fn start(&self) -> Position {
        let mut position = self.drawn.clone();
        position.bond_touching_atoms(self.contests.at_the_start());
        position
    }

    pub fn is_won(&self, position: &Position) -> bool {
        let bonding: Vec<Cell> = (position.atoms.iter())
            .filter_map(|(&cell, &element)| (element != Element::Helium).then_some(cell))
            .collect();
        let one_molecule =
            || bonding.first().is_none_or(|&cell| position.molecule(cell).len() == bonding.len());
        bonding.iter().all(|&cell| position.free_electrons(cell) == 0)
            && (self.multiple || one_molecule())
    }

    /// The position after a move, or `None` if the move is illegal.
    pub fn after_move(&self, position: &Position, direction: Direction) -> Option<Position> {
        let mut next = self.before_bonding(position, direction)?;
        if self.contests == Contests::Forbid && next.has_contest() {
            return None;
        }
        next.bond_touching_atoms(self.contests);
        Some(next)
    }

    fn before_bonding(&self, position: &Position, direction: Direction) -> Option<Position> {
        let mut under_way = self.begin_move(position, direction)?;
        under_way.double();
        under_way.step()
    }

    /// The numbers, from 1, of the moves after which several new bonds want one electron. Another
    /// rule may differ there. It stops at a move that is illegal.
    pub fn contested_moves(&self, moves: &[Direction]) -> Vec<usize> {
        let (mut position, mut contested) = (self.start(), Vec::new());
        for (number, &direction) in (1..).zip(moves) {
            let Some(next) = self.before_bonding(&position, direction) else { break };
            contested.extend(next.has_contest().then_some(number));
            position = next;
            position.bond_touching_atoms(self.contests);
        }
        contested
    }

    /// The way that each atom goes in a legal move, if it moves at all.
    pub fn headings(&self, position: &Position, direction: Direction) -> BTreeMap<Cell, Direction> {
        self.begin_move(position, direction).map(|under_way| under_way.headings).unwrap_or_default()
    }

    fn begin_move(&self, position: &Position, direction: Direction) -> Option<Move<'_>> {
        let mut under_way = Move {
            level: self,
            position: position.clone(),
            queue: Vec::new(),
            headings: BTreeMap::new(),
            handled: BTreeSet::new(),
            to_double: Vec::new(),
        };
        under_way.head(position.controlled, direction)?;
        let (mut pulled, mut checked) = (0, 0);
        while checked < under_way.queue.len() {
            while pulled < under_way.queue.len() {
                under_way.pull(under_way.queue[pulled])?;
                pulled += 1;
            }
            under_way.push(under_way.queue[checked])?;
            checked += 1;
        }
        Some(under_way)
    }

    /// The position after `moves`, or which of them is illegal.
    pub fn replay(&self, moves: &[Direction]) -> Result<Position, String> {
        (1..).zip(moves).try_fold(self.start(), |position, (number, &direction)| {
            self.after_move(&position, direction)
                .ok_or_else(|| format!("move {number} ({}) is illegal", direction.letter()))
        })
    }

    /// Whether `moves` are legal and end in a won position.
    pub fn check(&self, moves: &[Direction]) -> Result<(), String> {
        if self.is_won(&self.replay(moves)?) {
            Ok(())
        } else {
            Err(format!("the level is not won after these {} moves", moves.len()))
        }
    }
}

/// Reads `U L R D` in either case; spaces and commas between them mean nothing.
pub(crate) fn read_moves(text: &str) -> Result<Vec<Direction>, String> {
    let letters = text.chars().filter(|&letter| !letter.is_whitespace() && letter != ',');
    let read = |(number, letter): (usize, char)| {
        (Direction::ALL.into_iter().find(|known| known.letter() == letter.to_ascii_uppercase()))
            .ok_or_else(|| format!("move {number} is {letter:?}; the moves are U, L, R and D"))
    };
    (1..).zip(letters).map(read).collect()
}

/// A move while its headings are worked out. A step that gives `None` has found it illegal.
struct Move<'a> {
    level: &'a Level,
    position: Position,
    queue: Vec<Cell>,
    headings: BTreeMap<Cell, Direction>,
    handled: BTreeSet<Pair>,
    to_double: Vec<Pair>,
}

impl Move<'_> {
    fn head(&mut self, atom: Cell, heading: Direction) -> Option<()> {
        match self.headings.insert(atom, heading) {
            None => self.queue.push(atom),
            Some(earlier) if earlier != heading => return None,
            Some(_) => {}
        }
        Some(())
    }

    /// Step 1: the atom pulls along those that are bonded to it, subject to the modifiers.
    fn pull(&mut self, atom: Cell) -> Option<()> {
        let heading = self.headings[&atom];
        for (side, order) in self.position.bonds_of(atom).collect::<Vec<_>>() {
            let other = atom.toward(side);
            let bond = Pair::of(atom, other);
            if !self.handled.insert(bond) {
                continue;
            }
            let sweeps = side.is_vertical() != heading.is_vertical();
            let corner = bond.0.min(bond.0.toward(heading));
            match self.level.modifiers.get(&corner).filter(|_| sweeps) {
                Some(Modifier::Splitter) if order == 1 => {
                    self.position.bonds.remove(&bond);
                }
                Some(Modifier::Splitter) => {
                    self.position.bonds.insert(bond, order - 1);
                    self.head(other, heading)?;
                }
                Some(Modifier::Doubler) => {
                    self.to_double.push(bond);
                    self.head(other, heading)?;
                }
                Some(Modifier::Rotator) => self.head(other, side.opposite())?,
                None => self.head(other, heading)?,
            }
        }
        Some(())
    }

    /// Step 2: the atom pushes the one ahead of it, and may not run into a wall.
    fn push(&mut self, atom: Cell) -> Option<()> {
        let heading = self.headings[&atom];
        let ahead = atom.toward(heading);
        if self.position.atoms.contains_key(&ahead) && !self.headings.contains_key(&ahead) {
            self.head(ahead, heading)?;
        }
        self.level.floor.contains(&ahead).then_some(())
    }

    /// Step 3: doublers raise the order of the bonds that swept them.
    fn double(&mut self) {
        for &bond in &self.to_double {
            if self.position.both_free(bond) {
                self.position.bonds.entry(bond).and_modify(|order| *order += 1);
            }
        }
    }

    /// Step 4: all atoms move at once, unless two would collide or swap places.
    fn step(&self) -> Option<Position> {
        let end = |cell: Cell| self.headings.get(&cell).map_or(cell, |&way| cell.toward(way));
        let Position { atoms, bonds, controlled } = &self.position;
        let next = Position {
            atoms: atoms.iter().map(|(&cell, &element)| (end(cell), element)).collect(),
            bonds: bonds
                .iter()
                .map(|(bond, &order)| (Pair::of(end(bond.0), end(bond.1)), order))
                .collect(),
            controlled: end(*controlled),
        };
        let trade_places = self.queue.iter().any(|&atom| end(end(atom)) == atom);
        (next.atoms.len() == atoms.len() && !trade_places).then_some(next)
    }
}
