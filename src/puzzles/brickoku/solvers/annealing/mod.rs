//! Simulated annealing over whole models, for puzzles that lie on a [`lattice`].
//!
//! It needs nearly the right bounding block, so it shares its time among the likeliest ones.

mod chain;
mod energy;
mod guess;
mod lattice;

use chain::{Chain, NODES_PER_STEP};
pub(super) use energy::Energy;
use energy::Histogram;
use guess::likely_blocks;
use lattice::Block;
pub(super) use lattice::Lattice;
use rand_chacha::ChaCha8Rng;

use crate::{
    puzzles::brickoku::model::Brick,
    search::{Budget, Stop},
};

crate::settings! {
    pub(in super::super) struct Sharing {
        /// a block's share of the time grows with this power of its likelihood
        likelihood_power: f64 = 0.5, within 0.0..=4.0;
        /// a block's share is multiplied by this for each axis along which its layers differ in size
        uneven_share: f64 = 0.3, within 0.01..=1.0;
        /// the nodes after which the chain in a block restarts
        restart_nodes: u64 = 100_000, within 1..=1_000_000_000;
    }
}

/// The least share of any block, against the likeliest, since holes need not lie at random.
const LEAST_SHARE: f64 = 0.002;

struct Candidate {
    block: Block,
    /// This block gets one step for every so many of the likeliest block.
    period: f64,
    steps: u64,
    chain: Option<Chain>,
}

impl Candidate {
    fn due(&self) -> f64 {
        (self.steps + 1) as f64 * self.period
    }
}

pub(super) struct Annealer<'a> {
    lattice: &'a Lattice,
    empty: Histogram,
    steps_per_chain: u64,
    candidates: Vec<Candidate>,
    random: ChaCha8Rng,
}

impl<'a> Annealer<'a> {
    pub fn new(
        lattice: &'a Lattice,
        (sharing, energy): (Sharing, Energy),
        random: ChaCha8Rng,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let guesses = likely_blocks(lattice, budget)?;
        let candidate = |guess: &guess::Guess| {
            let nats = (guess.milli_nats - guesses[0].milli_nats) as f64 / 1000.0;
            let share = libm::exp(nats * sharing.likelihood_power)
                * libm::pow(sharing.uneven_share, lattice.uneven_axes(guess.block) as f64);
            Candidate {
                block: guess.block,
                period: 1.0 / share.max(LEAST_SHARE),
                steps: 0,
                chain: None,
            }
        };
        let candidates = guesses.iter().map(candidate).collect();
        let steps_per_chain = sharing.restart_nodes.div_ceil(NODES_PER_STEP);
        Ok(Self {
            empty: Histogram::new(lattice, energy),
            steps_per_chain,
            lattice,
            candidates,
            random,
        })
    }

    /// Runs one step of the chain in the block that is due next.
    pub fn round(&mut self, budget: &mut Budget) -> Result<Option<Vec<Brick>>, Stop> {
        let next = self.candidates.iter_mut().min_by(|a, b| a.due().total_cmp(&b.due()));
        let next = next.expect("a large enough cube is always among the guesses");
        if next.steps.is_multiple_of(self.steps_per_chain) {
            next.chain = None;
        }
        next.steps += 1;
        let start = || Chain::new(self.lattice, next.block, self.empty.clone());
        next.chain.get_or_insert_with(start).step(&mut self.random, budget)
    }
}
