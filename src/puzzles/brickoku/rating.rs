//! Tests whether a puzzle has exactly one model, and grades it by the default solver's effort.

use std::ops::ControlFlow;

use super::{
    job::Specialist,
    model::{Brick, spell_model},
    number::Number,
    puzzle::Puzzle,
    solvers::{self, Portfolio},
};
use crate::{
    domain::Attempt,
    search::{AlgorithmInfo, Budget, Deadline, Status, Stop},
};

/// A rating may expand this many nodes divided by the bricks, since a node's cost grows with them.
const RATING_WORK: u64 = 5_000_000;
/// The grade for up to so many expansions.
const GRADES: [(u64, &str); 3] = [(30, "easy"), (300, "medium"), (3000, "hard")];

fn rating_budget(bricks: usize, deadline: Deadline) -> Budget {
    deadline.budget(RATING_WORK / bricks as u64)
}

fn first_two_models(puzzle: &Puzzle, budget: &mut Budget) -> Result<Vec<Vec<Brick>>, Stop> {
    let mut models = Vec::new();
    solvers::each_model(puzzle, budget, &mut |bricks| {
        models.push(bricks.to_vec());
        if models.len() < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(models)
}

crate::settings! {
    pub(super) struct Uniqueness {}
}

impl Specialist for Uniqueness {
    const INFO: AlgorithmInfo = AlgorithmInfo::new(
        "uniqueness",
        "not ranked: finds out whether there is exactly one model",
    )
    .measurement();

    fn solve(self, puzzle: &Puzzle, _: u64, budget: &mut Budget) -> Result<Attempt, Stop> {
        let models = first_two_models(puzzle, budget)?;
        let Some(first) = models.first() else { return Ok(Attempt::ended(Status::Unsolvable)) };
        let mut attempt = Attempt::solved(spell_model(first), false);
        attempt.metrics.insert("one_model".into(), f64::from(models.len() == 1));
        Ok(attempt)
    }
}

pub(crate) fn is_proved_unique(numbers: &[Number], deadline: Deadline) -> bool {
    first_two_models(&Puzzle::new(numbers), &mut rating_budget(numbers.len(), deadline))
        .is_ok_and(|models| models.len() == 1)
}

/// The work of the default solver, with seed 0.
#[derive(Debug, serde::Serialize)]
pub(crate) struct Difficulty {
    pub grade: &'static str,
    pub expanded: u64,
    /// Whether the solver gave up, so that it needs more than that.
    pub lower_bound: bool,
}

pub(crate) fn difficulty(numbers: &[Number], deadline: Deadline) -> Difficulty {
    let (puzzle, mut budget) = (Puzzle::new(numbers), rating_budget(numbers.len(), deadline));
    let ended = Portfolio::default().solve(&puzzle, 0, &mut budget);
    let (expanded, lower_bound) = (budget.counters().expanded, ended.is_err());
    let grade = GRADES.iter().find(|&&(most, _)| expanded <= most && !lower_bound);
    Difficulty { grade: grade.map_or("fiendish", |&(_, name)| name), expanded, lower_bound }
}
