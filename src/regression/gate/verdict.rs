//! What a comparison found: the totals, each change, and each solver's ratios.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    record::RunKey,
    regression::{
        outcome::{Outcome, Reason, Tally},
        ratio::Ratio,
    },
};

/// The sections of a verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Regression,
    ChangedInstance,
    LimitOnly,
    NotCounted,
    Improvement,
    New,
    Advice,
}

impl Kind {
    pub fn of(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Worse => Self::Regression,
            Outcome::Better => Self::Improvement,
            Outcome::NotJudged(Reason::ChangedInstance) => Self::ChangedInstance,
            Outcome::NotJudged(Reason::NearLimit) => Self::LimitOnly,
            Outcome::NotJudged(Reason::New) => Self::New,
            _ => Self::Advice,
        }
    }

    pub fn fails(self) -> bool {
        matches!(self, Self::Regression | Self::ChangedInstance)
    }
}

#[derive(Debug)]
pub(crate) struct Finding {
    pub kind: Kind,
    pub domain: String,
    pub solver: String,
    /// The instance, or which runs of the solver.
    pub subject: String,
    pub message: String,
}

/// A quantity's sum over a solver's judged runs, new over old.
pub(crate) struct SolverRatio {
    pub domain: String,
    pub solver: String,
    pub quantity: String,
    pub ratio: Ratio,
    pub runs: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Conclusion {
    Passed,
    Failed,
    /// There was nothing that could have failed.
    Empty,
}

#[derive(Default)]
pub(crate) struct Verdict {
    /// The runs that both sides have.
    pub compared: usize,
    /// The quantity by which a run counts as judged: its status, or the measure that was asked for.
    pub main: &'static str,
    pub quantities: BTreeMap<String, Tally>,
    /// Each domain and solver that has a run on either side.
    pub solvers: BTreeSet<(String, String)>,
    pub ratios: Vec<SolverRatio>,
    pub findings: Vec<Finding>,
    /// Sentences about the comparison as a whole.
    pub remarks: Vec<String>,
}

impl Verdict {
    pub(super) fn count(&mut self, quantity: &str, outcome: Outcome) {
        self.quantities.entry(quantity.into()).or_default().add(outcome);
    }

    /// A finding about the solver of `key`, and its run unless there is another `subject`.
    pub(super) fn note(
        &mut self,
        key: &RunKey,
        kind: Kind,
        subject: Option<String>,
        message: String,
    ) {
        let subject = subject.unwrap_or_else(|| key.posed());
        self.findings.push(Finding {
            kind,
            domain: key.domain.clone(),
            solver: key.solver(),
            subject,
            message,
        });
    }

    pub(super) fn add_ratio(&mut self, key: &RunKey, quantity: &str, ratio: Ratio, runs: usize) {
        let (domain, solver, quantity) = (key.domain.clone(), key.solver(), quantity.into());
        self.ratios.push(SolverRatio { domain, solver, quantity, ratio, runs });
    }

    pub fn runs(&self) -> Tally {
        self.quantities.get(self.main).cloned().unwrap_or_default()
    }

    pub fn conclusion(&self) -> Conclusion {
        if self.compared > 0 && self.findings.iter().any(|finding| finding.kind.fails()) {
            Conclusion::Failed
        } else if self.compared > 0 && self.runs().judged() > 0 {
            Conclusion::Passed
        } else {
            Conclusion::Empty
        }
    }
}
