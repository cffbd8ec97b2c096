//! How likely a join is to be true, when any piece may be missing.
//!
//! The weights are those of a logistic regression on parts of real puzzles. See docs/jigsaw-photos.md.

use crate::puzzles::jigsaw::pieces::matching::sides::LEAST_MISFIT;

/// A natural logarithm of odds.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct LogOdds(pub f32);

/// From here up, a join is sure by itself.
pub(crate) const SURE: LogOdds = LogOdds(3.6);

const BASE: f32 = -16.56;
const BY_MISFIT: f32 = -1.42;
const BY_PATTERN: f32 = 3.91;
const BY_LEAD: f32 = 1.22;
const BY_CLEAR_SHARE: f32 = 1.62;
const BY_BROKEN_BORDER: f32 = -3.25;
/// A lead counts only within these bounds, and by half among this many sides.
const LEADS: [f32; 2] = [-1.0, 4.0];
const FEW_SIDES: f32 = 15.0;
/// Not fitted: a handful of pieces cannot show that a maker used one cut twice, so they pay up to this.
const BY_FEWNESS: f32 = -3.4;
/// The share of clear sides is taken as if there were also these: one clear among six.
const PRIOR_SIDES: [f32; 2] = [1.0, 6.0];

/// What the pieces at hand say about any of their joins.
#[derive(Clone, Copy)]
pub(crate) struct Company {
    /// Those that are not straight.
    pub sides: usize,
    /// Those with one clearly best mate. If they are few, most mates are not here.
    pub clear: usize,
}

pub(crate) struct Clues {
    pub misfit: f32,
    /// See [`Seam::pattern`](crate::puzzles::jigsaw::pieces::matching::seam::Seam::pattern).
    pub pattern: f32,
    /// Over the cost of its best rival.
    pub lead: f32,
    pub broken_borders: usize,
}

impl Company {
    pub fn odds(self, clues: &Clues) -> LogOdds {
        let sides = self.sides as f32;
        let fewness = FEW_SIDES / (sides + FEW_SIDES);
        LogOdds(
            BASE + BY_FEWNESS * fewness * fewness
                + BY_MISFIT * libm::logf(clues.misfit + LEAST_MISFIT)
                + BY_PATTERN * clues.pattern.max(0.0).sqrt()
                + BY_LEAD * clues.lead.clamp(LEADS[0], LEADS[1]) * (1.0 - fewness)
                + BY_CLEAR_SHARE * (self.clear as f32 + PRIOR_SIDES[0]) / (sides + PRIOR_SIDES[1])
                + BY_BROKEN_BORDER * clues.broken_borders as f32,
        )
    }
}

/// The same for pieces of any shape, from the score of a match and its pattern.
pub(crate) fn of_match(score: f32, pattern: f32) -> LogOdds {
    const BASE: f32 = -7.2;
    const BY_SCORE: f32 = 0.92;
    const BY_PATTERN: f32 = 4.95;
    LogOdds(BASE + BY_SCORE * score + BY_PATTERN * pattern.max(0.0).sqrt())
}
