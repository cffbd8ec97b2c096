//! A Markov chain over the models in a block, which flips one brick by the Metropolis rule.
//!
//! Each place remembers whether it has lately been full, and leans towards staying so. The model
//! thus keeps an outline of its own, and need not fill its block.

use std::sync::LazyLock;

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

crate::settings! {
    pub(in crate::puzzles::brickoku) struct Bias {
        /// the cost, in temperatures, of the squared number of bricks too many or too few
        size_cost: f64 = 0.003, within 0.0..=1.0;
        /// a brick costs this many temperatures less in a place that has long been full, and more
        /// in one that has long been empty
        memory: f64 = 0.85, within 0.0..=10.0;
        /// the share by which that memory of a place fades in each step
        memory_decay: f64 = 0.03, within 0.001..=1.0;
    }
}

/// This many tries take about as long as an expansion of the other solvers, and count as one.
const TRIES_PER_NODE: usize = 64;
/// The multipliers are updated after this many nodes.
pub(super) const NODES_PER_STEP: u64 = 16;

const THRESHOLD_BITS: u32 = 12;
/// Quantiles of the exponential distribution. A flip is accepted if its rise is below a random one.
static THRESHOLDS: LazyLock<[i32; 1 << THRESHOLD_BITS]> = LazyLock::new(|| {
    let chance = |index: usize| (index as f64 + 0.5) / f64::from(1 << THRESHOLD_BITS);
    std::array::from_fn(|index| (-UNITS_PER_TEMPERATURE * libm::log(chance(index))) as i32)
});

/// A flip is refused without an exact count if its estimated rise exceeds the threshold by more than this.
const ESTIMATE_SLACK: i32 = 2 * UNITS_PER_TEMPERATURE as i32;

/// A place's neighbours, each at the index of the bit that the place has in its pattern.
type Neighbours = [u32; Pattern::BITS as usize];

pub(super) struct Chain {
    places: Vec<Brick>,
    neighbours: Vec<Neighbours>,
    /// The pattern of each place, plus [`EMPTY`] if it holds no brick. One more place, which stays
    /// empty, stands for all neighbours outside the block.
    states: Vec<u16>,
    /// The energy that a brick saves in each place. It is positive if that has mostly been full.
    memories: Vec<i32>,
    histogram: Histogram,
    bias: Bias,
    bricks: i32,
    wanted_bricks: i32,
    /// The places that are tried, in turn: those that hold or join a brick, or all if none does.
    active: Vec<usize>,
    /// The index in `active` of the last try.
    cursor: usize,
}

pub(super) enum Step {
    Found(Vec<Brick>),
    /// The copies too many and too few of all numbers.
    Error(u32),
}

impl Chain {
    /// Starts a chain with an empty block, whose histogram is `empty`.
    pub fn new(lattice: &Lattice, block: Block, empty: Histogram, bias: Bias) -> Self {
        let places: Vec<Brick> = lattice.places(block).collect();
        let around = |place: &Brick| {
            std::array::from_fn(|bit| {
                let moved = lattice.steps.get(bit).map(|by| place.moved(-by.x, -by.y, -by.z));
                moved.and_then(|it| places.binary_search(&it).ok()).unwrap_or(places.len()) as u32
            })
        };
        Self {
            neighbours: places.iter().map(around).collect(),
            states: vec![EMPTY as u16; places.len() + 1],
            memories: vec![0; places.len()],
            places,
            histogram: empty,
            bias,
            bricks: 0,
            wanted_bricks: lattice.bricks as i32,
            active: Vec::new(),
            cursor: 0,
        }
    }

    /// Runs until the next update of the multipliers, or until a model is found.
    pub fn step(&mut self, random: &mut ChaCha8Rng, budget: &mut Budget) -> Result<Step, Stop> {
        self.list_active_places();
        let thresholds = &*THRESHOLDS;
        let size_cost = (self.bias.size_cost * UNITS_PER_TEMPERATURE) as i32;
        for _ in 0..NODES_PER_STEP {
            budget.expand()?;
            budget.count_generated(TRIES_PER_NODE);
            let mut draws = [0; 2 * TRIES_PER_NODE];
            random.fill_bytes(&mut draws);
            for &draw in draws.as_chunks().0 {
                let place = self.next_place();
                let added = if self.is_full(place) { -1 } else { 1 };
                let surplus = self.bricks - self.wanted_bricks;
                let threshold = thresholds
                    [usize::from(u16::from_le_bytes(draw)) % thresholds.len()]
                    + added * self.memories[place]
                    - size_cost * (2 * added * surplus + 1);
                if self.estimate_flip(place) > threshold + ESTIMATE_SLACK {
                    continue;
                }
                if self.count_flip::<false>(place) > threshold {
                    self.count_flip::<true>(place);
                    continue;
                }
                self.flip(place);
                if self.bricks == self.wanted_bricks
                    && self.histogram.is_as_wanted()
                    && self.drop_loose_parts() == 0
                {
                    return Ok(Step::Found(self.places_where(|place| self.is_full(place))));
                }
            }
        }
        self.remember();
        Ok(Step::Error(self.histogram.move_prices()))
    }

    /// The smallest block around the places that have mostly been full of late.
    pub fn outline(&self) -> Option<Block> {
        Block::around(&self.places_where(|place| self.memories[place] > 0))
    }

    fn places_where(&self, is_chosen: impl Fn(usize) -> bool) -> Vec<Brick> {
        (0..self.places.len()).filter(|&it| is_chosen(it)).map(|it| self.places[it]).collect()
    }

    #[inline(always)]
    fn is_full(&self, place: usize) -> bool {
        usize::from(self.states[place]) < EMPTY
    }

    #[inline(always)]
    fn next_place(&mut self) -> usize {
        self.cursor = if self.cursor + 1 < self.active.len() { self.cursor + 1 } else { 0 };
        self.active[self.cursor]
    }

    fn list_active_places(&mut self) {
        let is_active = |&it: &usize| usize::from(self.states[it]) != EMPTY || self.bricks == 0;
        self.active.clear();
        self.active.extend((0..self.places.len()).filter(is_active));
    }

    fn remember(&mut self) {
        let most = (self.bias.memory * UNITS_PER_TEMPERATURE) as f32;
        let decay = self.bias.memory_decay as f32;
        for &place in &self.active {
            let now = if self.is_full(place) { most } else { -most };
            self.memories[place] += (decay * (now - self.memories[place] as f32)) as i32;
        }
    }

    /// The rise in energy of a flip, if each of the places that it changes were the only one.
    #[inline(always)]
    fn estimate_flip(&self, place: usize) -> i32 {
        let estimate = |place: usize, bit: usize| {
            let state = usize::from(self.states[place]);
            self.histogram.estimate(state, state ^ bit)
        };
        let around = self.neighbours[place].iter().enumerate();
        estimate(place, EMPTY)
            + around.map(|(bit, &it)| estimate(it as usize, 1 << bit)).sum::<i32>()
    }

    /// Counts the flip of a place in the histogram, or undoes that. Returns the rise in energy.
    #[inline(always)]
    fn count_flip<const UNDO: bool>(&mut self, place: usize) -> i32 {
        let mut change = |place: usize, bit: usize| {
            let state = usize::from(self.states[place]);
            let (from, to) = if UNDO { (state ^ bit, state) } else { (state, state ^ bit) };
            self.histogram.change(from, to)
        };
        let mut rise = change(place, EMPTY);
        for (bit, &neighbour) in self.neighbours[place].iter().enumerate() {
            rise += change(neighbour as usize, 1 << bit);
        }
        rise
    }

    /// Makes a flip that has been counted.
    #[inline(always)]
    fn flip(&mut self, place: usize) {
        self.bricks += if self.is_full(place) { -1 } else { 1 };
        let mut toggle = |place: usize, bit: usize| {
            self.histogram.refresh(self.states[place].into());
            self.states[place] ^= bit as u16;
            self.histogram.refresh(self.states[place].into());
        };
        toggle(place, EMPTY);
        for (bit, &neighbour) in self.neighbours[place].iter().enumerate() {
            toggle(neighbour as usize, 1 << bit);
        }
    }

    /// Removes all but the largest part that holds together, and returns how many bricks that were.
    fn drop_loose_parts(&mut self) -> usize {
        let mut unseen: Vec<bool> = (0..self.states.len()).map(|it| self.is_full(it)).collect();
        let mut parts = Vec::new();
        for first in 0..unseen.len() {
            let (mut part, mut waiting) = (Vec::new(), vec![first]);
            while let Some(place) = waiting.pop() {
                if std::mem::take(&mut unseen[place]) {
                    part.push(place);
                    waiting.extend(self.neighbours[place].map(|it| it as usize));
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
