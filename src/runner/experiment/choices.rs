//! The limits and selections that the command line gives.

use std::path::PathBuf;

use crate::search::Limits;

/// What the command line changes about an experiment.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Choices {
    pub limits: Limits,
    /// A factor on the experiment's own time limits.
    pub time_scale: Option<f64>,
    pub domains: Vec<String>,
    pub corpora: Vec<PathBuf>,
    pub algorithms: Vec<String>,
    pub heuristics: Vec<String>,
}

impl Choices {
    /// Whether it changes which runs there are, and not just their limits.
    pub fn selects(&self) -> bool {
        *self != Self { limits: self.limits, time_scale: self.time_scale, ..Self::default() }
    }
}
