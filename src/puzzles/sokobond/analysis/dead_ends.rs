//! Dead-end detection: sound tests for states that cannot be won. None assumes any symmetry.

use std::collections::BTreeSet;

use super::{
    GoalShapes, floor::Floor, fragments::FragmentTable, goal_shapes::Formula,
    mobility::may_change_shape,
};
use crate::puzzles::sokobond::{
    level::{Direction, Element},
    packed::{Axis, Bits, Board, Grid, board},
};

pub(crate) struct DeadEnds<const W: usize> {
    /// The level is a dead end from the start.
    is_hopeless: bool,
    /// Whether a splitter or a rotator may undo a molecule's shape.
    shapes_may_change: bool,
    fragments: Option<FragmentTable<W>>,
    /// The rings and the orders above one that the finished molecule has, if one is wanted.
    spare_bonds: Option<i32>,
    /// Where several molecules are wanted and finished ones stay so: what they may leave over.
    remainders: Option<BTreeSet<Formula>>,
}

impl<const W: usize> DeadEnds<W> {
    pub fn new(grid: &Grid<W>, start: &Board<W>, goal_shapes: &GoalShapes) -> Self {
        let is_hopeless = walled_off(grid, start).any()
            || (start.bonding().any() && no_shape_fits(grid, goal_shapes));
        let shapes_may_change = grid.mechanics.splitters || grid.mechanics.rotators;
        let controlled =
            Element::ALL[usize::from(board::read(start.electrons(), start.controlled.first()))];
        let controlled = (!shapes_may_change).then_some(controlled);
        let shapes = goal_shapes.all().filter(|_| !is_hopeless);
        let dead_ends = Self {
            is_hopeless,
            shapes_may_change,
            fragments: shapes.and_then(|all| FragmentTable::new(grid, controlled, all)),
            spare_bonds: (!grid.mechanics.multiple).then(|| goal_shapes.spare_bonds()),
            remainders: (grid.mechanics.multiple && !grid.mechanics.splitters)
                .then(|| goal_shapes.divisible_formulas())
                .flatten(),
        };
        // The search tests only the molecules that change, so the start is tested here in full.
        Self { is_hopeless: dead_ends.is_dead(grid, start, start.atoms), ..dead_ends }
    }

    /// Whether `board` cannot be won, given that only the molecules at `changed` are new in it.
    #[inline(always)]
    pub fn is_dead(&self, grid: &Grid<W>, board: &Board<W>, changed: Bits<W>) -> bool {
        let (links, mut unseen) = (board.links(), changed & board.bonding());
        while unseen.any() {
            let molecule = grid.connected(Bits::single(unseen.first()), links);
            unseen &= !molecule;
            if self.is_lost(grid, board, links, molecule) {
                return true;
            }
        }
        self.is_hopeless
    }

    #[inline(never)]
    fn leaves_wrong_atoms(&self, grid: &Grid<W>, board: &Board<W>) -> bool {
        self.remainders.as_ref().is_some_and(|remainders| {
            let unfinished = board.molecules_of(board.open, grid);
            !remainders
                .contains(&Element::ALL.map(|it| (board.atoms_of(it) & unfinished).count() as u8))
        })
    }

    /// Whether this molecule can be part of no win, and cannot be undone either.
    #[inline(always)]
    fn is_lost(
        &self,
        grid: &Grid<W>,
        board: &Board<W>,
        links: [Bits<W>; 2],
        molecule: Bits<W>,
    ) -> bool {
        // A lone atom can be pulled anywhere, and let go again.
        if grid.mechanics.splitters && molecule.count() == 1 {
            return false;
        }
        let is_open = molecule.meets(board.open);
        let wastes_electrons = self.spare_bonds.is_some_and(|spare| {
            !(is_open || molecule == board.bonding())
                || bond_orders(board, molecule) - (molecule.count() as i32 - 1) > spare
        });
        if (wastes_electrons && !grid.mechanics.splitters)
            || (!is_open && self.leaves_wrong_atoms(grid, board))
        {
            return true;
        }
        let cannot_be_completed = wastes_electrons
            || self
                .fragments
                .as_ref()
                .is_some_and(|table| !table.can_be_completed(board, links, molecule));
        cannot_be_completed && !(self.shapes_may_change && may_change_shape(grid, board, molecule))
    }
}

/// The atoms with a free electron that walls separate from the controlled atom.
pub(super) fn walled_off<const W: usize>(grid: &Grid<W>, start: &Board<W>) -> Bits<W> {
    let passages = [Direction::Right, Direction::Down].map(|side| grid.open_toward(side));
    start.open & !grid.connected(start.controlled, passages)
}

pub(super) fn no_shape_fits<const W: usize>(grid: &Grid<W>, goal_shapes: &GoalShapes) -> bool {
    let floor = Floor::new(grid);
    goal_shapes.all().is_some_and(|all| !all.iter().any(|shape| floor.places_of(shape).any()))
}

#[inline(always)]
fn bond_orders<const W: usize>(board: &Board<W>, molecule: Bits<W>) -> i32 {
    let mut total = 0;
    for axis in Axis::BOTH {
        for (place, &plane) in board.orders(axis).iter().enumerate() {
            total += (plane & molecule).count() << place;
        }
    }
    total as i32
}
