//! The key that names a run, and its result.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use super::{Chosen, Filing};
use crate::search::{Clock, Status};

/// What names a run. Resume, merge and compare join on it.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct RunKey {
    pub domain: String,
    pub corpus: String,
    pub instance: String,
    pub variant: Chosen,
    /// For an outside solver, its name.
    pub algorithm: String,
    pub heuristic: String,
    pub params: Chosen,
    pub seed: u64,
    pub repeat: u64,
}

impl RunKey {
    /// The algorithm with its heuristic and parameters, for people.
    pub fn solver(&self) -> String {
        let heuristic = if self.heuristic == "none" { "" } else { &self.heuristic };
        join_words([&self.algorithm, heuristic, &self.params])
    }

    /// The algorithm and the heuristic that tables and charts show the run under.
    pub fn filed_under<'a>(&'a self, filing: Option<&'a Filing>) -> [&'a str; 2] {
        filing.map_or([&self.algorithm, &self.heuristic], |it| [&it.algorithm, &it.heuristic])
    }

    /// The instance's file, if the instance is one line of it.
    pub fn file_of_line(&self) -> Option<&str> {
        let (file, line) = self.instance.rsplit_once(':')?;
        line.parse::<u64>().is_ok().then_some(file)
    }

    /// The instance as it was posed, for people.
    pub fn posed(&self) -> String {
        let nonzero =
            |name, value| if value == 0 { String::new() } else { format!("{name}={value}") };
        let name = format!("{}/{}", self.corpus, self.instance);
        join_words([
            &name,
            &self.variant,
            &nonzero("seed", self.seed),
            &nonzero("repeat", self.repeat),
        ])
    }
}

fn join_words<const N: usize>(words: [&str; N]) -> String {
    words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

impl fmt::Display for RunKey {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {} with {}", self.domain, self.posed(), self.solver())
    }
}

/// How a run went. What was not measured is `None`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct RunResult {
    pub status: Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<u64>,
    /// Whether the solver proved that no answer costs less.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub optimal: Option<bool>,
    /// Whether its proof rests on the word of a user's heuristic.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unconfirmed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expanded: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generated: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stored: Option<u64>,
    /// Wall-clock time of the solver itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    /// User and system time of the whole process and its children.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cpu_seconds: Option<f64>,
    /// How long it was ready to work, but other processes had the cores. Short runs have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waited_seconds: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub peak_bytes: Option<u64>,
    /// The part of the peak that solving added.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solver_bytes: Option<u64>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub metrics: BTreeMap<String, f64>,
    /// The points of the domain's curves, by name. Only the journal has them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub curves: BTreeMap<String, Vec<[f64; 2]>>,
    /// Why it has its status, where that needs saying.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// The start and the end of its standard error, after those of its output if it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
}

impl RunResult {
    pub fn new(status: Status) -> Self {
        Self {
            status,
            cost: None,
            optimal: None,
            unconfirmed: false,
            expanded: None,
            generated: None,
            stored: None,
            seconds: None,
            cpu_seconds: None,
            waited_seconds: None,
            peak_bytes: None,
            solver_bytes: None,
            metrics: BTreeMap::new(),
            curves: BTreeMap::new(),
            detail: None,
            answer: None,
            output: None,
        }
    }

    pub fn because(status: Status, detail: String) -> Self {
        Self { detail: Some(detail), ..Self::new(status) }
    }

    /// Its status, or for an answer that was only the best so far, the limit that ended the search.
    pub fn ending(&self) -> Status {
        let Some(detail) = self.detail.as_ref().filter(|_| self.status == Status::Solved) else {
            return self.status;
        };
        let limits = [Status::NodeLimit, Status::TimeLimit, Status::MemoryLimit];
        limits.into_iter().find(|limit| *detail == limit.note_on_answer()).unwrap_or(self.status)
    }

    pub fn time_by(&self, clock: Clock) -> Option<f64> {
        match clock {
            Clock::Wall => self.seconds,
            Clock::Cpu => self.cpu_seconds,
        }
    }

    /// Gives the run another status, and takes away what only a solved run has.
    pub fn overrule(&mut self, status: Status, detail: impl Into<String>) {
        (self.status, self.detail) = (status, Some(detail.into()));
        (self.cost, self.optimal) = (None, None);
    }

    /// Overrules a claim that `witness`, who knows of an answer costing at most `cost`, shows to be false.
    pub fn confront(&mut self, witness: &str, cost: Option<u64>) {
        if self.status == Status::Unsolvable {
            self.overrule(
                Status::Invalid,
                format!("it claimed that there is no answer, but {witness} has one"),
            );
        } else if let (Some(true), Some(claimed), Some(cost)) = (self.optimal, self.cost, cost)
            && cost < claimed
        {
            self.overrule(
                Status::Invalid,
                format!("it claimed that {claimed} is shortest, but {witness} has {cost}"),
            );
        }
    }
}
