//! A position as bitboards, with bit-sliced arithmetic on electrons and bond orders.

use arrayvec::ArrayVec;

use super::{Axis, Bits, Grid};
use crate::puzzles::sokobond::level::{Contests, Direction, Element, MOST_ATOMS, Position};

/// A number from 0 to 7 in each cell, as three bit planes, the lowest first.
pub(crate) type Counts<const W: usize> = [Bits<W>; 3];

/// A position as bit planes. Each plane moves with its atoms.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Board<const W: usize> {
    /// Each atom's electrons, then the orders of the bonds across, then of those down.
    pub(crate) counts: [Counts<W>; 3],
    /// Every atom.
    pub atoms: Bits<W>,
    /// The atom that the player steers.
    pub controlled: Bits<W>,
    /// The atoms that have a free electron.
    pub open: Bits<W>,
}

impl<const W: usize> Board<W> {
    pub(crate) const EMPTY: Self = Self {
        counts: [[Bits::EMPTY; 3]; 3],
        atoms: Bits::EMPTY,
        controlled: Bits::EMPTY,
        open: Bits::EMPTY,
    };

    pub(crate) fn of(position: &Position, grid: &Grid<W>) -> Self {
        let mut board = Self::EMPTY;
        board.controlled = Bits::single(grid.index(position.controlled));
        for (&cell, element) in &position.atoms {
            board.atoms |= Bits::single(grid.index(cell));
            write(&mut board.counts[0], grid.index(cell), element.electrons());
        }
        for (pair, &order) in &position.bonds {
            let axis = if pair.0.row == pair.1.row { Axis::Across } else { Axis::Down };
            write(board.orders_mut(axis), grid.index(pair.0), order);
        }
        board.find_open_atoms(grid);
        board
    }

    #[inline(always)]
    pub(crate) fn electrons(&self) -> &Counts<W> {
        &self.counts[0]
    }

    #[inline(always)]
    pub(crate) fn orders(&self, axis: Axis) -> &Counts<W> {
        &self.counts[1 + axis as usize]
    }

    #[inline(always)]
    pub(crate) fn orders_mut(&mut self, axis: Axis) -> &mut Counts<W> {
        &mut self.counts[1 + axis as usize]
    }

    /// The atoms other than helium.
    #[inline(always)]
    pub fn bonding(&self) -> Bits<W> {
        nonzero(self.electrons())
    }

    /// The atoms of one element.
    #[inline(always)]
    pub fn atoms_of(&self, element: Element) -> Bits<W> {
        let mut matching = self.atoms;
        for (place, &plane) in self.electrons().iter().enumerate() {
            matching &= if element.electrons() >> place & 1 == 1 { plane } else { !plane };
        }
        matching
    }

    /// `atoms`, and all that bonds connect to them.
    #[inline(always)]
    pub fn molecules_of(&self, atoms: Bits<W>, grid: &Grid<W>) -> Bits<W> {
        grid.connected(atoms, self.links())
    }

    /// The bonds of any order, for each axis.
    #[inline(always)]
    pub(crate) fn links(&self) -> [Bits<W>; 2] {
        [nonzero(self.orders(Axis::Across)), nonzero(self.orders(Axis::Down))]
    }

    /// The electrons that each atom has in bonds.
    #[inline(always)]
    pub(crate) fn used_electrons(&self, grid: &Grid<W>) -> Counts<W> {
        sum(self.used_along(Axis::Across, grid), self.used_along(Axis::Down, grid))
    }

    #[inline(always)]
    fn used_along(&self, axis: Axis, grid: &Grid<W>) -> Counts<W> {
        let ([low, middle, high], by) = (*self.orders(axis), grid.stride(axis));
        sum([low, middle, high], [low << by, middle << by, high << by])
    }

    #[inline(always)]
    pub(crate) fn find_open_atoms(&mut self, grid: &Grid<W>) {
        let (used, all) = (self.used_electrons(grid), self.electrons());
        self.open = (used[0] ^ all[0]) | (used[1] ^ all[1]) | (used[2] ^ all[2]);
    }

    /// Whether this position is a goal.
    #[inline(always)]
    pub fn is_won(&self, grid: &Grid<W>) -> bool {
        if self.open.any() {
            return false;
        }
        let bonding = self.bonding();
        grid.mechanics.multiple
            || !bonding.any()
            || self.molecules_of(Bits::single(bonding.first()), grid) == bonding
    }

    /// Replaces each plane with `change` of it.
    #[inline(always)]
    pub(crate) fn map_planes(&mut self, change: impl Fn(Bits<W>) -> Bits<W>) {
        for plane in self.counts.as_flattened_mut() {
            *plane = change(*plane);
        }
        self.atoms = change(self.atoms);
        self.controlled = change(self.controlled);
        self.open = change(self.open);
    }

    /// Adds the atoms of `other`, which stand elsewhere.
    #[inline(always)]
    pub(crate) fn merge(&mut self, other: &Self) {
        for (plane, &more) in
            self.counts.as_flattened_mut().iter_mut().zip(other.counts.as_flattened())
        {
            *plane |= more;
        }
        self.atoms |= other.atoms;
        self.controlled |= other.controlled;
        self.open |= other.open;
    }

    /// Raises the order of the bond at `bit` by one if both its atoms have a free electron.
    #[inline(always)]
    pub(crate) fn strengthen(&mut self, bit: Bits<W>, axis: Axis, grid: &Grid<W>) {
        if bit.meets(self.open & self.open >> grid.stride(axis)) {
            *self.orders_mut(axis) = sum(*self.orders(axis), [bit, Bits::EMPTY, Bits::EMPTY]);
            self.find_open_atoms(grid);
        }
    }

    /// Lowers the order of each of `bonds` by one.
    #[inline(always)]
    pub(crate) fn weaken(&mut self, bonds: Bits<W>, axis: Axis, grid: &Grid<W>) {
        *self.orders_mut(axis) = sum(*self.orders(axis), [bonds; 3]);
        self.open |= bonds | bonds << grid.stride(axis);
    }

    /// For each axis, the touching atoms that have no bond, though both have a free electron.
    #[inline(always)]
    pub(crate) fn willing_pairs(&self, grid: &Grid<W>) -> [Bits<W>; 2] {
        let links = self.links();
        let across = self.open & self.open >> 1 & grid.open_toward(Direction::Right) & !links[0];
        [across, self.open & self.open >> grid.columns & !links[1]]
    }

    /// Bonds the [willing pairs](Self::willing_pairs). Tells whether an electron was contested.
    #[inline(always)]
    pub(crate) fn bond(&mut self, pairs: [Bits<W>; 2], grid: &Grid<W>, rule: Contests) -> bool {
        let ([across, down], ends) = (pairs, [pairs[0] << 1, pairs[1] << grid.columns]);
        let shares_an_atom = across.meets(ends[0])
            || down.meets(ends[1])
            || (across | ends[0]).meets(down | ends[1]);
        if shares_an_atom {
            return self.bond_in_turn(pairs, grid, rule);
        }
        self.orders_mut(Axis::Across)[0] |= across;
        self.orders_mut(Axis::Down)[0] |= down;
        self.find_open_atoms(grid);
        false
    }

    #[inline(never)]
    fn bond_in_turn(
        &mut self,
        [across, down]: [Bits<W>; 2],
        grid: &Grid<W>,
        rule: Contests,
    ) -> bool {
        if rule == Contests::Heaviest {
            self.bond_heaviest_first([across, down], grid);
        } else {
            let controlled = grid.connected(self.controlled, self.links());
            let near = Axis::BOTH.map(|axis| grid.bonds_at(controlled, axis));
            for group in [[across & near[0], down & near[1]], [across & !near[0], down & !near[1]]]
            {
                let later = if rule == Contests::Horizontal { group[1] } else { Bits::EMPTY };
                for turn in [[group[0], group[1] ^ later], [Bits::EMPTY, later]] {
                    for cell in (turn[0] | turn[1]).cells() {
                        for axis in Axis::BOTH {
                            self.strengthen(turn[axis as usize] & Bits::single(cell), axis, grid);
                        }
                    }
                }
            }
        }
        // An electron was contested exactly if some pair is left without its bond.
        let made = self.links();
        (across & !made[0] | down & !made[1]).any()
    }

    fn bond_heaviest_first(&mut self, mut left: [Bits<W>; 2], grid: &Grid<W>) {
        let involved = left[0] | left[0] << 1 | left[1] | left[1] << grid.columns;
        for &element in Element::ALL[1..].iter().rev() {
            let cells =
                ArrayVec::<_, MOST_ATOMS>::from_iter((self.atoms_of(element) & involved).cells());
            for atom in cells.into_iter().rev().map(Bits::single) {
                for axis in [Axis::Down, Axis::Across] {
                    for side in [atom >> grid.stride(axis), atom] {
                        let pair = left[axis as usize] & side;
                        left[axis as usize] ^= pair;
                        self.strengthen(pair, axis, grid);
                    }
                }
            }
        }
    }
}

#[inline(always)]
pub(crate) fn nonzero<const W: usize>(counts: &Counts<W>) -> Bits<W> {
    counts[0] | counts[1] | counts[2]
}

#[inline(always)]
pub(crate) fn read<const W: usize>(counts: &Counts<W>, cell: u32) -> u8 {
    u8::from(counts[0].has(cell))
        | u8::from(counts[1].has(cell)) << 1
        | u8::from(counts[2].has(cell)) << 2
}

/// Sets the number in a cell that holds 0.
#[inline(always)]
pub(crate) fn write<const W: usize>(counts: &mut Counts<W>, cell: u32, value: u8) {
    for (place, plane) in counts.iter_mut().enumerate() {
        if value >> place & 1 == 1 {
            *plane |= Bits::single(cell);
        }
    }
}

/// The sum in each cell, modulo 8.
#[inline(always)]
fn sum<const W: usize>(a: Counts<W>, b: Counts<W>) -> Counts<W> {
    let first_carry = a[0] & b[0];
    let second_carry = (a[1] & b[1]) | (first_carry & (a[1] ^ b[1]));
    [a[0] ^ b[0], a[1] ^ b[1] ^ first_carry, a[2] ^ b[2] ^ second_carry]
}
