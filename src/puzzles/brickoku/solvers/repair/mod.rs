//! Large neighbourhood search on one nearly complete model, for puzzles with many cycles.
//!
//! Each round removes a ball of bricks, regrows the model by beam search, and accepts it by the
//! Metropolis rule. A kind that stays left over gains a growing penalty, its *price*.

mod fixed;
mod operator;

pub(super) use operator::DenseWeights;
use operator::RepairOperator;
use rand::{RngExt, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    beam::Beam,
    state::{Builder, Placed, State},
};
use crate::{
    puzzles::brickoku::model::Brick,
    search::{Budget, Stop},
};

crate::settings! {
    pub(in super::super) struct Rounds {
        /// the width of the beam
        width: usize = 64, within 1..=1000;
        /// the upper bound of the noise that is added to each score
        beam_noise: i32 = 7, within 1..=100_000;
        /// a destroy step removes up to this many bricks
        most_ruined: u32 = 24, within 1..=2000;
        /// the percentage of destroy steps that centre on a site that nothing fits
        at_flaw: u32 = 75, within 0..=100;
        /// the percentage of rounds that have a second destroy step elsewhere
        twice: u32 = 29, within 0..=100;
        /// the bricks that the second destroy step removes
        second_ruin: usize = 21, within 1..=2000;
        /// the weight of vertical against horizontal squared distance, in choosing bricks to remove
        layer_distance: i32 = 10, within 0..=100;
        /// the penalty that a number gains in each round that leaves it over
        price_gain: f64 = 15.0, within 0.0..=100.0;
        /// the share by which that penalty decays in each round
        price_decay: f64 = 0.003, within 0.0005..=1.0;
        /// the cost of a model for each brick that it lacks, besides that brick's penalty
        brick_shortfall: f64 = 160.0, within 0.0..=10_000.0;
        /// the cost of a model for each cycle that it lacks
        cycle_shortfall: f64 = 500.0, within 0.0..=10_000.0;
        /// the cost of a model for each of its open sites
        site_shortfall: f64 = 170.0, within 0.0..=10_000.0;
        /// a repair is accepted if it raises the cost by less than a random amount of this mean
        temperature: f64 = 80.0, within 0.0..=10_000.0;
    }
}

pub(super) struct LargeNeighbourhoodSearch<'a, const W: usize> {
    rounds: Rounds,
    random: ChaCha8Rng,
    operator: RepairOperator<'a, W>,
    beam: Beam<W>,
    start: State<W>,
    /// The model that is being improved, with all its bricks.
    present: Option<State<W>>,
    /// For each kind, the penalty for leaving it over, which is added to its score.
    prices: Vec<f64>,
    first_scores: Vec<i32>,
}

impl<'a, const W: usize> LargeNeighbourhoodSearch<'a, W> {
    /// The builder has the weights [`DenseWeights::of_bricks`].
    pub fn new(
        builder: Builder<'a, W>,
        (rounds, weights): (Rounds, DenseWeights),
        random: ChaCha8Rng,
    ) -> Self {
        Self {
            rounds,
            random,
            beam: Beam::default(),
            start: builder.start(),
            present: None,
            prices: vec![0.0; builder.puzzle.kinds.len()],
            first_scores: builder.evaluation.kind_score.clone(),
            operator: RepairOperator::new(builder, weights),
        }
    }

    pub fn round(&mut self, budget: &mut Budget) -> Result<Option<Vec<Brick>>, Stop> {
        let mut ruin = self.destroyed();
        let fixed = std::mem::take(&mut ruin.placed);
        self.operator.fixed.set(&fixed);
        let noise = || self.random.random_range(0..self.rounds.beam_noise);
        let result = self.beam.search(&self.operator, &ruin, self.rounds.width, noise, budget)?;
        let mut repaired = result.farthest.clone();
        repaired.placed.extend(fixed);
        if repaired.is_finished() {
            return Ok(Some(repaired.bricks()));
        }
        let slack = -self.rounds.temperature * libm::log(1.0 - self.random.random::<f64>());
        let present = match self.present.take() {
            Some(old) if self.shortfall(&repaired) > self.shortfall(&old) + slack => old,
            _ => repaired,
        };
        let scores = self.operator.builder.evaluation.kind_score.iter_mut().zip(&self.first_scores);
        for ((price, &left), (kind_score, first)) in
            self.prices.iter_mut().zip(&present.copies_left).zip(scores)
        {
            *price +=
                self.rounds.price_gain * f64::from(left > 0) - *price * self.rounds.price_decay;
            *kind_score = first + *price as i32;
        }
        self.present = Some(present);
        Ok(None)
    }

    fn shortfall(&self, model: &State<W>) -> f64 {
        let of_kinds = (model.copies_left.iter().zip(&self.prices))
            .map(|(&left, price)| f64::from(left) * (self.rounds.brick_shortfall + price));
        of_kinds.sum::<f64>()
            + self.rounds.cycle_shortfall * f64::from(model.counts.cycles)
            + self.rounds.site_shortfall * model.sites.len() as f64
    }

    /// The destroy step: removes one or two balls of bricks, and keeps a connected part.
    fn destroyed(&mut self) -> State<W> {
        let (mut state, rounds, random) = (self.start.clone(), self.rounds, &mut self.random);
        let Some(present) = &self.present else { return state };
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
            self.operator.builder.reassemble(&mut state, kept, anchor);
            self.operator.evaluate(&mut state);
        }
        state
    }
}
