//! Many small repairs to one nearly whole model, for puzzles with many cycles.
//!
//! Each round takes out a ball of bricks and regrows the model with a beam that steps over flaws. A
//! kind that is left over gets ever dearer, until leaving out another one is the better deal.

mod operator;
mod fixed;

pub(super) use operator::DenseWeights;
use operator::Mender;
use rand::{RngExt, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    state::{Builder, Placed, Scaffold},
    beam::Sweeper,
};
use crate::{
    puzzles::brickoku::model::Brick,
    search::{Budget, Stop},
};

crate::settings! {
    pub(in super::super) struct Rounds {
        /// the width of the beam
        width: usize = 64, within 1..=1000;
        /// each promise gets a random addition below this
        beam_noise: i32 = 7, within 1..=100_000;
        /// a ruin takes out up to this many bricks
        most_ruined: u32 = 24, within 1..=2000;
        /// the per cent of ruins that are around a flaw
        at_flaw: u32 = 75, within 0..=100;
        /// the per cent of rounds that make a second ruin elsewhere
        twice: u32 = 29, within 0..=100;
        /// the bricks that such a ruin takes out
        second_ruin: usize = 21, within 1..=2000;
        /// a ruin is a ball in which a layer, squared, counts this many times as much as a stud
        layer_distance: i32 = 10, within 0..=100;
        /// the promise that a number gains in each round that leaves it over
        price_gain: f64 = 15.0, within 0.0..=100.0;
        /// the share of that price which is lost in each round
        price_decay: f64 = 0.003, within 0.0005..=1.0;
        /// the shortfall of a model for each brick that it lacks, besides that brick's price
        brick_shortfall: f64 = 160.0, within 0.0..=10_000.0;
        /// the shortfall of a model for each cycle that it lacks
        cycle_shortfall: f64 = 500.0, within 0.0..=10_000.0;
        /// the shortfall of a model for each of its open sites
        site_shortfall: f64 = 170.0, within 0.0..=10_000.0;
        /// a repair is kept if it raises the shortfall by less than a random amount of this mean
        temperature: f64 = 80.0, within 0.0..=10_000.0;
    }
}

pub(super) struct Repairer<'a, const W: usize> {
    rounds: Rounds,
    random: ChaCha8Rng,
    mender: Mender<'a, W>,
    sweeper: Sweeper<W>,
    start: Scaffold<W>,
    /// The model that is being improved, with all its bricks.
    present: Option<Scaffold<W>>,
    /// For each kind, what it is worth beyond `first_worth`.
    prices: Vec<f64>,
    first_worth: Vec<i32>,
}

impl<'a, const W: usize> Repairer<'a, W> {
    /// The builder has the weights [`DenseWeights::of_bricks`].
    pub fn new(
        builder: Builder<'a, W>,
        (rounds, weights): (Rounds, DenseWeights),
        random: ChaCha8Rng,
    ) -> Self {
        Self {
            rounds,
            random,
            sweeper: Sweeper::default(),
            start: builder.start(),
            present: None,
            prices: vec![0.0; builder.puzzle.kinds.len()],
            first_worth: builder.promise.worth.clone(),
            mender: Mender::new(builder, weights),
        }
    }

    pub fn round(&mut self, budget: &mut Budget) -> Result<Option<Vec<Brick>>, Stop> {
        let mut ruin = self.ruined();
        let standing = std::mem::take(&mut ruin.placed);
        self.mender.standing.set(&standing);
        let noise = || self.random.random_range(0..self.rounds.beam_noise);
        let swept = self.sweeper.sweep(&self.mender, &ruin, self.rounds.width, noise, budget)?;
        let mut repaired = swept.farthest.clone();
        repaired.placed.extend(standing);
        if repaired.is_finished() {
            return Ok(Some(repaired.bricks()));
        }
        let slack = -self.rounds.temperature * libm::log(1.0 - self.random.random::<f64>());
        let present = match self.present.take() {
            Some(old) if self.shortfall(&repaired) > self.shortfall(&old) + slack => old,
            _ => repaired,
        };
        let worths = self.mender.builder.promise.worth.iter_mut().zip(&self.first_worth);
        for ((price, &left), (worth, first)) in
            self.prices.iter_mut().zip(&present.copies_left).zip(worths)
        {
            *price +=
                self.rounds.price_gain * f64::from(left > 0) - *price * self.rounds.price_decay;
            *worth = first + *price as i32;
        }
        self.present = Some(present);
        Ok(None)
    }

    fn shortfall(&self, model: &Scaffold<W>) -> f64 {
        let of_kinds = (model.copies_left.iter().zip(&self.prices))
            .map(|(&left, price)| f64::from(left) * (self.rounds.brick_shortfall + price));
        of_kinds.sum::<f64>()
            + self.rounds.cycle_shortfall * f64::from(model.ledger.cycles)
            + self.rounds.site_shortfall * model.sites.len() as f64
    }

    /// What holds together of the present model without one or two balls of its bricks.
    fn ruined(&mut self) -> Scaffold<W> {
        let (mut scaffold, rounds, random) = (self.start.clone(), self.rounds, &mut self.random);
        let Some(present) = &self.present else { return scaffold };
        let mut kept = present.placed.clone();
        let mut take_out = |around: Option<Brick>, bricks: usize, random: &mut ChaCha8Rng| {
            let Some(centre) = around.or_else(|| Some(kept.choose(random)?.spot.brick())) else {
                return;
            };
            let farthest_first = |it: &Placed| -it.distance(centre, rounds.layer_distance);
            kept.sort_by_cached_key(farthest_first);
            kept.truncate(kept.len().saturating_sub(bricks));
        };
        let flaw =
            present.sites.choose(random).filter(|_| random.random_ratio(rounds.at_flaw, 100));
        let bricks = random.random_range(1..=rounds.most_ruined) as usize;
        take_out(flaw.map(|site| site.spot.brick()), bricks, random);
        if random.random_ratio(rounds.twice, 100) {
            take_out(None, rounds.second_ruin, random);
        }
        if kept.is_empty() {
            kept.extend(present.placed.choose(random));
        }
        if !kept.is_empty() {
            let anchor = random.random_range(0..kept.len() as u32) as usize;
            self.mender.builder.reassemble(&mut scaffold, kept, anchor);
            self.mender.survey(&mut scaffold);
        }
        scaffold
    }
}
