//! Plain backtracking: fill the most constrained open place first.

use super::{
    job::{Specialist, settled},
    model::Brick,
    partial::Partial,
    puzzle::Puzzle,
};
use crate::{
    domain::Attempt,
    search::{AlgorithmInfo, Budget, Stop},
};

crate::settings! {
    pub(super) struct Backtracking {}
}

impl Specialist for Backtracking {
    const INFO: AlgorithmInfo = AlgorithmInfo::new(
        "backtracking",
        "depth-first, filling the most constrained open place first",
    );

    fn solve(self, puzzle: &Puzzle, _: u64, budget: &mut Budget) -> Result<Attempt, Stop> {
        first_model(puzzle, budget).map(settled)
    }
}

fn first_model(puzzle: &Puzzle, budget: &mut Budget) -> Result<Option<Vec<Brick>>, Stop> {
    let mut partial = Partial::default();
    partial.restart(puzzle);
    // The untried placements of all levels, and where each level's begin.
    let (mut untried, mut levels) = (Vec::new(), Vec::new());
    loop {
        budget.note_stored(partial.len());
        let start = untried.len();
        levels.push(start);
        if partial.is_finished(puzzle) {
            return Ok(Some(partial.bricks()));
        }
        budget.expand()?;
        partial.most_constrained(puzzle, &mut untried);
        untried[start..].reverse();
        budget.count_generated(untried.len() - start);
        while levels.pop_if(|start| *start == untried.len()).is_some() {
            partial.remove();
        }
        let Some(next) = untried.pop() else { return Ok(None) };
        partial.place(puzzle, next);
    }
}
