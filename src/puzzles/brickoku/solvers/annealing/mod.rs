//! Annealing over whole models, for puzzles that lie on a [`lattice`].
//!
//! It works only within about the right block, so it shares its time among the likely ones.

mod chain;
mod energy;
mod guess;
mod lattice;

use chain::Chain;
pub(super) use energy::Energy;
use energy::Tally;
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
        likelihood_power: f64 = 1.0, within 0.0..=4.0;
    }
}

/// The least share of any block, against the likeliest, since holes need not lie at random.
const LEAST_SHARE: f64 = 0.01;

struct Candidate {
    block: Block,
    /// The steps that the likeliest block gets for each one of this.
    patience: f64,
    steps: u64,
    chain: Option<Chain>,
}

impl Candidate {
    fn due(&self) -> f64 {
        (self.steps + 1) as f64 * self.patience
    }
}

pub(super) struct Annealer {
    lattice: Lattice,
    empty: Tally,
    candidates: Vec<Candidate>,
    random: ChaCha8Rng,
}

impl Annealer {
    pub fn new(
        lattice: Lattice,
        (sharing, energy): (Sharing, Energy),
        random: ChaCha8Rng,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let guesses = likely_blocks(&lattice, budget)?;
        let candidate = |guess: &guess::Guess| {
            let nats = (guess.milli_nats - guesses[0].milli_nats) as f64 / 1000.0;
            let share = libm::exp(nats * sharing.likelihood_power).max(LEAST_SHARE);
            Candidate { block: guess.block, patience: 1.0 / share, steps: 0, chain: None }
        };
        let candidates = guesses.iter().map(candidate).collect();
        Ok(Self { empty: Tally::new(&lattice, energy), lattice, candidates, random })
    }

    /// A step in the block whose turn it is.
    pub fn round(&mut self, budget: &mut Budget) -> Result<Option<Vec<Brick>>, Stop> {
        let next = self.candidates.iter_mut().min_by(|a, b| a.due().total_cmp(&b.due()));
        let next = next.expect("a large enough cube is always among the guesses");
        next.steps += 1;
        let start = || Chain::new(&self.lattice, next.block, self.empty.clone());
        next.chain.get_or_insert_with(start).step(&mut self.random, budget)
    }
}
