//! Chooses the block for each run, by an evolutionary search over the sizes of blocks.
//!
//! The blocks that the numbers make likely are right for a model that fills its box evenly. For any
//! other they are only a start: blocks whose runs had low errors are run again, or varied.

use std::collections::BTreeMap;

use rand::{RngExt, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    guess::likely_blocks,
    lattice::{Block, Lattice},
};
use crate::search::{Budget, Stop};

crate::settings! {
    pub(in crate::puzzles::brickoku) struct Sharing {
        /// a guessed block's share of the runs grows with this power of its likelihood
        likelihood_power: f64 = 0.5, within 0.0..=4.0;
        /// a block's share is multiplied by this for each axis along which its layers differ in size
        uneven_share: f64 = 0.3, within 0.01..=1.0;
        /// one run in this many is in a guessed block, and the others build on earlier runs
        guess_every: u64 = 8, within 1..=1_000_000;
        /// now and then, the likeliest block is tried with sides up to this many times as long
        stretch: f64 = 2.0, within 1.0..=3.0;
        /// the chance that a block from an earlier run is varied
        variation: f64 = 0.7, within 0.0..=1.0;
        /// in choosing among earlier blocks, errors are raised at random by up to this share
        block_noise: f64 = 0.25, within 0.0..=10.0;
        /// in choosing among earlier blocks, errors are multiplied by this power of the volume
        volume_power: f64 = 0.6, within 0.0..=4.0;
    }
}

/// The least share of any guessed block, against the likeliest, since holes need not lie at random.
const LEAST_SHARE: f64 = 0.002;
/// A varied block has at most this many places for each brick.
const MOST_ROOM: usize = 12;

struct Guessed {
    block: Block,
    /// This block gets one run for every so many of the likeliest block.
    period: f64,
    runs: u32,
}

impl Guessed {
    fn due(&self) -> f64 {
        f64::from(self.runs + 1) * self.period
    }
}

#[derive(Default)]
struct Record {
    runs: u32,
    /// The sum over the runs of their least errors.
    errors: f64,
    /// The part of the block that the last run used.
    outline: Option<Block>,
}

impl Record {
    fn error(&self) -> f64 {
        self.errors / f64::from(self.runs)
    }
}

pub(super) struct Blocks<'a> {
    lattice: &'a Lattice,
    sharing: Sharing,
    guessed: Vec<Guessed>,
    records: BTreeMap<Block, Record>,
    runs: u64,
}

impl<'a> Blocks<'a> {
    pub fn new(lattice: &'a Lattice, sharing: Sharing, budget: &mut Budget) -> Result<Self, Stop> {
        let guesses = likely_blocks(lattice, budget)?;
        let guessed = guesses.iter().map(|guess| {
            let nats = (guess.milli_nats - guesses[0].milli_nats) as f64 / 1000.0;
            let share = libm::exp(nats * sharing.likelihood_power)
                * libm::pow(sharing.uneven_share, lattice.uneven_axes(guess.block) as f64);
            Guessed { block: guess.block, period: 1.0 / share.max(LEAST_SHARE), runs: 0 }
        });
        Ok(Self { lattice, sharing, guessed: guessed.collect(), records: BTreeMap::new(), runs: 0 })
    }

    pub fn record(&mut self, block: Block, error: f64, outline: Option<Block>) {
        let record = self.records.entry(block).or_default();
        *record = Record { runs: record.runs + 1, errors: record.errors + error, outline };
        self.runs += 1;
    }

    /// The lowest mean error of any block.
    pub fn least_error(&self) -> f64 {
        self.records.values().map(Record::error).fold(f64::INFINITY, f64::min)
    }

    /// The block for the next run.
    pub fn choose(&mut self, random: &mut ChaCha8Rng) -> Block {
        if self.runs % (2 * self.sharing.guess_every) == 1 {
            return self.stretched(self.guessed[0].block, random);
        }
        if self.runs.is_multiple_of(self.sharing.guess_every) {
            let next = self.guessed.iter_mut().min_by(|a, b| a.due().total_cmp(&b.due()));
            let next = next.expect("a large enough cube is always among the guesses");
            next.runs += 1;
            return next.block;
        }
        let rated = self.records.iter().map(|(&block, record)| {
            let noise = 1.0 + self.sharing.block_noise * random.random::<f64>();
            // Spare room lowers the error without bringing a model any nearer.
            let volume = block.size.into_iter().map(f64::from).product();
            (
                noise * record.error() * libm::pow(volume, self.sharing.volume_power),
                block,
                record.outline,
            )
        });
        let (_, parent, outline) = rated.min_by(|a, b| a.0.total_cmp(&b.0)).expect("one has run");
        if !random.random_bool(self.sharing.variation) {
            return parent;
        }
        let room = self.lattice.bricks..=MOST_ROOM * self.lattice.bricks;
        let mut variants = (0..16).map(|_| self.varied(parent, outline, random));
        variants.find(|&it| room.contains(&self.lattice.places(it).count())).unwrap_or(parent)
    }

    /// A roomy block, in which a model that is no box can find its own outline.
    fn stretched(&self, mut block: Block, random: &mut ChaCha8Rng) -> Block {
        let mut axes = self.lattice.axes();
        axes.sort_by_key(|&axis| block.size[axis] * if axis == 2 { 2 } else { 1 });
        // The guess of a model's thickness is the surest, since most bricks bear on it.
        for &axis in &axes[usize::from(random.random_bool(0.75))..] {
            let factor = random.random_range(self.sharing.stretch.sqrt()..=self.sharing.stretch);
            block.size[axis] = (f64::from(block.size[axis]) * factor) as i32;
        }
        block
    }

    /// The parent's outline, or the parent with a side of another length and perhaps another phase.
    fn varied(&self, parent: Block, outline: Option<Block>, random: &mut ChaCha8Rng) -> Block {
        let mut axes = self.lattice.axes();
        axes.shuffle(random);
        let (axis, other, mut block) = (axes[0], axes[1], parent);
        if let Some(outline) = outline.filter(|&it| it != parent && random.random_bool(0.25)) {
            return outline;
        }
        let length = parent.size[axis];
        let reach = 2.max(length / 4);
        block.size[axis] = 1.max(length + random.random_range(-reach..=reach));
        if random.random_bool(0.4) {
            // Another side makes up for the change, so that the room stays about the same.
            let ratio = f64::from(length) / f64::from(block.size[axis]);
            let made_up = f64::from(parent.size[other]) * ratio * random.random_range(0.9..1.2);
            block.size[other] = 1.max(made_up.round() as i32);
        }
        for &axis in &axes {
            if let Some(phase) = block.phase.get_mut(axis) {
                *phase ^= i32::from(random.random_bool(0.25));
            }
        }
        block
    }
}
