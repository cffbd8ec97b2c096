//! Time and memory, solver by solver.

use std::collections::{BTreeMap, HashMap};

use super::{
    finding::{Finding, Kind, Tolerances},
    limits::overrun,
};
use crate::{
    analysis::statistics::{SignedRank, holm, median},
    input::Bytes,
    record::{Row, RunKey, Sample},
    text::{counted, figure, probability},
};

/// The chance of any false alarm on time in one comparison, if a solver's slowdown is just at the tolerance.
const SIGNIFICANCE: f64 = 0.01;
/// Peaks differ by this much for no reason of the solver's.
const MEMORY_NOISE: Bytes = Bytes::mib(2);
/// Between separate batches, smaller changes and shorter runs are not worth a word.
const ADVICE_RATIO: f64 = 1.25;
const ADVICE_SECONDS: f64 = 0.01;

/// A solver's pairs of times.
struct Timing<'a> {
    key: &'a RunKey,
    pairs: Vec<[f64; 2]>,
}

impl<'a> Timing<'a> {
    fn by_solver(pairs: impl Iterator<Item = (&'a RunKey, [Option<f64>; 2])>) -> Vec<Self> {
        let mut solvers = BTreeMap::new();
        for (key, [old, new]) in pairs {
            let timing = solvers
                .entry((&key.domain, key.solver()))
                .or_insert(Self { key, pairs: Vec::new() });
            timing.pairs.extend(
                old.zip(new).filter(|&(old, new)| old > 0.0 && new > 0.0).map(<[f64; 2]>::from),
            );
        }
        solvers.into_values().filter(|timing| !timing.pairs.is_empty()).collect()
    }

    fn ratio(&self) -> f64 {
        median(self.pairs.iter().map(|[old, new]| new / old).collect()).unwrap_or(1.0)
    }

    /// The chance of pairs like these if the build `slow` were slower by no more than `tolerance`.
    fn p_slower(&self, slow: usize, tolerance: f64) -> f64 {
        let excess: Vec<f64> = self
            .pairs
            .iter()
            .map(|pair| (pair[slow] / pair[1 - slow] / (1.0 + tolerance)).ln())
            .collect();
        SignedRank::of(&excess).map_or(1.0, |test| test.p_greater)
    }

    fn finding(&self, kind: Kind, remark: &str) -> Finding {
        let [old, new] =
            [0, 1].map(|build| figure(self.pairs.iter().map(|pair| pair[build]).sum()));
        let message = format!(
            "time {old} s -> {new} s in all, median ratio {}{remark}",
            figure(self.ratio())
        );
        Finding {
            subject: counted(self.pairs.len(), "pair") + " of runs",
            ..Finding::about(self.key, kind, message)
        }
    }
}

pub(super) fn judge(samples: &[Sample], tolerances: Tolerances) -> Vec<Finding> {
    let timings = Timing::by_solver(
        samples.iter().map(|pair| (&pair[0].key, pair.each_ref().map(Row::time))),
    );
    let mut findings = Vec::new();
    for (slow, kind) in [(1, Kind::Regression), (0, Kind::Improvement)] {
        let mut p_values: Vec<f64> =
            timings.iter().map(|timing| timing.p_slower(slow, tolerances.time)).collect();
        holm(&mut p_values, timings.len());
        let clear = timings.iter().zip(p_values).filter(|&(_, p)| p < SIGNIFICANCE);
        findings.extend(
            clear.map(|(timing, p)| timing.finding(kind, &format!(", p {}", probability(p)))),
        );
    }
    // A solver may hang only now and then.
    let overruns = samples.iter().filter_map(|[old, new]| Some((&old.key, overrun(old, new)?)));
    let overruns: BTreeMap<&RunKey, String> = overruns.collect();
    findings
        .extend(overruns.into_iter().map(|(key, how)| Finding::about(key, Kind::Regression, how)));
    findings.extend(memory(samples, tolerances.memory));
    findings
}

pub(super) fn memory(samples: &[Sample], tolerance: f64) -> Vec<Finding> {
    let mut findings = Vec::new();
    // A peak hardly varies, so every peak of one build must be clearly above every peak of the other.
    let mut peaks: BTreeMap<&RunKey, [Vec<u64>; 2]> = BTreeMap::new();
    for pair in samples {
        let builds = peaks.entry(&pair[0].key).or_default().iter_mut().zip(pair);
        builds.for_each(|(all, row)| all.extend(row.result.peak_bytes));
    }
    for (key, peaks) in peaks {
        for (large, kind) in [(1, Kind::Regression), (0, Kind::Improvement)] {
            let Some((&high, &low)) = peaks[large].iter().min().zip(peaks[1 - large].iter().max())
            else {
                continue;
            };
            if high as f64 > low as f64 * (1.0 + tolerance) + MEMORY_NOISE.0 as f64 {
                let [old, new] = if large == 1 { [low, high] } else { [high, low] }.map(Bytes);
                findings.push(Finding::about(key, kind, format!("peak memory {old} -> {new}")));
            }
        }
    }
    findings
}

pub(super) fn advice(base: &[Row], new: &[Row]) -> Vec<Finding> {
    let later: HashMap<&RunKey, &Row> = new.iter().map(|row| (&row.key, row)).collect();
    let pair = |row: &'_ Row| {
        let after = later.get(&row.key)?;
        if row.machine.as_ref().zip(after.machine.as_ref()).is_some_and(|(old, new)| old != new) {
            return None;
        }
        let after = Some(&after.result).filter(|r| r.status == row.result.status)?;
        Some([row.result.seconds, after.seconds])
            .filter(|pair| pair.iter().flatten().any(|&time| time >= ADVICE_SECONDS))
    };
    let timings = Timing::by_solver(base.iter().filter_map(|row| Some((&row.key, pair(row)?))));
    let notable =
        timings.iter().filter(|timing| timing.ratio().max(1.0 / timing.ratio()) > ADVICE_RATIO);
    notable
        .map(|timing| timing.finding(Kind::Advice, "; separate batches, so not judged"))
        .collect()
}
