//! A Markov chain over the models in a block, which flips one brick by the Metropolis rule.

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::{
    energy::{EMPTY, Histogram, UNITS_PER_TEMPERATURE},
    lattice::{Block, Lattice, Pattern},
};
use crate::{
    puzzles::brickoku::model::Brick,
    search::{Budget, Stop},
};

/// This many tries take about as long as an expansion of the other solvers, and count as one.
const TRIES_PER_NODE: usize = 32;
/// The multipliers are updated after this many nodes.
pub(super) const NODES_PER_STEP: u64 = 32;

const THRESHOLD_BITS: u32 = 12;
/// Quantiles of the exponential distribution. A flip is accepted if its rise is below a random one.
static THRESHOLDS: LazyLock<[i32; 1 << THRESHOLD_BITS]> = LazyLock::new(|| {
    let chance = |index: usize| (index as f64 + 0.5) / f64::from(1 << THRESHOLD_BITS);
    std::array::from_fn(|index| (-UNITS_PER_TEMPERATURE * libm::log(chance(index))) as i32)
});

#[derive(Clone, Copy)]
struct Neighbour {
    place: u32,
    /// The bit of this place in the neighbour's pattern.
    back: Pattern,
}

pub(super) struct Chain {
    places: Vec<Brick>,
    neighbours: Vec<ArrayVec<Neighbour, 8>>,
    /// The pattern of each place, plus [`EMPTY`] if it holds no brick.
    states: Vec<usize>,
    histogram: Histogram,
}

impl Chain {
    /// Starts a chain with an empty block.
    pub fn new(lattice: &Lattice, block: Block, histogram: Histogram) -> Self {
        let places: Vec<Brick> = lattice.places(block).collect();
        let around = |place: &Brick| {
            let steps = lattice.steps.iter().rev().zip(0..);
            let inside = steps.filter_map(|(by, back)| {
                let place = places.binary_search(&place.moved(by.x, by.y, by.z)).ok()?;
                Some(Neighbour { place: place as u32, back: 1 << back })
            });
            inside.collect()
        };
        let neighbours = places.iter().map(around).collect();
        Self { neighbours, states: vec![EMPTY; places.len()], places, histogram }
    }

    /// Runs until the next update of the multipliers, or until a model is found.
    pub fn step(
        &mut self,
        random: &mut ChaCha8Rng,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Brick>>, Stop> {
        let thresholds = &*THRESHOLDS;
        for _ in 0..NODES_PER_STEP {
            budget.expand()?;
            budget.count_generated(TRIES_PER_NODE);
            for _ in 0..TRIES_PER_NODE {
                let draw = random.next_u32();
                let spread = u64::from(draw >> THRESHOLD_BITS) * self.places.len() as u64;
                let place = (spread >> (u32::BITS - THRESHOLD_BITS)) as usize;
                if self.count_flip::<false>(place) > thresholds[draw as usize % thresholds.len()] {
                    self.count_flip::<true>(place);
                    continue;
                }
                self.flip(place);
                if self.histogram.is_as_wanted() && self.drop_loose_parts() == 0 {
                    let held = self.places.iter().zip(&self.states).filter(|it| *it.1 < EMPTY);
                    return Ok(Some(held.map(|(&place, _)| place).collect()));
                }
            }
        }
        self.histogram.move_prices();
        Ok(None)
    }

    /// Counts the flip of a place in the histogram, or undoes that. Returns the rise in energy.
    #[inline(always)]
    fn count_flip<const UNDO: bool>(&mut self, place: usize) -> i32 {
        let mut change = |state: usize, bit: usize| {
            let (from, to) = if UNDO { (state ^ bit, state) } else { (state, state ^ bit) };
            self.histogram.change(from, to)
        };
        let mut rise = change(self.states[place], EMPTY);
        for neighbour in &self.neighbours[place] {
            rise += change(self.states[neighbour.place as usize], neighbour.back.into());
        }
        rise
    }

    #[inline(always)]
    fn flip(&mut self, place: usize) {
        self.states[place] ^= EMPTY;
        for neighbour in &self.neighbours[place] {
            self.states[neighbour.place as usize] ^= usize::from(neighbour.back);
        }
    }

    /// Removes all but the largest part that holds together, and returns how many bricks that were.
    fn drop_loose_parts(&mut self) -> usize {
        let mut unseen: Vec<bool> = self.states.iter().map(|&state| state < EMPTY).collect();
        let mut parts = Vec::new();
        for first in 0..unseen.len() {
            let (mut part, mut waiting) = (Vec::new(), vec![first]);
            while let Some(place) = waiting.pop() {
                if std::mem::take(&mut unseen[place]) {
                    part.push(place);
                    waiting.extend(self.neighbours[place].iter().map(|it| it.place as usize));
                }
            }
            parts.push(part);
        }
        parts.sort_by_key(Vec::len);
        parts.pop();
        let loose = parts.concat();
        for &place in &loose {
            self.count_flip::<false>(place);
            self.flip(place);
        }
        loose.len()
    }
}
