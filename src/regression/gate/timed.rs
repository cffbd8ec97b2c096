//! Time and memory of two sides: for each solver as a whole, and for each of its runs.

use std::collections::{BTreeMap, HashSet};

use super::verdict::{Kind, Verdict};
use crate::{
    analysis::statistics::mean_interval,
    input::Bytes,
    record::{Row, RunKey, Sample},
    regression::{
        outcome::{Outcome, Reason},
        pair,
        ratio::{ALPHA, Estimates, INSTANCE_RATIO, Ratio},
        rules::{MEMORY, Rules, time_column},
    },
    text::{counted, figure},
};

/// The name under which both kinds of time are tallied.
pub(super) const TIME: &str = "time";
/// A verdict is unclear while this confidence cannot rule out a slowdown that would matter:
const SCREENING_ALPHA: f64 = 0.05;
/// this much beyond the tolerance for a solver, and this ratio for one run.
const TELLING_SLOWDOWN: f64 = 0.07;
const TELLING_RUN_RATIO: f64 = 2.0;
/// Peaks differ by this much for no reason of the solver's.
const MEMORY_NOISE: Bytes = Bytes::mib(2);

/// One solver's runs, each with its rounds of an old and a new value.
#[derive(Default)]
struct Rounds<'a> {
    runs: Vec<&'a Row>,
    values: Vec<Vec<[f64; 2]>>,
}

fn by_solver(samples: &[Sample], read: fn(&Row) -> Option<f64>) -> Vec<Rounds<'_>> {
    let mut runs = BTreeMap::new();
    for [old, new] in
        samples.iter().filter(|pair| pair.iter().all(|row| !row.result.status.is_fault()))
    {
        if let Some(pair) = read(old).zip(read(new)).filter(|&(old, new)| old > 0.0 && new > 0.0) {
            runs.entry(&old.key).or_insert((old, Vec::new())).1.push(<[f64; 2]>::from(pair));
        }
    }
    let mut solvers = BTreeMap::<_, Rounds>::new();
    for (key, (row, values)) in runs {
        let rounds = solvers.entry((&key.domain, key.solver())).or_default();
        rounds.runs.push(row);
        rounds.values.push(values);
    }
    solvers.into_values().collect()
}

/// The alpha for each solver and for each run, so that all the intervals hold together (Bonferroni).
/// An alarm needs an error in one direction only, which leaves room for looking after each stage.
fn alphas(solvers: &[Rounds]) -> [f64; 2] {
    let runs: usize = solvers.iter().map(|rounds| rounds.runs.len()).sum();
    [solvers.len(), runs].map(|tests| ALPHA / 2.0 / tests as f64)
}

fn bounds(rules: Rules, row: &Row) -> [f64; 2] {
    let bound = 1.0 + rules.tolerance(time_column(row));
    [bound, bound.max(INSTANCE_RATIO)]
}

/// The runs of which further rounds could still change the verdict. A run that a time limit stopped
/// counts with the time that it had, which is less than it needed.
pub(crate) fn unclear_runs(rules: Rules, samples: &[Sample]) -> HashSet<RunKey> {
    let (solvers, mut unclear) = (by_solver(samples, Row::time), HashSet::new());
    let [solver_alpha, run_alpha] = alphas(&solvers);
    for Rounds { runs, values } in &solvers {
        let (Estimates { whole, instances, typical }, [bound, run_bound]) =
            (Estimates::of(values), bounds(rules, runs[0]));
        let is_solver_unclear = whole.ratio(solver_alpha).outcome(bound) != Outcome::Worse
            && whole.ratio(SCREENING_ALPHA).interval[1] > bound + TELLING_SLOWDOWN;
        let mean_cost = typical.iter().flatten().sum::<f64>() / runs.len() as f64;
        for ((row, estimate), [old, new]) in runs.iter().zip(instances).zip(typical) {
            let is_run_unclear = estimate.ratio(run_alpha).outcome(run_bound) != Outcome::Worse
                && estimate.ratio(SCREENING_ALPHA).interval[1]
                    > TELLING_RUN_RATIO * run_bound / INSTANCE_RATIO;
            // A cheap run adds little to the uncertainty of the whole.
            if is_run_unclear || (is_solver_unclear && old + new >= mean_cost / 2.0) {
                unclear.insert(row.key.clone());
            }
        }
    }
    unclear
}

pub(super) fn judge_time(verdict: &mut Verdict, rules: Rules, samples: &[Sample]) {
    let solvers = by_solver(samples, Row::time);
    let [solver_alpha, run_alpha] = alphas(&solvers);
    for Rounds { runs, values } in &solvers {
        let (Estimates { whole, instances, typical }, [bound, run_bound]) =
            (Estimates::of(values), bounds(rules, runs[0]));
        let describe = |[old, new]: [f64; 2], ratio: Ratio| {
            format!("time {} s -> {} s, ratio {ratio}", figure(old), figure(new))
        };
        let (ratio, key) = (whole.ratio(solver_alpha), &runs[0].key);
        let overall = ratio.outcome(bound);
        if overall != Outcome::Same {
            let sums = [0, 1].map(|side| typical.iter().map(|pair| pair[side]).sum());
            verdict.note(
                key,
                Kind::of(overall),
                Some(format!("all {}", counted(runs.len(), "run"))),
                describe(sums, ratio),
            );
        }
        verdict.add_ratio(key, time_column(runs[0]), ratio, runs.len());
        for ((row, estimate), times) in runs.iter().zip(instances).zip(typical) {
            let ratio = estimate.ratio(run_alpha);
            let own = ratio.outcome(run_bound);
            if own != Outcome::Same {
                verdict.note(&row.key, Kind::of(own), None, describe(times, ratio));
            }
            // A run shares its solver's outcome if it moved the same way.
            let has_share = overall == Outcome::worse_if(ratio.value > 1.0);
            verdict.count(TIME, if own == Outcome::Same && has_share { overall } else { own });
        }
    }
}

/// A peak hardly varies, so every peak of one side must be clearly above every peak of the other.
pub(super) fn judge_memory(verdict: &mut Verdict, rules: Rules, samples: &[Sample]) {
    let alike: Vec<Sample> =
        samples.iter().filter(|[old, new]| pair::obstacle(old, new).is_none()).cloned().collect();
    for Rounds { runs, values } in
        by_solver(&alike, |row| row.result.peak_bytes.map(|it| it as f64))
    {
        for (row, peaks) in runs.iter().zip(&values) {
            let range = |side: usize| {
                [f64::min, f64::max]
                    .map(|pick| peaks.iter().map(|it| it[side]).fold(peaks[0][side], pick))
            };
            let exceeds = |high: f64, low: f64| {
                high > low * (1.0 + rules.tolerance(MEMORY)) + MEMORY_NOISE.0 as f64
            };
            let (outcome, shown) = match [range(0), range(1)] {
                [[_, old], [new, _]] if exceeds(new, old) => (Outcome::Worse, Some([old, new])),
                [[old, _], [_, new]] if exceeds(old, new) => (Outcome::Better, Some([old, new])),
                _ => (Outcome::Same, None),
            };
            verdict.count(MEMORY, outcome);
            if let Some([old, new]) = shown.map(|pair| pair.map(|bytes| Bytes(bytes as u64))) {
                verdict.note(
                    &row.key,
                    Kind::of(outcome),
                    None,
                    format!("peak memory {old} -> {new}"),
                );
            }
        }
        let ratio = Estimates::of(&values).whole.ratio(SCREENING_ALPHA);
        verdict.add_ratio(&runs[0].key, MEMORY, ratio, runs.len());
    }
}

/// Mentions a solver whose time differs much between two batches. That never fails the gate, since
/// the machine may have been busier on one day.
pub(super) fn advise<'a>(verdict: &mut Verdict, pairs: impl Iterator<Item = [&'a Row; 2]>) {
    const SHORTEST_SECONDS: f64 = 0.01;
    let mut solvers = BTreeMap::new();
    for [old, new] in pairs {
        verdict.count(TIME, Outcome::NotJudged(Reason::SeparateBatches));
        let is_one_machine =
            old.machine.as_ref().zip(new.machine.as_ref()).is_none_or(|(a, b)| a == b);
        let times = old
            .time()
            .zip(new.time())
            .filter(|&(old, new)| old.min(new) > 0.0 && old.max(new) >= SHORTEST_SECONDS);
        if let Some((before, after)) =
            times.filter(|_| is_one_machine && pair::obstacle(old, new).is_none())
        {
            let (_, logs) = solvers
                .entry((&old.key.domain, old.key.solver()))
                .or_insert((&old.key, Vec::new()));
            logs.push(libm::log(after / before));
        }
    }
    for (key, logs) in solvers.into_values() {
        let Some([low, high]) = mean_interval(&logs, SCREENING_ALPHA) else { continue };
        let ratio = Ratio::from_log(f64::midpoint(low, high), (high - low) / 2.0);
        if ratio.outcome(INSTANCE_RATIO) != Outcome::Same {
            verdict.note(
                key,
                Kind::Advice,
                Some(counted(logs.len(), "run")),
                format!("time ratio {ratio}; separate batches, so not judged"),
            );
        }
    }
}
