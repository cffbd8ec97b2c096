//! Ruin-and-recreate local search: removes part of a stuck model and regrows it by beam search.
//!
//! Acceptance is record-to-record travel. Kinds that are left over score more in later rounds.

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
    /// The defaults were fitted together with the weights of the evaluation function.
    pub(in super::super) struct Schedule {
        /// the width of the beam in the first round
        first_width: usize = 4, within 1..=1000;
        /// the beam grows by its first width in this many rounds
        rounds_to_widen: usize = 400, within 1..=1_000_000;
        /// the upper bound of the noise that is added to each score
        beam_noise: i32 = 90, within 1..=100_000;
        /// the score that a number gains when a round leaves it over
        left_over_gain: i32 = 100, within 0..=1000;
        /// the thousandths of its gains that a number loses each round
        forgetting: i32 = 85, within 10..=1000;
        /// the least percentage of the bricks that a ruin step keeps
        least_kept: u32 = 34, within 0..=100;
        /// the greatest percentage of the bricks that a ruin step keeps
        most_kept: u32 = 96, within 0..=100;
        /// the weight of vertical against horizontal squared distance, in choosing bricks to remove
        layer_distance: i32 = 6, within 0..=100;
        /// the cost of a stuck model for each brick that it lacks
        brick_shortfall: i32 = 1, within 0..=1000;
        /// the cost of a stuck model for each cycle that it lacks
        cycle_shortfall: i32 = 24, within 0..=1000;
        /// a model is accepted if its cost is at most this much above the best so far
        shortfall_slack: i32 = 14, within 0..=100_000;
        /// after this many rounds without a record, the search starts afresh
        stale_rounds: i32 = 115, within 1..=1_000_000;
    }
}

pub(super) struct LocalSearch<const W: usize> {
    schedule: Schedule,
    random: ChaCha8Rng,
    beam: Beam<W>,
    start: State<W>,
    /// The bricks of the state that is being improved.
    present: Vec<Placed>,
    /// The least cost since the last restart.
    record: i32,
    stale_rounds: i32,
    rounds: usize,
    first_scores: Vec<i32>,
}

impl<const W: usize> LocalSearch<W> {
    pub fn new(builder: &Builder<W>, schedule: Schedule, random: ChaCha8Rng) -> Self {
        Self {
            schedule,
            random,
            beam: Beam::default(),
            start: builder.start(),
            present: Vec::new(),
            record: i32::MAX,
            stale_rounds: 0,
            rounds: 0,
            first_scores: builder.evaluation.kind_score.clone(),
        }
    }

    pub fn round(
        &mut self,
        builder: &mut Builder<W>,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Brick>>, Stop> {
        let schedule = self.schedule;
        (self.rounds, self.stale_rounds) = (self.rounds + 1, self.stale_rounds + 1);
        if self.stale_rounds > schedule.stale_rounds {
            (self.record, self.stale_rounds) = (i32::MAX, 0);
            self.present.clear();
        }
        let start = self.destroyed(builder);
        let width = schedule.first_width
            + schedule.first_width * self.rounds.min(100_000) / schedule.rounds_to_widen;
        let noise = || self.random.random_range(0..schedule.beam_noise);
        let reached = self.beam.search(builder, &start, width, noise, budget)?.farthest;
        if reached.is_finished() {
            return Ok(Some(reached.bricks()));
        }

        let bricks_left = (builder.puzzle.bricks - reached.placed.len()) as i32;
        for ((kind_score, first), &left) in builder
            .evaluation
            .kind_score
            .iter_mut()
            .zip(&self.first_scores)
            .zip(&reached.copies_left)
        {
            *kind_score += schedule.left_over_gain * i32::from(left > 0)
                - (*kind_score - first) * schedule.forgetting / 1000;
        }
        let shortfall = schedule.brick_shortfall * bricks_left
            + schedule.cycle_shortfall * i32::from(reached.counts.cycles);
        if shortfall < self.record {
            (self.record, self.stale_rounds) = (shortfall, 0);
        }
        if shortfall <= self.record + schedule.shortfall_slack {
            self.present.clone_from(&reached.placed);
        }
        Ok(None)
    }

    /// The ruin step: removes the bricks around a random one, and keeps a connected part.
    fn destroyed(&mut self, builder: &Builder<W>) -> State<W> {
        let mut state = self.start.clone();
        let Some(centre) = self.present.choose(&mut self.random).map(|at| at.spot.brick()) else {
            let kind = self.random.random_range(0..builder.puzzle.kinds.len() as u32);
            let rival = self.random.random_range(0..builder.puzzle.kinds.len() as u32);
            let kind_score = |kind: &u32| builder.evaluation.kind_score[*kind as usize];
            state.choices =
                builder.shapes.of_kind[std::cmp::max_by_key(kind, rival, kind_score) as usize];
            return state;
        };
        let mut kept = self.present.clone();
        kept.sort_by_cached_key(|placed| -placed.distance(centre, self.schedule.layer_distance));
        let Schedule { least_kept: one, most_kept: other, .. } = self.schedule;
        let percent = self.random.random_range(one.min(other)..one.max(other) + 1) as usize;
        kept.truncate((kept.len() * percent / 100).max(1));
        // The anchor is a brick from the middle of the order, which is seldom cut off from the rest.
        let anchor = kept.len() / 2;
        builder.reassemble(&mut state, kept, anchor);
        if builder.evaluate(&mut state) { state } else { self.start.clone() }
    }
}
