//! One solver's runs on one night, and a step in one of its figures.

use std::collections::BTreeMap;

use crate::{
    analysis::comparison::{PuzzleId, puzzle_id},
    record::{Digest, Row},
};

/// A puzzle with its content, so that an instance that was edited is another.
pub(super) type RunId<'a> = (PuzzleId<'a>, Option<&'a str>);

/// One solver's runs on one night.
pub(super) struct Night<'a> {
    /// Its place in the history.
    pub number: usize,
    pub runs: BTreeMap<RunId<'a>, &'a Row>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Step {
    pub night: usize,
    /// A column of `runs.csv`, or `solved`.
    pub quantity: &'static str,
    pub before: f64,
    pub after: f64,
    pub is_worse: bool,
}

pub(super) fn run_id(row: &Row) -> RunId<'_> {
    (
        puzzle_id(&row.key),
        row.instance_lf_hash.as_ref().or(row.instance_hash.as_ref()).map(Digest::as_str),
    )
}
