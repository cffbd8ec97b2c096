//! A read-only view of a state as a list of atoms, for heuristics that do not use bitboards.

use super::{
    level::{Cell, Direction, Element, Level, Mechanics, Modifier, Pair, Position},
    packed::{Axis, Bits, Board, Grid, board},
};

/// Tells molecules apart within one [`View`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MoleculeId(pub(super) u8);

/// An atom in a [`View`].
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Atom {
    /// Where it stands.
    pub cell: Cell,
    /// What it is.
    pub element: Element,
    /// Its electrons that are in no bond.
    pub free_electrons: u8,
    /// Atoms that bonds connect have the same one.
    pub molecule: MoleculeId,
    /// The orders of its bonds to the right and downward.
    pub(super) orders: [u8; 2],
}

/// A state of a level.
#[derive(Clone)]
pub struct View<'a> {
    level: &'a Level,
    mechanics: Mechanics,
    atoms: Vec<Atom>,
    controlled: usize,
    won: bool,
}

impl<'a> View<'a> {
    pub(super) fn empty(level: &'a Level) -> Self {
        Self { level, mechanics: level.mechanics(), atoms: Vec::new(), controlled: 0, won: false }
    }

    /// Makes this a view of `board`, reusing its memory.
    #[inline(always)]
    pub(super) fn show<const W: usize>(&mut self, board: &Board<W>, grid: &Grid<W>) {
        let (used, links) = (board.used_electrons(grid), board.links());
        let (mut molecules, mut found) = ([Bits::EMPTY; super::level::MOST_ATOMS], 0);
        self.atoms.clear();
        for index in board.atoms.cells() {
            let known = molecules[..found].iter().position(|molecule| molecule.has(index));
            let molecule = known.unwrap_or_else(|| {
                molecules[found] = grid.connected(Bits::single(index), links);
                found += 1;
                found - 1
            });
            if board.controlled.has(index) {
                self.controlled = self.atoms.len();
            }
            let electrons = board::read(board.electrons(), index);
            let order = |axis| board::read(board.orders(axis), index);
            self.atoms.push(Atom {
                cell: grid.cell(index),
                element: Element::ALL[usize::from(electrons)],
                free_electrons: electrons - board::read(&used, index),
                molecule: MoleculeId(molecule as u8),
                orders: [order(Axis::Across), order(Axis::Down)],
            });
        }
        self.won = board.is_won(grid);
    }

    pub(super) fn position(&self) -> Position {
        let bonds = self.atoms.iter().flat_map(|&Atom { cell, orders, .. }| {
            let pairs = [Direction::Right, Direction::Down].map(|way| Pair(cell, cell.toward(way)));
            pairs.into_iter().zip(orders).filter(|&(_, order)| order > 0)
        });
        let atoms = self.atoms.iter().map(|atom| (atom.cell, atom.element)).collect();
        Position { atoms, bonds: bonds.collect(), controlled: self.controlled().cell }
    }

    /// Every atom, in reading order.
    pub fn atoms(&self) -> &[Atom] {
        &self.atoms
    }

    /// The atom that the player steers.
    pub fn controlled(&self) -> &Atom {
        &self.atoms[self.controlled]
    }

    /// The atoms of one molecule, in reading order.
    pub fn molecule(&self, molecule: MoleculeId) -> impl Iterator<Item = &Atom> + Clone {
        self.atoms.iter().filter(move |atom| atom.molecule == molecule)
    }

    /// The order of the bond between two atoms, or 0 if they have none.
    pub fn bond_order(&self, one: &Atom, other: &Atom) -> u8 {
        let first = if one.cell < other.cell { one } else { other };
        let touching = one.cell.distance(other.cell) == 1;
        if touching { first.orders[usize::from(one.cell.row != other.cell.row)] } else { 0 }
    }

    /// Whether an atom could stand in `cell`.
    pub fn is_floor(&self, cell: Cell) -> bool {
        self.level.floor.contains(&cell)
    }

    /// Every cell that an atom could stand in, in reading order.
    pub fn floor(&self) -> impl Iterator<Item = Cell> + use<'a> {
        self.level.floor.iter().copied()
    }

    /// Every modifier, with the cell above and to the left of its corner.
    pub fn modifiers(&self) -> impl Iterator<Item = (Cell, Modifier)> + use<'a> {
        self.level.modifiers.iter().map(|(&cell, &modifier)| (cell, modifier))
    }

    /// The rules that the level makes use of.
    pub fn mechanics(&self) -> Mechanics {
        self.mechanics
    }

    /// Whether this state is a goal.
    pub fn is_won(&self) -> bool {
        self.won
    }
}
