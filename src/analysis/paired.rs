//! One solver's effort over another's. The instance is the unit: its seeds, variants and repeats are
//! folded into one ratio before anything is tested.

use super::{
    comparison::{Comparison, SolverRuns},
    effort::Effort,
    statistics::{SignedRank, mean, mean_interval},
};

/// With fewer, even a win on every instance has no two-sided p below [`ALPHA`].
pub(crate) const FEWEST_INSTANCES: usize = 6;
/// The chance that a comparison of equal solvers shows any difference.
pub(crate) const ALPHA: f64 = 0.05;

/// On the puzzles that both solved.
pub(crate) struct Paired {
    /// The logarithm of each instance's ratio.
    logs: Vec<f64>,
    /// The geometric mean of the plain ratios.
    pub ratio: f64,
    /// Bonferroni-corrected, so that the intervals of all the tests hold at once.
    pub interval: Option<[f64; 2]>,
    /// Two-sided, and corrected for the other tests.
    pub p_value: Option<f64>,
}

impl Paired {
    /// With no test made yet.
    pub fn of(
        comparison: &Comparison,
        [own, other]: [&SolverRuns; 2],
        effort: Effort,
    ) -> Option<Self> {
        let logs = comparison.fold(|puzzle| {
            let (own, other) =
                (effort.to_solve(own.runs[puzzle])?, effort.to_solve(other.runs[puzzle])?);
            // Only a zero, which has no ratio, is shifted.
            let shift = if own.min(other) > 0.0 { 0.0 } else { effort.shift() };
            Some(libm::log((own + shift) / (other + shift)))
        });
        let ratio = libm::exp(mean(logs.iter().copied())?);
        Some(Self { logs, ratio, interval: None, p_value: None })
    }

    /// Adds the interval for one of `tests` tests, and a p that is still to be corrected.
    pub fn tested(self, tests: usize) -> Self {
        let interval = (self.logs.len() >= FEWEST_INSTANCES)
            .then(|| mean_interval(&self.logs, ALPHA / tests as f64))
            .flatten();
        Self { interval: interval.map(|ends| ends.map(libm::exp)), p_value: self.plain_p(), ..self }
    }

    pub fn plain_p(&self) -> Option<f64> {
        (self.logs.len() >= FEWEST_INSTANCES)
            .then(|| SignedRank::of(&self.logs).map_or(1.0, |test| test.p_two_sided()))
    }

    pub fn instances(&self) -> usize {
        self.logs.len()
    }

    /// The smallest ratio on any instance.
    pub fn least_ratio(&self) -> f64 {
        libm::exp(self.logs.iter().copied().fold(f64::INFINITY, f64::min))
    }

    pub fn is_significant(&self) -> bool {
        self.p_value.is_some_and(|p| p < ALPHA)
    }
}
