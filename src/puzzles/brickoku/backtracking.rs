//! Plain backtracking: fill the most constrained open place first.

use std::ops::ControlFlow;

use super::{model::Brick, partial::Partial, puzzle::Puzzle};
use crate::search::{AlgorithmInfo, Budget, Stop};

pub(super) const INFO: AlgorithmInfo = AlgorithmInfo::new(
    "backtracking",
    "depth-first, filling the most constrained open place first",
)
.on_one_thread();

/// Hands each model to `found`, once, until that breaks off.
pub(super) fn each_model(
    puzzle: &Puzzle,
    budget: &mut Budget,
    found: &mut dyn FnMut(&[Brick]) -> ControlFlow<()>,
) -> Result<(), Stop> {
    let mut partial = Partial::default();
    partial.restart(puzzle);
    // The untried placements of all levels, and where each level's begin.
    let (mut untried, mut levels) = (Vec::new(), Vec::new());
    loop {
        budget.note_stored(partial.len());
        let start = untried.len();
        levels.push(start);
        if !partial.is_finished(puzzle) {
            budget.expand()?;
            partial.most_constrained(puzzle, &mut untried);
            untried[start..].reverse();
            budget.count_generated(untried.len() - start);
        } else if found(&partial.bricks()).is_break() {
            return Ok(());
        }
        while levels.pop_if(|start| *start == untried.len()).is_some() {
            partial.remove();
        }
        let Some(next) = untried.pop() else { return Ok(()) };
        partial.place(puzzle, next);
    }
}
