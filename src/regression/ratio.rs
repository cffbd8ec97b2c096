//! Judges noisy measurements, such as times, by a confidence interval for their ratio.

use super::outcome::Outcome;
use crate::analysis::statistics::{mean, students_t};

/// The chance of any false alarm in one verdict. Half goes to whole solvers, and half to instances.
pub(super) const ALPHA: f64 = 0.01;
/// One instance fails alone if it is surely this many times as slow.
pub(super) const INSTANCE_RATIO: f64 = 1.25;
/// An instance has few rounds, so its variance is moderated by this many of its solver's.
const POOLED_ROUNDS: usize = 4;

/// New over old.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Ratio {
    pub value: f64,
    pub interval: [f64; 2],
}

impl Ratio {
    pub fn exact(value: f64) -> Self {
        Self { value, interval: [value; 2] }
    }

    /// From the logarithm of the ratio, and the half-width of its interval.
    pub(super) fn from_log(log: f64, margin: f64) -> Self {
        Self { value: libm::exp(log), interval: [log - margin, log + margin].map(libm::exp) }
    }

    /// A change counts only if the whole interval lies beyond `bound`, or below its inverse.
    pub(super) fn outcome(self, bound: f64) -> Outcome {
        match self.interval {
            [low, _] if low > bound => Outcome::Worse,
            [_, high] if high < 1.0 / bound => Outcome::Better,
            _ => Outcome::Same,
        }
    }
}

/// A log ratio with its sampling variance.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    log: f64,
    variance: f64,
    degrees_of_freedom: usize,
}

impl Estimate {
    /// With Student's interval, which misses the truth with the chance `alpha`.
    pub fn ratio(self, alpha: f64) -> Ratio {
        let margin = match self.degrees_of_freedom {
            0 => f64::INFINITY,
            degrees => students_t(degrees, alpha) * self.variance.sqrt(),
        };
        Ratio::from_log(self.log, margin)
    }
}

/// One solver's estimates.
pub(super) struct Estimates {
    /// Of the sum over its instances, so each weighs what it costs.
    pub whole: Estimate,
    pub instances: Vec<Estimate>,
    /// Each instance's typical value on the old and the new side.
    pub typical: Vec<[f64; 2]>,
}

impl Estimates {
    /// `rounds` has, for each instance, at least one pair of positive values, old and new.
    pub fn of(rounds: &[Vec<[f64; 2]>]) -> Self {
        let log_mean = |pairs: &[[f64; 2]], side: usize| {
            mean(pairs.iter().map(|pair| libm::log(pair[side]))).unwrap_or(0.0)
        };
        let typical = Vec::from_iter(
            rounds.iter().map(|pairs| [0, 1].map(|side| libm::exp(log_mean(pairs, side)))),
        );
        let squares = |(pairs, [old, new]): (&Vec<[f64; 2]>, &[f64; 2])| {
            pairs.iter().map(|pair| libm::log(pair[1] / pair[0] * old / new).powi(2)).sum()
        };
        let squares: Vec<f64> = rounds.iter().zip(&typical).map(squares).collect();
        let all_degrees: usize = rounds.iter().map(|pairs| pairs.len() - 1).sum();
        let pooled = squares.iter().sum::<f64>() / all_degrees.max(1) as f64;
        let instance = |place: usize| {
            let (count, [old, new]) = (rounds[place].len(), typical[place]);
            let borrowed = POOLED_ROUNDS.min(all_degrees - (count - 1));
            let degrees_of_freedom = borrowed + count - 1;
            let variance =
                (borrowed as f64 * pooled + squares[place]) / degrees_of_freedom.max(1) as f64;
            Estimate {
                log: libm::log(new / old),
                variance: variance / count as f64,
                degrees_of_freedom,
            }
        };
        let instances: Vec<Estimate> = (0..rounds.len()).map(instance).collect();
        // The delta method gives the variance of the sum, and Welch and Satterthwaite its degrees.
        let [old, new] = [0, 1].map(|side| typical.iter().map(|pair| pair[side]).sum::<f64>());
        let share = |pair: &[f64; 2]| f64::midpoint(pair[0] / old, pair[1] / new);
        let parts = || {
            instances.iter().zip(&typical).map(|(it, pair)| (it.variance * share(pair).powi(2), it))
        };
        let variance: f64 = parts().map(|(part, _)| part).sum();
        let spread: f64 =
            parts().map(|(part, it)| part * part / it.degrees_of_freedom.max(1) as f64).sum();
        let degrees = if spread > 0.0 {
            (variance * variance / spread).round() as usize
        } else {
            all_degrees
        };
        let whole = Estimate {
            log: libm::log(new / old),
            variance,
            degrees_of_freedom: degrees.min(all_degrees),
        };
        Self { whole, instances, typical }
    }
}

impl std::fmt::Display for Ratio {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.interval {
            [low, high] if low == high => write!(out, "{:.3}", self.value),
            [_, f64::INFINITY] => write!(out, "{:.3} (too few rounds for an interval)", self.value),
            [low, high] => write!(out, "{:.3} ({low:.3} to {high:.3})", self.value),
        }
    }
}
