//! What was measured on an old and a new side that ran in turn.

use std::collections::HashMap;

use super::{Row, RunKey, Sample};

#[derive(Default)]
pub(crate) struct PairedRuns {
    /// Every run that both sides have, once.
    pub first: Vec<Sample>,
    /// The runs that only the old side has, and only the new.
    pub alone: [Vec<Row>; 2],
    /// The rounds of the runs that can be measured.
    pub samples: Vec<Sample>,
    /// One for each of `first`, if instructions were counted in place of time.
    pub counted: Option<Vec<Counted>>,
}

impl PairedRuns {
    /// The rounds of each stage. Every run has the first, and goes on while its verdict is unclear.
    pub fn stages(rounds: usize) -> [usize; 4] {
        [1, 1, 2, 4].map(|factor| factor * rounds)
    }
}

/// Machine instructions that were executed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Instructions(pub u64);

/// The instructions of a program's processes, and how many of them each function executed itself.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Profile {
    pub total: Instructions,
    pub functions: HashMap<String, u64>,
}

/// The instructions of a run on the old and the new side.
pub(crate) struct Counted {
    pub key: RunKey,
    pub counts: Result<[Count; 2], Uncounted>,
}

/// The instructions of a run on one side.
pub(crate) struct Count {
    /// Of all its processes from start to end, each time that it was counted.
    pub rounds: Vec<Instructions>,
    /// The same for an empty puzzle.
    pub start_up: Instructions,
    /// Of the first round.
    pub functions: HashMap<String, u64>,
    pub is_outside: bool,
}

/// Why a run has no count.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Uncounted {
    NotComparable,
    Threads,
    WatchesTheClock,
    NotChosen,
    Failed(String),
}
