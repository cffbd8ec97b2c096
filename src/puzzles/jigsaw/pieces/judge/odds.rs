//! A logistic regression for the probability that a join is true, when any piece may be missing.
//!
//! The weights were fitted on parts of real puzzles. See docs/jigsaw-photos.md.

use crate::puzzles::jigsaw::pieces::matching::sides::LEAST_MISFIT;

/// A natural logarithm of odds.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct LogOdds(pub f32);

/// From here up, any join is sure by itself.
pub(crate) const SURE: LogOdds = LogOdds(3.6);
/// Less will do for sides that lead many rivals. The bar runs from a large set to the smallest.
const SURE_SIDES: [f32; 2] = [2.3, 5.6];
/// The least summed odds of a loop's two worst joins, likewise. Closing is evidence itself, but among
/// many sides more loops close by chance.
const SURE_LOOP: [f32; 2] = [-0.4, -5.6];

const BASE: f32 = -16.56;
const BY_MISFIT: f32 = -1.42;
const BY_PATTERN: f32 = 3.91;
const BY_LEAD: f32 = 1.22;
const BY_CLEAR_SHARE: f32 = 1.62;
const BY_BROKEN_BORDER: f32 = -3.25;
/// A lead is clamped to these bounds, and counts half in a set of `FEW_SIDES` sides.
const LEADS: [f32; 2] = [-1.0, 4.0];
const FEW_SIDES: f32 = 15.0;
/// A penalty for small sets, which cannot reveal that a maker used one cut twice. It is not fitted.
const BY_SMALL_SET: f32 = -3.4;
/// Pseudo-counts for the share of clear sides: one among six.
const PRIOR_SIDES: [f32; 2] = [1.0, 6.0];

/// Statistics of the whole set of pieces, which are features of every join.
#[derive(Clone, Copy)]
pub(crate) struct SideCounts {
    /// The number of sides that are not straight.
    pub sides: usize,
    /// The sides with one clearly best mate. If they are few, most mates are missing.
    pub clear: usize,
}

pub(crate) struct Features {
    pub misfit: f32,
    /// See [`Seam::pattern`](crate::puzzles::jigsaw::pieces::matching::seam::Seam::pattern).
    pub pattern: f32,
    /// How much cheaper the join is than its best rival.
    pub lead: f32,
    pub broken_borders: usize,
}

impl SideCounts {
    fn smallness(self) -> f32 {
        FEW_SIDES / (self.sides as f32 + FEW_SIDES)
    }

    /// From here up, a join is sure by itself.
    pub fn sure(self) -> LogOdds {
        LogOdds(self.between(SURE_SIDES).0.min(SURE.0))
    }

    pub fn sure_loop(self) -> LogOdds {
        self.between(SURE_LOOP)
    }

    fn between(self, [large, small]: [f32; 2]) -> LogOdds {
        LogOdds(large + (small - large) * self.smallness())
    }

    pub fn odds(self, features: &Features) -> LogOdds {
        let (sides, smallness) = (self.sides as f32, self.smallness());
        LogOdds(
            BASE + BY_SMALL_SET * smallness * smallness
                + BY_MISFIT * libm::logf(features.misfit + LEAST_MISFIT)
                + BY_PATTERN * features.pattern.max(0.0).sqrt()
                + BY_LEAD * features.lead.clamp(LEADS[0], LEADS[1]) * (1.0 - smallness)
                + BY_CLEAR_SHARE * (self.clear as f32 + PRIOR_SIDES[0]) / (sides + PRIOR_SIDES[1])
                + BY_BROKEN_BORDER * features.broken_borders as f32,
        )
    }
}

/// The odds of a join between pieces of any shape, from its match's score and pattern.
pub(crate) fn of_match(score: f32, pattern: f32) -> LogOdds {
    const BASE: f32 = -7.2;
    const BY_SCORE: f32 = 0.92;
    const BY_PATTERN: f32 = 4.95;
    LogOdds(BASE + BY_SCORE * score + BY_PATTERN * pattern.max(0.0).sqrt())
}
