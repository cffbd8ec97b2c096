//! Dead-end detection: sound tests for states that cannot be won. None assumes any symmetry.

use super::{GoalShapes, floor::Floor, fragments::FragmentTable};
use crate::puzzles::sokobond::{
    level::{Direction, Element},
    packed::{Axis, Bits, Board, Grid, board},
};

pub(crate) struct DeadEnds<const W: usize>(Test<W>);

enum Test<const W: usize> {
    /// The level is a dead end from the start.
    Hopeless,
    /// Molecules are rigid, so each must be a part of a goal shape that can still be completed.
    Fragments(FragmentTable<W>),
    /// Bonds are permanent and one molecule is wanted, so none may close early or waste electrons.
    Electrons { spare_bonds: i32 },
    /// With splitters, any bond may yet be undone.
    Nothing,
}

impl<const W: usize> DeadEnds<W> {
    pub fn new(grid: &Grid<W>, start: &Board<W>, goal_shapes: &GoalShapes) -> Self {
        let dead_ends = Self(Self::test_for(grid, start, goal_shapes));
        // The search tests only the molecules that move, so the start is tested here in full.
        if dead_ends.is_dead(grid, start, start.atoms) { Self(Test::Hopeless) } else { dead_ends }
    }

    fn test_for(grid: &Grid<W>, start: &Board<W>, goal_shapes: &GoalShapes) -> Test<W> {
        if walled_off(grid, start).any()
            || (start.bonding().any() && no_shape_fits(grid, goal_shapes))
        {
            return Test::Hopeless;
        }
        let mechanics = grid.mechanics;
        let controlled =
            Element::ALL[usize::from(board::read(start.electrons(), start.controlled.first()))];
        let rigid = goal_shapes.all().filter(|_| !mechanics.splitters && !mechanics.rotators);
        match rigid.and_then(|all| FragmentTable::new(grid, controlled, all)) {
            Some(table) => Test::Fragments(table),
            None if mechanics.splitters || mechanics.multiple => Test::Nothing,
            None => Test::Electrons { spare_bonds: goal_shapes.spare_bonds() },
        }
    }

    /// Whether a molecule with an atom in `changed` shows that `board` cannot be won.
    #[inline(always)]
    pub fn is_dead(&self, grid: &Grid<W>, board: &Board<W>, changed: Bits<W>) -> bool {
        if matches!(self.0, Test::Hopeless | Test::Nothing) {
            return matches!(self.0, Test::Hopeless);
        }
        let (links, bonding) = (board.links(), board.bonding());
        let mut unseen = changed & bonding;
        while unseen.any() {
            let molecule = grid.connected(Bits::single(unseen.first()), links);
            unseen &= !molecule;
            let alive = match &self.0 {
                Test::Fragments(table) => table.can_be_completed(board, links, molecule),
                Test::Electrons { spare_bonds } => {
                    (molecule.meets(board.open) || molecule == bonding)
                        && bond_orders(board, molecule) - (molecule.count() as i32 - 1)
                            <= *spare_bonds
                }
                Test::Hopeless | Test::Nothing => true,
            };
            if !alive {
                return true;
            }
        }
        false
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
