//! The common interface through which generic and Brickoku-specific algorithms are run.

use std::sync::Arc;

use super::{
    heuristics::Heuristic,
    model::{Brick, spell_model},
    puzzle::Puzzle,
    view::View,
};
use crate::{
    catalog::{AlgorithmInfo, Components, Settings},
    domain::{Attempt, Solver, Task},
    input::InputError,
    script::Script,
    search::{Budget, Estimate, Status, Stop},
};

pub(super) struct Job<'a> {
    pub puzzle: &'a Puzzle,
    pub task: &'a Task<'a>,
    pub heuristic: Chosen<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Chosen<'a> {
    Compiled(BuildHeuristic),
    Script(&'a Arc<Script>),
}

pub(super) type Solve = fn(&Job<'_>, &mut Budget) -> Result<Attempt, InputError>;

pub(super) type Rate = Box<dyn Fn(&View<'_>) -> Estimate + Sync>;
pub(super) type BuildHeuristic = fn(&Solver, &Puzzle, &mut Budget) -> Result<Rate, Stop>;

pub(super) fn build_heuristic<H: Heuristic>(
    solver: &Solver,
    puzzle: &Puzzle,
    budget: &mut Budget,
) -> Result<Rate, Stop> {
    Ok(Box::new(solver.heuristic_settings::<H>().build(puzzle, budget)?))
}

/// An algorithm that is made for Brickoku.
pub(super) trait Specialist: Settings {
    const INFO: AlgorithmInfo;

    fn solve(self, puzzle: &Puzzle, seed: u64, budget: &mut Budget) -> Result<Attempt, Stop>;
}

pub(super) fn add_specialist<S: Specialist>(algorithms: &mut Components<AlgorithmInfo, Solve>) {
    algorithms.add(S::INFO.with_settings::<S>().on_one_thread(), |job, budget| {
        let settings = S::from_params(&job.task.solver.params);
        let ended = settings.solve(job.puzzle, job.task.seed, budget);
        Ok(ended.unwrap_or_else(|stop| Attempt::ended(stop.into())))
    });
}

/// The attempt of a search that has either found a model or proved that there is none.
pub(super) fn settled(model: Option<Vec<Brick>>) -> Attempt {
    match model {
        Some(bricks) => Attempt::solved(spell_model(&bricks), false),
        None => Attempt::ended(Status::Unsolvable),
    }
}
