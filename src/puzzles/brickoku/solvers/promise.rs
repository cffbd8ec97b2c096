//! How likely a scaffold is to be finished, as a sum of weighted features.
//!
//! Closing cycles is what is hard: a rest that is a tree nearly always fits. So cycles and bricks
//! with many joins are rewarded, which keeps bricks with one join for last. The weights were
//! fitted by CMA-ES on generated puzzles of 40 to 100 bricks, none of them in the corpus.

use std::sync::LazyLock;

use super::{
    ledger::Ledger,
    space::{Demands, reversed},
};
use crate::puzzles::brickoku::{
    model::MOST_BRICKS,
    number::Face,
    puzzle::{Kind, KindId, Puzzle},
};

/// For a brick that is placed.
mod placing {
    pub const A_JOIN: i32 = 110;
    pub const JOINS_SQUARED_IN_QUARTERS: i32 = -12;
    pub const ONE_JOIN: i32 = 38;
    pub const BOTH_FACES: i32 = 3;
    pub const A_COVERED_STUD: i32 = 14;
    pub const LN_COPIES_LEFT: i32 = 145;
}

/// For an open site, by the shapes that fit it and the joins that it needs.
mod site {
    pub const BASE: i32 = -235;
    pub const LN_CHOICES: i32 = 63;
    pub const OVER_CHOICES: i32 = -80;
    pub const A_FURTHER_JOIN: i32 = -75;
    pub const EASE_A_JOIN: i32 = -90;
    pub const EASE_AN_AGE_IN_EIGHTHS: i32 = -12;
}

/// For what is still to do.
mod rest {
    pub const A_CYCLE: i32 = -1140;
    pub const LN_SPARE_JOINS: i32 = -80;
    pub const LN_SITES: i32 = 265;
}

/// Natural logarithms in 64ths. No count is above the joins of the largest puzzle in one direction.
static LOGARITHMS: LazyLock<Vec<i32>> = LazyLock::new(|| {
    (0..=MOST_BRICKS + 1).map(|n| (64.0 * libm::log(n.max(1) as f64)) as i32).collect()
});

pub(super) struct Promise {
    /// What placing a brick of each kind earns.
    pub worth: Vec<i32>,
    by_choices: Vec<i32>,
    logarithms: &'static [i32],
}

fn worth(kind: &Kind) -> i32 {
    let sides = Face::BOTH.map(|face| kind.number.side(face));
    let joins: i32 = sides.iter().map(|side| i32::from(side.count)).sum();
    let covered: i32 = sides.iter().map(|side| side.mask.count_ones() as i32).sum();
    let both_faces = sides.iter().all(|side| side.count > 0);
    placing::A_JOIN * joins
        + placing::ONE_JOIN * i32::from(joins == 1)
        + placing::BOTH_FACES * i32::from(both_faces)
        + placing::A_COVERED_STUD * covered
        + placing::JOINS_SQUARED_IN_QUARTERS * joins * joins / 4
}

impl Promise {
    pub fn new(puzzle: &Puzzle) -> Self {
        let by_choices = |count: usize| {
            site::LN_CHOICES * LOGARITHMS[count] / 64
                + site::OVER_CHOICES / count.max(1) as i32
                + site::BASE
        };
        Self {
            worth: puzzle.kinds.iter().map(worth).collect(),
            // A kind has at most 16 shapes.
            by_choices: (0..=MOST_BRICKS.min(16 * puzzle.kinds.len())).map(by_choices).collect(),
            logarithms: &LOGARITHMS,
        }
    }

    #[inline(always)]
    pub fn of_placing(&self, kind: KindId, copies_left: u16) -> i32 {
        self.worth[usize::from(kind.0)]
            + placing::LN_COPIES_LEFT * self.logarithms[usize::from(copies_left)] / 64
    }

    #[inline(always)]
    pub fn of_site(&self, choices: usize, demands: Demands) -> i32 {
        self.by_choices[choices] + site::A_FURTHER_JOIN * (demands.needed().count() - 1)
    }

    /// The site with the least ease is filled next.
    #[inline(always)]
    pub fn ease(&self, choices: usize, demands: Demands, age_rank: i32) -> i32 {
        self.logarithms[choices]
            + site::EASE_A_JOIN * demands.needed().count()
            + site::EASE_AN_AGE_IN_EIGHTHS * age_rank / 8
    }

    #[inline(always)]
    pub fn of_rest(&self, ledger: &Ledger, sites: usize) -> i32 {
        let spare = |direction: usize| {
            let joins = ledger.joins[direction].min(ledger.joins[reversed(direction)]);
            self.logarithms[joins.max(0) as usize + 1]
        };
        let variety: i32 = (0..9).map(spare).sum();
        (rest::LN_SPARE_JOINS * variety + rest::LN_SITES * self.logarithms[sites.min(MOST_BRICKS)])
            / 64
            + rest::A_CYCLE * i32::from(ledger.cycles)
    }
}
