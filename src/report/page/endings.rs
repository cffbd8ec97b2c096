//! Why a run ended, in a sentence.

use crate::{
    catalog::Params,
    record::Row,
    search::{Limits, Status},
};

/// A longer list of settings would explain nothing.
const MOST_SETTINGS: usize = 5;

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

/// `settings` are the solver's, with their defaults.
pub(super) fn why_it_ended(row: &Row, settings: &Params) -> String {
    let Row { limits, result, .. } = row;
    let none = Limits { clock: limits.clock, ..Limits::default() };
    let of = |limit: Limits| if limit == none { String::new() } else { format!(" of {limit}") };
    let are_few = (1..=MOST_SETTINGS).contains(&settings.iter().count());
    let circumstance = match result.status {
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
    [meaning(result.status), &circumstance, &detail].concat()
}
