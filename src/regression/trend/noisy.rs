//! Time and memory over the nights, which differ a little on every one.
//!
//! Each run, and the solver as a whole, is a series of logarithms. Its noise is estimated from the
//! differences between successive nights. Steps are found by binary segmentation, and a slow drift
//! by comparing the two ends.

use std::collections::BTreeSet;

use super::track::{Event, Span, Track};
use crate::{
    analysis::statistics::{mean, median},
    record::Row,
    regression::{
        outcome::Outcome,
        ratio::{INSTANCE_RATIO, Ratio},
        rules::{MEMORY, Rules, time_column},
    },
    text::figure,
};

/// A change must be this many standard errors. There is a test for every night, so it is strict.
const STANDARD_ERRORS: f64 = 4.2;
/// The noise of one night is not known from fewer differences. Until then, only a doubling counts.
const FEWEST_DIFFERENCES: usize = 4;
const EVIDENT_RATIO: f64 = 2.0;
/// Separate nights differ by less than this for reasons other than the solver.
const LEAST_RATIO: f64 = 1.1;
/// Each end of the history is the mean of up to this many nights.
const END_NIGHTS: usize = 5;

pub(super) struct Measure {
    pub read: fn(&Row) -> Option<f64>,
    /// A run that stays below this is mostly noise, and is left out.
    least_value: f64,
    /// The least difference that counts, once the noise is known and before.
    least_change: [f64; 2],
}

const MIB: f64 = 1_048_576.0;
pub(super) const TIME: Measure = Measure {
    read: |row| row.time().filter(|&time| time > 0.0 && row.is_solved()),
    least_value: 0.001,
    least_change: [0.0005, 0.05],
};
pub(super) const PEAK: Measure = Measure {
    read: |row| row.result.peak_bytes.filter(|&it| it > 0 && row.is_solved()).map(|it| it as f64),
    least_value: 0.0,
    least_change: [MIB, 2.0 * MIB],
};

/// Nights, each with the logarithm of a value.
type Series = Vec<(usize, f64)>;

pub(super) fn events(rules: Rules, track: &Track, newest: usize) -> Vec<Event> {
    // Values from another machine or by another clock are other series.
    let conditions: BTreeSet<_> =
        track.rows().map(|row| (&row.machine, time_column(row))).collect();
    let mut events = Vec::new();
    for (machine, column) in conditions {
        for (measure, quantity) in [(&TIME, column), (&PEAK, MEMORY)] {
            let series = |rows: &Vec<Option<&Row>>| {
                let own = |row: &&Row| (&row.machine, time_column(row)) == (machine, column);
                let point = |(night, row): (usize, &Option<&Row>)| {
                    Some((night, libm::log((measure.read)(row.filter(own)?)?)))
                };
                let series: Series = rows.iter().enumerate().filter_map(point).collect();
                let is_large = series
                    .iter()
                    .any(|&(_, log)| libm::exp(log) >= measure.least_value * EVIDENT_RATIO);
                Some((rows.iter().flatten().next()?.key.posed(), series)).filter(|_| is_large)
            };
            let runs: Vec<_> = track.runs.values().filter_map(series).collect();
            let bound = 1.0 + rules.tolerance(quantity);
            for (span, night, is_worse, run) in measure.changes(&runs, bound) {
                if span == Span::Step || night == newest {
                    events.push(Event { span, night, quantity: quantity.into(), is_worse, run });
                }
            }
        }
    }
    events
}

impl Measure {
    fn changes(
        &self,
        runs: &[(String, Series)],
        bound: f64,
    ) -> Vec<(Span, usize, bool, Option<String>)> {
        let whole = chained(runs);
        let noises: Vec<f64> = runs.iter().filter_map(|(_, series)| noise(series)).collect();
        let pooled = mean(noises.iter().map(|it| it * it)).map(f64::sqrt);
        // Few nights may have been quiet by luck, so no series counts as quieter than its runs imply.
        let implied = pooled.map(|pooled| pooled / (runs.len() as f64).sqrt());
        let test = Test {
            measure: self,
            noise: noise(&whole).zip(implied).map(|(a, b)| a.max(b)),
            bound,
            least_ratio: LEAST_RATIO,
        };
        let mut changes = Vec::from_iter(
            test.changes(&whole)
                .into_iter()
                .map(|(span, night, [old, new])| (span, night, new > old, None)),
        );
        for (name, series) in runs.iter().filter(|_| runs.len() > 1) {
            let noise = noise(series).zip(pooled).map(|(own, pooled)| own.max(pooled));
            let bound = bound.max(INSTANCE_RATIO);
            for (span, night, [old, new]) in
                (Test { measure: self, noise, bound, least_ratio: bound * INSTANCE_RATIO })
                    .changes(series)
            {
                let how =
                    format!("{name}: {} -> {}", figure(libm::exp(old)), figure(libm::exp(new)));
                changes.push((span, night, new > old, Some(how)));
            }
        }
        changes
    }
}

/// The mean of the runs on each night. Each is centred first, so runs may come and go.
fn chained(runs: &[(String, Series)]) -> Series {
    let nights: BTreeSet<usize> =
        runs.iter().flat_map(|(_, series)| series).map(|it| it.0).collect();
    let mut offsets: Vec<Option<f64>> = vec![None; runs.len()];
    let mut level = None;
    let of_night = |night: usize| {
        let value = |(_, series): &(String, Series)| {
            series.binary_search_by_key(&night, |it| it.0).ok().map(|at| series[at].1)
        };
        let values = Vec::from_iter(runs.iter().map(value));
        let known = mean(
            values.iter().zip(&offsets).filter_map(|(value, offset)| Some((*value)? - (*offset)?)),
        );
        let now = known.or(level).or(mean(values.iter().flatten().copied())).unwrap_or(0.0);
        for (offset, value) in offsets.iter_mut().zip(values) {
            *offset = offset.or(value.map(|value| value - now));
        }
        level = Some(now);
        (night, now)
    };
    nights.into_iter().map(of_night).collect()
}

/// The standard deviation of one night. Differences far above the usual are steps or busy nights.
fn noise(series: &Series) -> Option<f64> {
    const OUTLIER: f64 = 4.5;
    let differences = Vec::from_iter(series.windows(2).map(|pair| (pair[1].1 - pair[0].1).abs()));
    let usual = median(differences.clone()).filter(|_| differences.len() >= FEWEST_DIFFERENCES)?;
    let variance =
        mean(differences.iter().filter(|&&it| it <= OUTLIER * usual).map(|it| it * it))? / 2.0;
    // An estimate from few differences is uncertain itself.
    Some(variance.sqrt() * (1.0 + 2.0 / differences.len() as f64))
}

struct Test<'a> {
    measure: &'a Measure,
    noise: Option<f64>,
    /// What the whole interval must exceed.
    bound: f64,
    /// What the estimate itself must reach.
    least_ratio: f64,
}

impl Test<'_> {
    /// Each step with its first night, and the change from end to end, with the levels on both sides.
    fn changes(&self, series: &[(usize, f64)]) -> Vec<(Span, usize, [f64; 2])> {
        let series = self.without_spikes(series);
        let (mut changes, mut waiting) = (Vec::new(), vec![&series[..]]);
        let mut last_step = 0;
        while let Some(part) = waiting.pop() {
            let strength = |&at: &usize| {
                (level(&part[at..]) - level(&part[..at])).abs() / error(at, part.len() - at)
            };
            let Some(at) = (1..part.len()).max_by(|a, b| strength(a).total_cmp(&strength(b)))
            else {
                continue;
            };
            // A drift also parts a series, but the nights next to the cut then differ little.
            let (before, after) =
                (&part[at.saturating_sub(2)..at], &part[at..part.len().min(at + 2)]);
            let is_sudden = (level(after) - level(before)).abs()
                > (level(&part[at..]) - level(&part[..at])).abs() / 2.0;
            if let Some(levels) = self.differ(&part[..at], &part[at..]) {
                if is_sudden {
                    changes.push((Span::Step, part[at].0, levels));
                    last_step = last_step.max(part[at].0);
                }
                waiting.extend([&part[..at], &part[at..]]);
            }
        }
        let since_step = series.iter().filter(|it| it.0 >= last_step).count();
        let ends = (series.len() / 3).clamp(1, END_NIGHTS);
        if let Some(&(night, _)) = series.last().filter(|_| series.len() > 1) {
            let levels =
                self.differ(&series[..ends], &series[series.len() - ends.min(since_step)..]);
            changes.extend(levels.map(|levels| (Span::Whole, night, levels)));
        }
        changes
    }

    /// Leaves out a night that differs from both its neighbours the same way: the machine was busy.
    fn without_spikes(&self, series: &[(usize, f64)]) -> Series {
        let is_spike = |at: usize| {
            let sides = [at.checked_sub(1), Some(at + 1)]
                .map(|it| series.get(it?).map(|it| series[at].1 - it.1));
            let least = self.noise.map_or(libm::log(LEAST_RATIO), |noise| 3.0 * noise);
            matches!(sides, [Some(a), Some(b)] if a * b > 0.0 && a.abs().min(b.abs()) > least.max((a - b).abs()))
        };
        (0..series.len()).filter(|&at| !is_spike(at)).map(|at| series[at]).collect()
    }

    /// The two levels, if they differ beyond the noise.
    fn differ(&self, before: &[(usize, f64)], after: &[(usize, f64)]) -> Option<[f64; 2]> {
        let [old, new] = [before, after].map(level);
        let margin = self
            .noise
            .map_or(0.0, |noise| STANDARD_ERRORS * noise * error(before.len(), after.len()));
        let (is_known, is_time) = (self.noise.is_some(), self.measure.least_value > 0.0);
        let least_ratio = if is_known || !is_time { self.least_ratio } else { EVIDENT_RATIO };
        let is_large = (new - old).abs() >= libm::log(least_ratio.max(self.bound))
            && (libm::exp(new) - libm::exp(old)).abs()
                >= self.measure.least_change[usize::from(!is_known)];
        (is_large && Ratio::from_log(new - old, margin).outcome(1.0) != Outcome::Same)
            .then_some([old, new])
    }
}

fn level(series: &[(usize, f64)]) -> f64 {
    mean(series.iter().map(|it| it.1)).unwrap_or(0.0)
}

/// The standard error of a difference between means of so many nights, in standard deviations.
fn error(before: usize, after: usize) -> f64 {
    (1.0 / before as f64 + 1.0 / after as f64).sqrt()
}
