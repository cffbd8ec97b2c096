//! One difference that the gate found, and how much of one it lets pass.

use crate::record::RunKey;

/// How much more is not yet a regression, each as a share.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tolerances {
    pub nodes: f64,
    pub time: f64,
    pub memory: f64,
    pub instructions: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Regression,
    /// The two sides solved different puzzles under one name.
    ChangedInstance,
    /// Only a time or memory limit changed the row, which a busy machine can do.
    LimitOnly,
    /// None of a solver's instructions were judged.
    NotCounted,
    Improvement,
    New,
    Advice,
}

impl Kind {
    pub fn fails(self) -> bool {
        matches!(self, Self::Regression | Self::ChangedInstance)
    }
}

#[derive(Debug)]
pub(super) struct Finding {
    pub kind: Kind,
    pub domain: String,
    pub solver: String,
    /// The instance, or which runs of the solver.
    pub subject: String,
    pub message: String,
}

impl Finding {
    pub fn about(key: &RunKey, kind: Kind, message: String) -> Self {
        Self {
            kind,
            domain: key.domain.clone(),
            solver: key.solver(),
            subject: key.posed(),
            message,
        }
    }
}
