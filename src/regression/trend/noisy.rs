//! Time and memory, which differ a little on every night.
//!
//! A night's *level* is how far its runs lie from their own medians on the nights since the last
//! step. A step is a level well outside those that earlier nights had, which the next nights keep.

use std::collections::HashMap;

use super::night::{Night, RunId, Step};
use crate::{
    analysis::{
        effort::Effort,
        statistics::{mean, median},
    },
    record::{MachineKind, Row},
    search::Clock,
};

/// A run's baseline is the median of up to this many nights.
const BASELINE_NIGHTS: usize = 7;
/// A step must last for this many nights, as far as there are any yet.
const LASTING_NIGHTS: usize = 3;
/// The noise is not known from fewer levels.
const FEWEST_LEVELS: usize = 3;
/// How many standard deviations make a step that has lasted, and one that is too new for that.
const DEVIATIONS: [f64; 2] = [2.5, 4.5];
/// The median of the absolute values of normal noise, times this, is its standard deviation.
const MEDIAN_TO_DEVIATION: f64 = 1.4826;
/// A smaller change is no step, however quiet the machine.
const LEAST_RATIO: f64 = 1.1;

struct Measure {
    read: fn(&Row) -> Option<f64>,
    /// Runs that stay below this are mostly noise, and are left out.
    least_value: f64,
    /// The typical value must move by this much.
    least_change: f64,
    /// Until the noise is known, a step takes this ratio and this change.
    evident: [f64; 2],
}

const MIB: f64 = 1_048_576.0;
const TIME: Measure =
    Measure { read: Row::time, least_value: 0.001, least_change: 0.0, evident: [2.0, 0.05] };
const MEMORY: Measure = Measure {
    read: |row| row.result.peak_bytes.map(|bytes| bytes as f64),
    least_value: 0.0,
    least_change: MIB,
    evident: [LEAST_RATIO, 2.0 * MIB],
};

/// Figures from another processor or by another clock are not those of the same run.
type Baselines<'a> = HashMap<(RunId<'a>, Option<&'a MachineKind>, Clock), Vec<f64>>;

/// A night against the baselines.
struct Level {
    /// The mean of the logarithms of its runs' ratios.
    shift: f64,
    /// The geometric means of the baselines and of its runs.
    typical: [f64; 2],
}

pub(super) fn steps(nights: &[Night]) -> Vec<Step> {
    let time_column = |night: &Night| {
        Effort::Time.column(night.runs.values().next().map_or(Clock::Wall, |row| row.limits.clock))
    };
    let mut steps = TIME.steps(nights, time_column);
    steps.extend(MEMORY.steps(nights, |_| "peak_bytes"));
    steps
}

impl Measure {
    fn values<'a>(
        &self,
        night: &Night<'a>,
    ) -> impl Iterator<Item = ((RunId<'a>, Option<&'a MachineKind>, Clock), f64)> {
        night.runs.iter().filter(|(_, row)| row.is_solved()).filter_map(|(id, row)| {
            Some((
                (*id, row.machine.as_ref(), row.limits.clock),
                (self.read)(row).filter(|&value| value > 0.0)?,
            ))
        })
    }

    fn level(&self, night: &Night, baselines: &Baselines) -> Option<Level> {
        let pair = |(id, value): (_, f64)| {
            let earlier = baselines.get(&id)?;
            let baseline =
                median(earlier[earlier.len().saturating_sub(BASELINE_NIGHTS)..].to_vec())?;
            ((baseline * value).sqrt() >= self.least_value)
                .then(|| [baseline, value].map(libm::log))
        };
        let logs: Vec<[f64; 2]> = self.values(night).filter_map(pair).collect();
        let [before, after] =
            [mean(logs.iter().map(|pair| pair[0]))?, mean(logs.iter().map(|pair| pair[1]))?];
        Some(Level { shift: after - before, typical: [before, after].map(libm::exp) })
    }

    fn steps(&self, nights: &[Night], column: impl Fn(&Night) -> &'static str) -> Vec<Step> {
        let (mut baselines, mut earlier, mut steps) = (Baselines::new(), Vec::new(), Vec::new());
        for (place, night) in nights.iter().enumerate() {
            if let Some(level) = self.level(night, &baselines) {
                let later =
                    nights[place + 1..].iter().filter_map(|later| self.level(later, &baselines));
                let later: Vec<f64> =
                    later.take(LASTING_NIGHTS - 1).map(|level| level.shift).collect();
                if self.is_step(&level, &later, &earlier) {
                    let [before, after] = level.typical;
                    steps.push(Step {
                        night: night.number,
                        quantity: column(night),
                        before,
                        after,
                        is_worse: after > before,
                    });
                    baselines.clear();
                } else {
                    earlier.push(level.shift.abs());
                }
            }
            self.values(night).for_each(|(id, value)| baselines.entry(id).or_default().push(value));
        }
        steps
    }

    /// `later` are the shifts of the next nights, and `earlier` the sizes of those that were no step.
    fn is_step(&self, level: &Level, later: &[f64], earlier: &[f64]) -> bool {
        let shifts: Vec<f64> =
            [level.shift].iter().chain(later).map(|shift| shift * level.shift.signum()).collect();
        let size = median(shifts.clone()).unwrap_or(0.0);
        let [least_ratio, least_change] = match median(earlier.to_vec())
            .filter(|_| earlier.len() >= FEWEST_LEVELS)
        {
            None => self.evident,
            Some(typical) => {
                // Few levels may have been quiet by luck.
                let deviation = MEDIAN_TO_DEVIATION * typical * (1.0 + 1.0 / earlier.len() as f64);
                let deviations = DEVIATIONS[usize::from(shifts.len() < LASTING_NIGHTS)];
                [libm::exp(deviations * deviation).max(LEAST_RATIO), self.least_change]
            }
        };
        // Each of these nights, the first above all, must be nearer to the new level than to the old.
        size >= libm::log(least_ratio)
            && shifts.iter().all(|&shift| shift > size / 2.0)
            && (level.typical[1] - level.typical[0]).abs() >= least_change
    }
}
