//! Simulated annealing over whole models, for puzzles that lie on a [`lattice`].
//!
//! A chain finds a model far sooner in a block that fits it closely. So the search is a series of
//! runs, and [`blocks`] chooses the block for each from how near the earlier ones came.

mod blocks;
mod chain;
mod energy;
mod guess;
mod lattice;

use blocks::{Blocks, Sharing};
use chain::{Bias, Chain, NODES_PER_STEP, Step};
use energy::{Energy, Histogram};
use lattice::Block;
pub(super) use lattice::Lattice;
use rand_chacha::ChaCha8Rng;

use crate::{
    puzzles::brickoku::model::Brick,
    search::{Budget, Stop},
};

crate::settings! {
    pub(in super::super) struct Runs {
        /// a run ends when its error has not fallen for this many nodes, or sooner if it is far behind
        restart_nodes: u64 = 5000, within 1..=1_000_000_000;
    }
}

/// All the settings of annealing.
pub(in super::super) type Annealing = ((Runs, Sharing), (Energy, Bias));

/// A run's error is averaged over this many steps.
const WINDOW: u64 = 128;

/// A chain in one block, from empty until its error stops falling.
struct Run {
    block: Block,
    chain: Chain,
    steps: u64,
    /// The sum of the errors in the present window.
    errors: u64,
    /// The lowest such sum of any window, and the step at which that ended.
    least: (u64, u64),
}

pub(super) struct Annealer<'a> {
    lattice: &'a Lattice,
    bias: Bias,
    empty: Histogram,
    /// The steps for which a run may fail to improve.
    patience: u64,
    blocks: Blocks<'a>,
    run: Option<Run>,
    random: ChaCha8Rng,
}

impl<'a> Annealer<'a> {
    pub fn new(
        lattice: &'a Lattice,
        ((runs, sharing), (energy, bias)): Annealing,
        random: ChaCha8Rng,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        Ok(Self {
            lattice,
            bias,
            empty: Histogram::new(lattice, energy),
            patience: runs.restart_nodes.div_ceil(NODES_PER_STEP),
            blocks: Blocks::new(lattice, sharing, budget)?,
            run: None,
            random,
        })
    }

    /// Takes one step of the present run, or of a new one.
    pub fn round(&mut self, budget: &mut Budget) -> Result<Option<Vec<Brick>>, Stop> {
        let run = self.run.get_or_insert_with(|| {
            let block = self.blocks.choose(&mut self.random);
            let chain = Chain::new(self.lattice, block, self.empty.clone(), self.bias);
            Run { block, chain, steps: 0, errors: 0, least: (u64::MAX, 0) }
        });
        match run.chain.step(&mut self.random, budget)? {
            Step::Found(model) => return Ok(Some(model)),
            Step::Error(error) => run.errors += u64::from(error),
        }
        run.steps += 1;
        if run.steps.is_multiple_of(WINDOW) {
            run.least = run.least.min((std::mem::take(&mut run.errors), run.steps));
            let error = run.least.0 as f64 / WINDOW as f64;
            // A run that is far behind the best block gets less time to catch up.
            let lead = (self.blocks.least_error() / error).min(1.0);
            if (run.steps - run.least.1) as f64 >= self.patience as f64 * lead * lead {
                self.blocks.record(run.block, error, run.chain.outline());
                self.run = None;
            }
        }
        Ok(None)
    }
}
