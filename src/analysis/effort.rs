//! The two measures of what a run spends: time and nodes.

use crate::{record::Row, search::Clock};

/// What a run spends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    Time,
    Nodes,
}

impl Effort {
    pub const BOTH: [Self; 2] = [Self::Time, Self::Nodes];

    pub fn name(self) -> &'static str {
        ["time", "nodes"][self as usize]
    }

    /// Added before a logarithm is taken: differences far below it do not count.
    pub fn shift(self) -> f64 {
        [0.001, 10.0][self as usize]
    }

    pub fn column(self, clock: Clock) -> &'static str {
        match (self, clock) {
            (Self::Time, Clock::Wall) => "seconds",
            (Self::Time, Clock::Cpu) => "cpu_seconds",
            (Self::Nodes, _) => "expanded",
        }
    }

    pub fn spent(self, row: &Row) -> Option<f64> {
        match self {
            Self::Time => row.time(),
            Self::Nodes => row.result.expanded.map(|nodes| nodes as f64),
        }
    }

    /// What it took to solve the puzzle, or to prove it unsolvable.
    pub fn to_solve(self, run: Option<&Row>) -> Option<f64> {
        self.spent(run.filter(|row| row.is_solved())?)
    }
}
