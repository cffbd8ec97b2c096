//! The counts that the numbers fix for the whole model, and how much of each is not yet spent.

use super::{
    shapes::Shape,
    space::{DIRECTIONS, Joins, reversed},
};
use crate::puzzles::brickoku::puzzle::Puzzle;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Ledger {
    /// The bricks whose place is not known.
    pub bricks: i16,
    /// The cycles still to be closed. A model has as many as it has joins beyond those of a tree.
    pub cycles: i16,
    /// For each direction, the most joins that can still be made.
    pub joins: [i16; DIRECTIONS],
    /// For each direction, the most joins there can be, less the fewest in the reverse direction.
    balance: [i16; DIRECTIONS],
    /// Whether one of them has fallen below zero, so that no model can be finished.
    pub overdrawn: bool,
}

#[inline(always)]
fn spend(count: &mut i16, amount: i16) -> bool {
    *count -= amount;
    *count < 0
}

impl Ledger {
    /// With the place of one brick known.
    pub fn new(puzzle: &Puzzle, shapes: &[Shape]) -> Self {
        let (mut ledger, mut ends) = (Self::default(), 0);
        for shape in shapes.chunk_by(|a, b| a.kind == b.kind).map(|of_kind| &of_kind[0]) {
            let copies = puzzle.kind(shape.kind).copies as i16;
            ends += copies * shape.joins.count() as i16;
            for direction in shape.possible.directions() {
                ledger.joins[direction] += copies;
                ledger.balance[direction] += copies;
            }
            for direction in shape.certain.directions() {
                ledger.balance[reversed(direction)] -= copies;
            }
        }
        ledger.bricks = puzzle.bricks as i16 - 1;
        ledger.cycles = ends / 2 - ledger.bricks;
        ledger.overdrawn = ledger.balance.iter().any(|&slack| slack < 0);
        ledger
    }

    /// One brick has taken this shape, and so none of the others of its kind.
    #[inline(always)]
    pub fn choose(&mut self, shape: &Shape) {
        for direction in shape.possible.without(shape.joins).directions() {
            self.overdrawn |=
                spend(&mut self.joins[direction], 1) | spend(&mut self.balance[direction], 1);
        }
        for direction in shape.joins.without(shape.certain).directions() {
            self.overdrawn |= spend(&mut self.balance[reversed(direction)], 1);
        }
    }

    /// One more place is known to hold a brick, which has these joins to the known ones.
    #[inline(always)]
    pub fn occupy(&mut self, joins: Joins) {
        self.overdrawn |=
            spend(&mut self.bricks, 1) | spend(&mut self.cycles, joins.count() as i16 - 1);
        for direction in joins.directions() {
            self.overdrawn |= spend(&mut self.joins[direction], 1)
                | spend(&mut self.joins[reversed(direction)], 1);
        }
    }
}
