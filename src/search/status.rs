//! The statuses with which a run can end.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::Stop;
use crate::input::unknown_name;

/// How a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// An answer that passed the check.
    Solved,
    /// Proved to have no answer.
    Unsolvable,
    /// The algorithm gave up without a proof.
    Incomplete,
    /// Stopped by the node limit.
    NodeLimit,
    /// Stopped by the time limit.
    TimeLimit,
    /// Stopped by the memory limit.
    MemoryLimit,
    /// An answer that failed the check.
    Invalid,
    /// The solver died.
    Crashed,
    /// The instance could not be read.
    BadInput,
}

impl Status {
    pub(crate) const ALL: [Self; 9] = [
        Self::Solved,
        Self::Unsolvable,
        Self::Incomplete,
        Self::NodeLimit,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::Invalid,
        Self::Crashed,
        Self::BadInput,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Unsolvable => "unsolvable",
            Self::Incomplete => "incomplete",
            Self::NodeLimit => "node-limit",
            Self::TimeLimit => "time-limit",
            Self::MemoryLimit => "memory-limit",
            Self::Invalid => "invalid",
            Self::Crashed => "crashed",
            Self::BadInput => "bad-input",
        }
    }

    /// The `detail` of an answer that this limit kept from being improved.
    pub(crate) fn note_on_answer(self) -> String {
        format!("the best answer before the {}", self.name().replace('-', " "))
    }

    /// Whether the run settled the instance, with an answer or with a proof that there is none.
    pub fn is_settled(self) -> bool {
        matches!(self, Self::Solved | Self::Unsolvable)
    }

    /// Whether the solver itself is at fault.
    pub(crate) fn is_fault(self) -> bool {
        matches!(self, Self::Invalid | Self::Crashed)
    }
}

impl From<Stop> for Status {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Nodes => Self::NodeLimit,
            Stop::Time => Self::TimeLimit,
            Stop::Memory => Self::MemoryLimit,
            Stop::Failed => Self::Crashed,
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for Status {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        (Self::ALL.into_iter().find(|status| status.name().eq_ignore_ascii_case(text)))
            .ok_or_else(|| unknown_name("status", text, Self::ALL.map(Self::name)))
    }
}
