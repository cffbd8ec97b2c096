//! Global counting constraints: the bricks, cycles and joins that a partial model has left.
//! A [`Shape`] is one set of joins that a number allows. A *site* is a place that must get a brick.

use super::{
    shapes::Shape,
    space::{DIRECTIONS, Joins, reversed},
};
use crate::puzzles::brickoku::puzzle::Puzzle;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Counts {
    /// The bricks whose place is not known.
    pub bricks: i16,
    /// The cycles still to be closed. A model has as many as it has joins beyond those of a tree.
    pub cycles: i16,
    /// For each direction, the most joins that can still be made.
    pub joins: [i16; DIRECTIONS],
    /// Every join is also one in the reverse direction, for the other brick. So the most joins in a
    /// direction, less the fewest in its reverse, must not fall below zero.
    balance: [i16; DIRECTIONS],
    /// Whether one of them has fallen below zero, so that no model can be finished.
    pub infeasible: bool,
}

#[inline(always)]
fn spend(count: &mut i16, amount: i16) -> bool {
    *count -= amount;
    *count < 0
}

impl Counts {
    /// The counts at the start, when only the place of the first brick is known.
    pub fn new(puzzle: &Puzzle, shapes: &[Shape]) -> Self {
        let (mut counts, mut ends) = (Self::default(), 0);
        for shape in shapes.chunk_by(|a, b| a.kind == b.kind).map(|of_kind| &of_kind[0]) {
            let copies = puzzle.kind(shape.kind).copies as i16;
            ends += copies * shape.joins.count() as i16;
            for direction in shape.possible.directions() {
                counts.joins[direction] += copies;
                counts.balance[direction] += copies;
            }
            for direction in shape.certain.directions() {
                counts.balance[reversed(direction)] -= copies;
            }
        }
        counts.bricks = puzzle.bricks as i16 - 1;
        counts.cycles = ends / 2 - counts.bricks;
        counts.infeasible = counts.balance.iter().any(|&slack| slack < 0);
        counts
    }

    /// Updates the counts when a brick takes this shape, and so none of the others of its kind.
    #[inline(always)]
    pub fn choose(&mut self, shape: &Shape) {
        for direction in shape.possible.without(shape.joins).directions() {
            self.infeasible |=
                spend(&mut self.joins[direction], 1) | spend(&mut self.balance[direction], 1);
        }
        for direction in shape.joins.without(shape.certain).directions() {
            self.infeasible |= spend(&mut self.balance[reversed(direction)], 1);
        }
    }

    /// Updates the counts for a new site, which has these joins to the known places.
    #[inline(always)]
    pub fn occupy(&mut self, joins: Joins) {
        self.infeasible |=
            spend(&mut self.bricks, 1) | spend(&mut self.cycles, joins.count() as i16 - 1);
        for direction in joins.directions() {
            self.infeasible |= spend(&mut self.joins[direction], 1)
                | spend(&mut self.joins[reversed(direction)], 1);
        }
    }
}
