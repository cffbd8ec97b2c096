//! The regression verdict. What is deterministic is judged exactly; time and memory count only when
//! two builds were measured in turn.

mod exact;
mod output;
#[cfg(test)]
mod tests;
mod timed;

use std::collections::HashMap;

use crate::{
    puzzles::Registry,
    record::{Row, RunKey, Sample},
};

/// How much more is not yet a regression, each as a share.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tolerances {
    pub nodes: f64,
    pub time: f64,
    pub memory: f64,
}

/// In the order in which they are shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Regression,
    /// Only a time or memory limit changed the row, which a busy machine can do.
    LimitOnly,
    Improvement,
    New,
    Advice,
}

#[derive(Debug)]
struct Finding {
    kind: Kind,
    domain: String,
    solver: String,
    /// The instance, or which runs of the solver.
    subject: String,
    message: String,
}

impl Finding {
    fn about(key: &RunKey, kind: Kind, message: String) -> Self {
        Self {
            kind,
            domain: key.domain.clone(),
            solver: key.solver(),
            subject: key.posed(),
            message,
        }
    }
}

pub(crate) struct Verdict {
    compared: usize,
    /// Each domain and solver that has a run on either side.
    solvers: std::collections::BTreeSet<(String, String)>,
    findings: Vec<Finding>,
}

impl Verdict {
    /// Judges two sets of rows exactly.
    pub fn of(registry: &Registry, base: &[Row], new: &[Row], tolerances: Tolerances) -> Self {
        let mut unmatched: HashMap<&RunKey, &Row> = new.iter().map(|row| (&row.key, row)).collect();
        let (mut findings, mut compared) = (Vec::new(), 0);
        for before in base {
            let Some(after) = unmatched.remove(&before.key) else {
                let message = format!("the run has gone missing; it was {}", before.result.status);
                findings.push(Finding::about(&before.key, Kind::Regression, message));
                continue;
            };
            let metrics =
                registry.domain(&before.key.domain).map_or(&[][..], |domain| domain.info().metrics);
            let changes = exact::changes(before, after, metrics, tolerances.nodes);
            findings.extend(
                changes
                    .into_iter()
                    .map(|(kind, message)| Finding::about(&before.key, kind, message)),
            );
            compared += 1;
        }
        for Row { key, result, .. } in new.iter().filter(|row| unmatched.contains_key(&row.key)) {
            let kind = if result.status.is_fault() { Kind::Regression } else { Kind::New };
            findings.push(Finding::about(
                key,
                kind,
                format!("a new run: {}", exact::describe(result)),
            ));
        }
        let solvers =
            base.iter().chain(new).map(|row| (row.key.domain.clone(), row.key.solver())).collect();
        Self { compared, solvers, findings }
    }

    /// Adds how the times of two separate batches differ, which never fails the gate.
    pub fn with_advice(mut self, base: &[Row], new: &[Row]) -> Self {
        self.findings.extend(timed::advice(base, new));
        self
    }

    /// Adds the verdict on time and memory, from builds that were run in turn.
    pub fn with_samples(mut self, samples: &[Sample], tolerances: Tolerances) -> Self {
        self.findings.extend(timed::judge(samples, tolerances));
        self
    }

    pub fn passes(&self) -> bool {
        self.of_kind(Kind::Regression).next().is_none()
    }

    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Finding> + Clone {
        self.findings.iter().filter(move |finding| finding.kind == kind)
    }
}
