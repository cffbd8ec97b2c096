//! How a run ended: in a word, and in a sentence.

use serde::Serialize;

use crate::{
    catalog::Params,
    record::Row,
    search::{Limits, Status},
};

/// A longer list of settings would explain nothing.
const MOST_SETTINGS: usize = 5;

pub(super) const ANSWERED: (&str, &str) = (
    "answered",
    "It gave a complete answer, which need not be right: its score says how much of it is",
);
pub(super) const RATED: (&str, &str) = ("rated", "It measured the instance, and is no solver");

/// What a run that ends well has achieved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Solving,
    /// Any complete answer passes the check, and is then scored.
    Scoring,
    Rating,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Ending {
    status: &'static str,
    reason: String,
    is_solved: bool,
}

impl Ending {
    /// `settings` are the solver's, with their defaults.
    pub fn of(row: &Row, settings: &Params, purpose: Purpose) -> Self {
        let (status, meaning) = match (row.result.status, purpose) {
            (Status::Solved, Purpose::Scoring) => ANSWERED,
            (Status::Solved, Purpose::Rating) => RATED,
            (status, _) => (status.name(), meaning(status)),
        };
        Self {
            status,
            reason: meaning.to_owned() + &circumstances(row, settings),
            is_solved: row.is_solved(),
        }
    }
}

pub(super) fn meaning(status: Status) -> &'static str {
    match status {
        Status::Solved => "It gave an answer that passed the check",
        Status::Unsolvable => "It said that there is no answer",
        Status::Incomplete => {
            "It gave up, with neither a whole answer nor a proof that there is none"
        }
        Status::NodeLimit => "It was stopped at the node limit",
        Status::TimeLimit => "It was stopped at the time limit",
        Status::MemoryLimit => "It was stopped at the memory limit",
        Status::Invalid => "Its answer or claim failed the check",
        Status::Crashed => "The solver died",
        Status::BadInput => "The instance could not be read",
    }
}

fn circumstances(row: &Row, settings: &Params) -> String {
    let Row { limits, result, .. } = row;
    let none = Limits { clock: limits.clock, ..Limits::default() };
    let of = |limit: Limits| if limit == none { String::new() } else { format!(" of {limit}") };
    let are_few = (1..=MOST_SETTINGS).contains(&settings.iter().count());
    let circumstance = match result.status {
        Status::Solved if result.optimal == Some(true) && row.only_claims() => {
            ", and says that it is shortest".into()
        }
        Status::Solved if result.optimal == Some(true) => ", and proved it shortest".into(),
        Status::Unsolvable if row.is_solved() => ", which counts as solved".into(),
        Status::NodeLimit => of(Limits { nodes: limits.nodes, ..none }),
        Status::TimeLimit => of(Limits { time: limits.time, ..none }),
        Status::MemoryLimit => of(Limits { memory: limits.memory, ..none }),
        Status::Incomplete if result.detail.is_none() && are_few => {
            format!(": it found none as far as it looks with {settings}")
        }
        _ => String::new(),
    };
    let detail = result.detail.as_ref().map_or(".".into(), |detail| format!(": {detail}"));
    circumstance + &detail
}
