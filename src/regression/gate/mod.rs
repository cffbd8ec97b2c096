//! The regression verdict. What is deterministic is judged exactly; time, memory and instructions
//! count only when two sides were measured in turn. What could not be judged is counted, and never
//! passes alone.

mod counted;
mod exact;
pub(crate) mod finding;
pub(super) mod limits;
mod output;
#[cfg(test)]
mod tests;
mod timed;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::gate::finding::{Finding, Kind, Tolerances};
use crate::{
    domain::Registry,
    record::{PairedRuns, Row, RunKey, Sample},
    search::Status,
};

/// Why a run could not be judged.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Obstacle {
    ChangedInstance,
    Unreadable,
    StoppedOnBothSides,
    /// One side ended, but too near the limit that stopped the other.
    NearLimit,
    OnOneSide,
    NotTimed,
    NotChosen,
    NotComparable,
    Threads,
    WatchesTheClock,
    FailedUnderValgrind,
    TooFewInstructions,
    Unsteady,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Passed,
    Failed,
    /// There was nothing that could have failed.
    Empty,
}

#[derive(Default)]
pub(crate) struct Verdict {
    /// The runs that both sides have.
    compared: usize,
    judged: usize,
    unjudged: BTreeMap<Obstacle, usize>,
    /// The runs whose time and memory were judged, if builds were measured in turn.
    timed: Option<usize>,
    /// Whether `judged` and `unjudged` are about instructions.
    is_counted: bool,
    /// Each domain and solver that has a run on either side.
    solvers: BTreeSet<(String, String)>,
    findings: Vec<Finding>,
}

impl Verdict {
    /// Judges two sets of rows exactly.
    pub fn of(registry: &Registry, base: &[Row], new: &[Row], tolerances: Tolerances) -> Self {
        let mut unmatched: HashMap<&RunKey, &Row> = new.iter().map(|row| (&row.key, row)).collect();
        let (mut verdict, mut changed) = (Self::over(base.iter().chain(new)), HashSet::new());
        for before in base {
            let key = &before.key;
            let Some(after) = unmatched.remove(key) else {
                let message = format!("the run has gone missing; it was {}", before.result.status);
                verdict.findings.push(Finding::about(key, Kind::Regression, message));
                verdict.count(Some(Obstacle::OnOneSide));
                continue;
            };
            verdict.compared += 1;
            if let (Some(old), Some(new)) = (&before.instance_hash, &after.instance_hash)
                && !before.has_instance_of(after)
            {
                if changed.insert((&key.domain, &key.corpus, &key.instance)) {
                    let message = format!("its content was {} and is {}", old.short(), new.short());
                    verdict.findings.push(Finding {
                        subject: format!("{}/{}", key.corpus, key.instance),
                        ..Finding::about(key, Kind::ChangedInstance, message)
                    });
                }
                verdict.count(Some(Obstacle::ChangedInstance));
                continue;
            }
            let metrics = registry.domain(&key.domain).map_or(&[][..], |d| d.info().metrics);
            let changes = exact::changes(before, after, metrics, tolerances.nodes);
            let is_near_limit = changes.iter().any(|(kind, _)| *kind == Kind::LimitOnly);
            verdict.count(match [before, after].map(|row| row.result.status) {
                [Status::BadInput, Status::BadInput] => Some(Obstacle::Unreadable),
                both if both.into_iter().all(limits::depends_on_machine) => {
                    Some(Obstacle::StoppedOnBothSides)
                }
                _ => is_near_limit.then_some(Obstacle::NearLimit),
            });
            let about = |(kind, message)| Finding::about(key, kind, message);
            verdict.findings.extend(changes.into_iter().map(about));
        }
        for Row { key, result, .. } in new.iter().filter(|row| unmatched.contains_key(&row.key)) {
            let kind = if result.status.is_fault() { Kind::Regression } else { Kind::New };
            let message = format!("a new run: {}", exact::describe(result));
            verdict.findings.push(Finding::about(key, kind, message));
            verdict.count(Some(Obstacle::OnOneSide));
        }
        verdict
    }

    /// Judges what a measured measured, and unless `only_measures` its rows too.
    pub fn of_duel(
        registry: &Registry,
        measured: &PairedRuns,
        only_measures: bool,
        tolerances: Tolerances,
    ) -> Self {
        let PairedRuns { first, alone, samples, counted } = measured;
        let mut verdict = if only_measures {
            Self::of_overruns(first, samples)
        } else {
            let [old, new] = [0, 1].map(|side| {
                Vec::from_iter(first.iter().map(|pair| &pair[side]).chain(&alone[side]).cloned())
            });
            Self::of(registry, &old, &new, tolerances)
        };
        if let Some(counted) = counted {
            (verdict.judged, verdict.is_counted) = (0, true);
            verdict.unjudged.clear();
            verdict.judge_instructions(counted, tolerances.instructions);
            verdict.findings.extend(timed::memory(samples, tolerances.memory));
        } else {
            verdict = verdict.with_samples(samples, tolerances);
        }
        if only_measures || verdict.is_counted {
            alone.iter().flatten().for_each(|_| verdict.count(Some(Obstacle::OnOneSide)));
        }
        verdict
    }

    /// The start of a verdict on measures alone, which judges the runs that were measured and those
    /// that a limit now stops. `first` has every run once.
    fn of_overruns(first: &[Sample], samples: &[Sample]) -> Self {
        let mut verdict = Self::over(first.iter().flatten());
        let timed: HashSet<&RunKey> = samples.iter().map(|[old, _]| &old.key).collect();
        for [old, new] in first {
            let overrun = limits::overrun(old, new);
            let is_judged = overrun.is_some() || timed.contains(&old.key);
            verdict.compared += 1;
            verdict.count((!is_judged).then_some(Obstacle::NotTimed));
            verdict
                .findings
                .extend(overrun.map(|how| Finding::about(&old.key, Kind::Regression, how)));
        }
        verdict
    }

    fn over<'a>(rows: impl Iterator<Item = &'a Row>) -> Self {
        let solvers = rows.map(|row| (row.key.domain.clone(), row.key.solver())).collect();
        Self { solvers, ..Self::default() }
    }

    fn count(&mut self, obstacle: Option<Obstacle>) {
        *obstacle.map_or(&mut self.judged, |why| self.unjudged.entry(why).or_default()) += 1;
    }

    /// Adds how the times of two separate batches differ, which never fails the gate.
    pub fn with_advice(mut self, base: &[Row], new: &[Row]) -> Self {
        self.findings.extend(timed::advice(base, new));
        self
    }

    /// Adds the verdict on time and memory, from builds that were run in turn.
    fn with_samples(mut self, samples: &[Sample], tolerances: Tolerances) -> Self {
        self.timed = Some(samples.iter().map(|[old, _]| &old.key).collect::<HashSet<_>>().len());
        self.findings.extend(timed::judge(samples, tolerances));
        self
    }

    pub fn outcome(&self) -> Outcome {
        if self.compared == 0 {
            Outcome::Empty
        } else if self.findings.iter().any(|finding| finding.kind.fails()) {
            Outcome::Failed
        } else if self.judged > 0 || self.unjudged.contains_key(&Obstacle::NearLimit) {
            Outcome::Passed
        } else {
            Outcome::Empty
        }
    }

    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Finding> + Clone {
        self.findings.iter().filter(move |finding| finding.kind == kind)
    }
}
