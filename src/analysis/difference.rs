//! The mean difference between two solvers, with Student's paired test and its interval. The instance
//! is the unit: its seeds and variants are folded into one value first.

use super::statistics::{mean, students_p, students_t};

/// With fewer, even a win on every instance could be chance at the level [`ALPHA`].
pub(crate) const FEWEST_INSTANCES: usize = 6;
/// The chance that a comparison of equal solvers shows any difference.
pub(crate) const ALPHA: f64 = 0.05;

/// One instance's difference as it was measured, and the least and the most that it can really be.
#[derive(Clone, Copy)]
pub(crate) struct Observation {
    pub measured: f64,
    pub bounds: [f64; 2],
}

impl From<f64> for Observation {
    fn from(measured: f64) -> Self {
        Self { measured, bounds: [measured; 2] }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Difference {
    pub instances: usize,
    pub mean: f64,
    /// Bonferroni-corrected, so that the intervals of all the tests hold at once.
    pub interval: Option<[f64; 2]>,
    /// Two-sided, and corrected alike. It is below [`ALPHA`] exactly if the interval leaves out 0.
    pub p_value: Option<f64>,
}

impl Difference {
    /// For one of `tests` tests. The variance allows for two more instances, which differ by `unseen`
    /// in each direction, because a small sample often lacks the rare instance that decides a mean.
    pub fn of(observations: &[Observation], tests: usize, unseen: f64) -> Option<Self> {
        let (instances, count) = (observations.len(), observations.len() as f64);
        let mut whole = Self {
            instances,
            mean: mean(observations.iter().map(|it| it.measured))?,
            interval: None,
            p_value: None,
        };
        if instances < FEWEST_INSTANCES {
            return Some(whole);
        }
        let [(low, low_error), (high, high_error)] = [0, 1].map(|end| {
            let centre = observations.iter().map(|it| it.bounds[end]).sum::<f64>() / count;
            let squares: f64 =
                observations.iter().map(|it| (it.bounds[end] - centre).powi(2)).sum();
            (centre, ((squares + 2.0 * unseen * unseen) / (count - 1.0) / count).sqrt())
        });
        let critical = students_t(instances - 1, ALPHA / tests as f64);
        let t = match () {
            _ if low > 0.0 => low / low_error,
            _ if high < 0.0 => -high / high_error,
            _ => 0.0,
        };
        whole.interval = Some([low - critical * low_error, high + critical * high_error]);
        whole.p_value = Some((students_p(instances - 1, t) * tests as f64).min(1.0));
        Some(whole)
    }

    pub fn is_above_zero(self) -> bool {
        self.interval.is_some_and(|[low, _]| low > 0.0)
    }

    /// For a difference of logarithms: the ratio and its interval.
    pub fn ratio(self) -> (f64, Option<[f64; 2]>) {
        (libm::exp(self.mean), self.interval.map(|ends| ends.map(libm::exp)))
    }

    /// About how many instances would show a difference of this size. An interval narrows with the
    /// square root of their number.
    pub fn instances_needed(self) -> Option<f64> {
        let [low, high] = self.interval?;
        Some((self.instances as f64 * ((high - low) / 2.0 / self.mean).powi(2)).ceil())
            .filter(|it| it.is_finite())
    }
}
