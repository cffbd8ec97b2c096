//! Ruin and rebuild: take a piece out of a scaffold that got stuck, and regrow it with a narrow beam.
//!
//! Kinds that are left over at the end of a round gain worth, so that later rounds place them sooner.

use std::ops::Range;

use rand::{RngExt, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    scaffold::{Builder, Placed, Scaffold},
    space::Spot,
    sweep::Sweeper,
};
use crate::{
    puzzles::brickoku::model::Brick,
    search::{Budget, Stop},
};

// These were fitted together with the weights of the promise.
const FIRST_WIDTH: usize = 4;
/// The beam grows by its first width in this many rounds.
const ROUNDS_TO_WIDEN: usize = 400;
const NOISE: i32 = 90;
/// What a kind gains when it is left over, and the thousandths of its gains that it loses each round.
const LEFT_OVER_GAIN: i32 = 100;
const FORGETTING: i32 = 85;
const PERCENT_KEPT: Range<u32> = 34..97;
/// A ruin is a ball in which a layer counts this much more than a stud, squared.
const LAYER_WEIGHT: i32 = 6;
/// The shortfall of a missing brick and of a missing cycle, and how much above the record is accepted.
const A_BRICK_SHORT: i32 = 1;
const A_CYCLE_SHORT: i32 = 24;
const SLACK: i32 = 14;
/// After this many rounds without a record, the search starts afresh.
const PATIENCE: i32 = 115;

pub(super) struct LocalSearch<const W: usize> {
    random: ChaCha8Rng,
    sweeper: Sweeper<W>,
    start: Scaffold<W>,
    /// The bricks of the scaffold that is being improved.
    present: Vec<Placed>,
    /// The least shortfall since the last fresh start, and the rounds since it was reached.
    record: i32,
    stale_rounds: i32,
    rounds: usize,
    first_worth: Vec<i32>,
}

impl<const W: usize> LocalSearch<W> {
    pub fn new(builder: &Builder<W>, random: ChaCha8Rng) -> Self {
        Self {
            random,
            sweeper: Sweeper::default(),
            start: builder.start(),
            present: Vec::new(),
            record: i32::MAX,
            stale_rounds: 0,
            rounds: 0,
            first_worth: builder.promise.worth.clone(),
        }
    }

    pub fn round(
        &mut self,
        builder: &mut Builder<W>,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Brick>>, Stop> {
        (self.rounds, self.stale_rounds) = (self.rounds + 1, self.stale_rounds + 1);
        if self.stale_rounds > PATIENCE {
            (self.record, self.stale_rounds) = (i32::MAX, 0);
            self.present.clear();
        }
        let start = self.ruined(builder);
        let width = FIRST_WIDTH + FIRST_WIDTH * self.rounds.min(100_000) / ROUNDS_TO_WIDEN;
        let noise = || self.random.random_range(0..NOISE);
        let reached = self.sweeper.sweep(builder, &start, width, noise, budget)?.farthest;
        if reached.is_finished() {
            return Ok(Some(reached.bricks()));
        }

        let mut left: Vec<u16> = builder.puzzle.kinds.iter().map(|kind| kind.copies).collect();
        for placed in &reached.placed {
            left[usize::from(builder.shapes.get(placed.shape).kind.0)] -= 1;
        }
        let bricks_left = (builder.puzzle.bricks - reached.placed.len()) as i32;
        for ((worth, first), left) in
            builder.promise.worth.iter_mut().zip(&self.first_worth).zip(left)
        {
            *worth += LEFT_OVER_GAIN * i32::from(left > 0) - (*worth - first) * FORGETTING / 1000;
        }
        let shortfall =
            A_BRICK_SHORT * bricks_left + A_CYCLE_SHORT * i32::from(reached.ledger.cycles);
        if shortfall < self.record {
            (self.record, self.stale_rounds) = (shortfall, 0);
        }
        if shortfall <= self.record + SLACK {
            self.present.clone_from(&reached.placed);
        }
        Ok(None)
    }

    /// What holds together of the present scaffold without the bricks around a random one.
    fn ruined(&mut self, builder: &Builder<W>) -> Scaffold<W> {
        let mut scaffold = self.start.clone();
        let Some(centre) = self.present.choose(&mut self.random).map(|at| at.spot.brick()) else {
            let kind = self.random.random_range(0..builder.puzzle.kinds.len() as u32);
            let rival = self.random.random_range(0..builder.puzzle.kinds.len() as u32);
            let worth = |kind: &u32| builder.promise.worth[*kind as usize];
            scaffold.choices =
                builder.shapes.of_kind[std::cmp::max_by_key(kind, rival, worth) as usize];
            return scaffold;
        };
        let mut kept = self.present.clone();
        kept.sort_by_cached_key(|placed| {
            let apart = placed.spot.brick().moved(-centre.x, -centre.y, -centre.z);
            -(apart.x.pow(2) + apart.y.pow(2) + LAYER_WEIGHT * apart.z.pow(2))
        });
        let percent = self.random.random_range(PERCENT_KEPT) as usize;
        kept.truncate((kept.len() * percent / 100).max(1));
        // The anchor is a brick from the middle of the order, which is seldom cut off from the rest.
        let anchor = kept[kept.len() / 2].spot.brick();
        let shift = Brick::ORIGIN.moved(-anchor.x, -anchor.y, -anchor.z);
        kept.iter_mut().for_each(|placed| placed.spot = placed.spot.moved(shift));
        kept.sort_unstable_by_key(|placed| placed.spot);
        let find = |spot: Spot| kept.binary_search_by_key(&spot, |placed| placed.spot);
        let mut site = 0;
        while let Some(open) = scaffold.sites.get(site) {
            match find(open.spot) {
                Ok(index) => builder.fill(&mut scaffold, site, kept[index].shape),
                Err(_) => site += 1,
            }
        }
        if builder.survey(&mut scaffold) { scaffold } else { self.start.clone() }
    }
}
