//! The evaluation function: a weighted sum of features that scores a partial model.
//!
//! Closing cycles is the hard part, as a remainder that is a tree nearly always fits. So cycles and
//! bricks with many joins are rewarded, which keeps bricks with one join for last. The default
//! weights were fitted by CMA-ES on generated puzzles of 40 to 100 bricks, none of them in the
//! corpus. `experiments/tune-brickoku.toml` fits them anew.

use std::{ops::RangeInclusive, sync::LazyLock};

use super::{
    counts::Counts,
    space::{Constraints, reversed},
};
use crate::puzzles::brickoku::{
    model::MOST_BRICKS,
    number::Face,
    puzzle::{Kind, KindId, Puzzle},
};

/// Weights within this range cannot overflow the score of the largest puzzle.
pub(super) const WEIGHT: RangeInclusive<i32> = -5000..=5000;

crate::settings! {
    pub(in super::super) struct Weights {
        /// weight of each join of a placed brick
        pub(super) brick_join: i32 = 110, within WEIGHT;
        /// weight of a quarter of the square of a placed brick's joins
        pub(super) brick_joins_squared: i32 = -12, within WEIGHT;
        /// weight of a placed brick with a single join
        pub(super) brick_one_join: i32 = 38, within WEIGHT;
        /// weight of a placed brick with joins on both faces
        pub(super) brick_both_faces: i32 = 3, within WEIGHT;
        /// weight of each position in use on a placed brick
        pub(super) brick_position: i32 = 14, within WEIGHT;
        /// weight of the logarithm of the copies that were left of a placed brick
        pub(super) brick_ln_copies: i32 = 145, within WEIGHT;
        /// weight of each open site
        site: i32 = -235, within WEIGHT;
        /// weight of the logarithm of the shapes that fit a site
        site_ln_shapes: i32 = 63, within WEIGHT;
        /// weight of one over the shapes that fit a site
        site_inverse_shapes: i32 = -80, within WEIGHT;
        /// weight of each join that a site needs beyond its first
        site_further_join: i32 = -75, within WEIGHT;
        /// weight of each cycle that is still to be closed
        cycle_left: i32 = -1140, within WEIGHT;
        /// weight of the logarithm of the joins left in each direction
        ln_spare_joins: i32 = -80, within WEIGHT;
        /// weight of the logarithm of the number of open sites
        ln_sites: i32 = 265, within WEIGHT;
        /// branching order: weight of each join that a site needs; the lowest sum goes first
        ease_join: i32 = -90, within WEIGHT;
        /// branching order: weight of every eight open sites that are older than a site
        ease_youth: i32 = -12, within WEIGHT;
    }
}

/// Natural logarithms in 64ths. No count is above the joins of the largest puzzle in one direction.
pub(super) static LOGARITHMS: LazyLock<Vec<i32>> = LazyLock::new(|| {
    (0..=MOST_BRICKS + 1).map(|n| (64.0 * libm::log(n.max(1) as f64)) as i32).collect()
});

pub(super) struct Evaluation {
    /// The score for placing a brick of each kind.
    pub kind_score: Vec<i32>,
    weights: Weights,
    by_choices: Vec<i32>,
    logarithms: &'static [i32],
}

fn kind_score(kind: &Kind, weights: &Weights) -> i32 {
    let sides = Face::BOTH.map(|face| kind.number.side(face));
    let joins: i32 = sides.iter().map(|side| i32::from(side.count)).sum();
    let covered: i32 = sides.iter().map(|side| side.mask.count_ones() as i32).sum();
    let both_faces = sides.iter().all(|side| side.count > 0);
    weights.brick_join * joins
        + weights.brick_one_join * i32::from(joins == 1)
        + weights.brick_both_faces * i32::from(both_faces)
        + weights.brick_position * covered
        + weights.brick_joins_squared * joins * joins / 4
}

impl Evaluation {
    pub fn new(puzzle: &Puzzle, weights: Weights) -> Self {
        let by_choices = |count: usize| {
            weights.site_ln_shapes * LOGARITHMS[count] / 64
                + weights.site_inverse_shapes / count.max(1) as i32
                + weights.site
        };
        Self {
            kind_score: puzzle.kinds.iter().map(|kind| kind_score(kind, &weights)).collect(),
            weights,
            // A kind has at most 16 shapes.
            by_choices: (0..=MOST_BRICKS.min(16 * puzzle.kinds.len())).map(by_choices).collect(),
            logarithms: &LOGARITHMS,
        }
    }

    #[inline(always)]
    pub fn of_placing(&self, kind: KindId, copies_left: u16) -> i32 {
        self.kind_score[usize::from(kind.0)]
            + self.weights.brick_ln_copies * self.logarithms[usize::from(copies_left)] / 64
    }

    #[inline(always)]
    pub fn of_site(&self, choices: usize, constraints: Constraints) -> i32 {
        self.by_choices[choices]
            + self.weights.site_further_join * (constraints.needed().count() - 1)
    }

    /// The variable-ordering key. The site with the lowest is filled next.
    #[inline(always)]
    pub fn ease(&self, choices: usize, constraints: Constraints, age_rank: i32) -> i32 {
        self.logarithms[choices]
            + self.weights.ease_join * constraints.needed().count()
            + self.weights.ease_youth * age_rank / 8
    }

    #[inline(always)]
    pub fn of_rest(&self, counts: &Counts, sites: usize) -> i32 {
        let spare = |direction: usize| {
            let joins = counts.joins[direction].min(counts.joins[reversed(direction)]);
            self.logarithms[joins.max(0) as usize + 1]
        };
        let variety: i32 = (0..9).map(spare).sum();
        (self.weights.ln_spare_joins * variety
            + self.weights.ln_sites * self.logarithms[sites.min(MOST_BRICKS)])
            / 64
            + self.weights.cycle_left * i32::from(counts.cycles)
    }
}
