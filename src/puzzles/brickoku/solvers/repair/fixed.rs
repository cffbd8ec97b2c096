//! A bitmap of the space that is taken up by the bricks that a destroy step kept.
//!
//! They are the same in every state of a round, so they are looked up here and not copied along.

use crate::puzzles::brickoku::solvers::{
    space::{Joins, Spot},
    state::Placed,
};

/// Places this many layers or rows apart share a bit. That can bar a free place, but never frees a
/// barred one.
const SIDE: usize = 64;

/// For each z and y, the x at which a further brick would touch or overlap a fixed one.
pub(super) struct FixedBricks(Box<[[u64; SIDE]; SIDE]>);

fn wrapped(coordinate: i32) -> usize {
    coordinate as usize % SIDE
}

impl FixedBricks {
    pub fn new() -> Self {
        Self(Box::new([[0; SIDE]; SIDE]))
    }

    pub fn set(&mut self, bricks: &[Placed]) {
        self.0.fill([0; SIDE]);
        for brick in bricks.iter().map(|placed| placed.spot.brick()) {
            let row = 0b111_u64.rotate_left(wrapped(brick.x - 1) as u32);
            for z in brick.z - 1..=brick.z + 1 {
                for y in brick.y - 1..=brick.y + 1 {
                    self.0[wrapped(z)][wrapped(y)] |= row;
                }
            }
        }
    }

    /// The directions in which no further brick can be joined to one at this spot.
    #[inline(always)]
    pub fn barred_from(&self, spot: Spot) -> Joins {
        let (brick, mut barred) = (spot.brick(), 0);
        for z in [brick.z - 1, brick.z + 1] {
            for y in [brick.y + 1, brick.y, brick.y - 1] {
                let row = self.0[wrapped(z)][wrapped(y)].rotate_right(wrapped(brick.x - 1) as u32);
                barred = barred << 3 | row as u32 & 0b111;
            }
        }
        Joins(barred)
    }
}
