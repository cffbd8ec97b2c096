//! One puzzle from a text that might be a corpus of several.

use super::{
    job::Specialist,
    number::Number,
    puzzle::{Puzzle, imbalance},
    read::{Given, read_given, read_puzzle, split_corpus},
    solvers::Lookahead,
};
use crate::{
    input::{InputError, Table, decode, lines},
    search::{Budget, Limits, Status},
};

/// Shared by all lines. Numbers that only happen to balance are refuted in far fewer.
const NODES_TO_REFUTE: u64 = 1000;

/// As [`read_given`], but several puzzles are not run together. One may be wrapped over lines.
pub(crate) fn read_single(text: &str) -> Result<Given, InputError> {
    let parts = || -> Result<Vec<(usize, String)>, InputError> {
        let instances = split_corpus(text.as_bytes())?.into_iter();
        instances.map(|part| Ok((part.line.unwrap_or(1), decode(&part.source)?))).collect()
    };
    let several = |count: usize, line: usize| {
        let shown = lines(text).nth(line - 1).map_or("", |line| line.text);
        InputError::new(format!(
            "these are {count} puzzles, one a line. Give one at a time, or solve all with `run \
             --corpus`; if they are one puzzle, put it on one line"
        ))
        .at(line, 1, shown)
    };
    if Table::find(text, "numbers").is_ok_and(|table| table.is_some_and(|it| it.header().len() > 1))
    {
        return match &parts()?[..] {
            [] => Err(InputError::new("there are no numbers")),
            [(line, only)] => read_given(only).map_err(|error| error.on_line(Some(*line))),
            all => Err(several(all.len(), all[1].0)),
        };
    }
    let given = read_given(text)?;
    let (Given::Numbers(whole), Ok(parts)) = (&given, parts()) else { return Ok(given) };
    let puzzles: Result<Vec<_>, _> = parts.iter().map(|(_, line)| read_puzzle(line)).collect();
    match puzzles {
        Ok(puzzles) if puzzles.len() > 1 && stand_alone(&puzzles, whole) => {
            Err(several(parts.len(), parts[1].0))
        }
        _ => Ok(given),
    }
}

/// Whether the lines make more sense each alone than as the `whole`.
fn stand_alone(lines: &[Vec<Number>], whole: &[Number]) -> bool {
    let is_balanced = |numbers: &Vec<Number>| imbalance(numbers).is_none();
    let needed = match imbalance(whole) {
        Some(_) => 1,
        None if lines.iter().all(is_balanced) => 2,
        None => return false,
    };
    let mut budget = Budget::new(Limits { nodes: Some(NODES_TO_REFUTE), ..Limits::default() });
    let may_have_model = |numbers: &&Vec<Number>| {
        let ended = Lookahead::default().solve(&Puzzle::new(numbers), 0, &mut budget);
        !ended.is_ok_and(|attempt| attempt.status == Status::Unsolvable)
    };
    lines.iter().filter(|line| is_balanced(line)).filter(may_have_model).nth(needed - 1).is_some()
}

/// The sorted numbers of [`read_single`].
pub(crate) fn read_single_puzzle(text: &str) -> Result<Vec<Number>, InputError> {
    read_single(text).map(Given::numbers)
}
