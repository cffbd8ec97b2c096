//! How one run ended up on one quantity. There is no other case, so the totals add up.

use std::collections::BTreeMap;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Better,
    Same,
    Worse,
    NotJudged(Reason),
}

impl Outcome {
    pub fn worse_if(is_worse: bool) -> Self {
        if is_worse { Self::Worse } else { Self::Better }
    }

    pub fn is_judged(self) -> bool {
        !matches!(self, Self::NotJudged(_))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reason {
    ChangedInstance,
    Unreadable,
    StoppedOnBothSides,
    NearLimit,
    OtherLimit,
    OtherEnding,
    New,
    NotAsked,
    NoDirection,
    SeparateBatches,
    NotTimed,
    NotChosen,
    NotComparable,
    Threads,
    WatchesTheClock,
    FailedUnderValgrind,
    TooFewInstructions,
    Unsteady,
}

impl Reason {
    /// Follows a number of runs.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::ChangedInstance => "on an instance that changed",
            Self::Unreadable => "on an instance that cannot be read",
            Self::StoppedOnBothSides => "stopped by a time or memory limit on both sides",
            Self::NearLimit => "stopped by a time or memory limit on one side",
            Self::OtherLimit => "stopped by another node limit",
            Self::OtherEnding => "that did not end alike on both sides",
            Self::New => "on the new side only",
            Self::NotAsked => "left out by --only-timing",
            Self::NoDirection => "with a metric that [gate] does not name",
            Self::SeparateBatches => "measured in separate batches",
            Self::NotTimed => {
                "not timed (under a millisecond, unfinished, or of an outside solver in two builds)"
            }
            Self::NotChosen => "left out by --largest",
            Self::NotComparable => {
                "not counted (unfinished, changed, or of an outside solver in two builds)"
            }
            Self::Threads => "on several threads",
            Self::WatchesTheClock => "of a solver that may work until its time is up",
            Self::FailedUnderValgrind => "not repeated under Valgrind",
            Self::TooFewInstructions => "too small (under a million instructions a run)",
            Self::Unsteady => "with counts that vary too much to tell",
        }
    }
}

/// How many runs had each outcome.
#[derive(Debug, Default, Clone)]
pub(crate) struct Tally {
    pub better: usize,
    pub same: usize,
    pub worse: usize,
    pub reasons: BTreeMap<Reason, usize>,
}

impl Tally {
    pub fn add(&mut self, outcome: Outcome) {
        *match outcome {
            Outcome::Better => &mut self.better,
            Outcome::Same => &mut self.same,
            Outcome::Worse => &mut self.worse,
            Outcome::NotJudged(reason) => self.reasons.entry(reason).or_default(),
        } += 1;
    }

    pub fn judged(&self) -> usize {
        self.better + self.same + self.worse
    }

    pub fn not_judged(&self) -> usize {
        self.reasons.values().sum()
    }
}
