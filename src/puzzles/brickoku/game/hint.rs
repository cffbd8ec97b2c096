//! The next step toward the model that is nearest to what has been built.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    domain::{Domain, Solver, Task},
    puzzles::brickoku::{
        enumerate::each_model,
        model::Brick,
        number::{Number, spell},
        read::read_model,
        solvers::BEST,
    },
    search::{Budget, Limits, Status},
};

const MOST_MODELS: usize = 200;
const NODES_FOR_MORE_MODELS: u64 = 100_000;

#[derive(Debug, PartialEq)]
pub(super) enum Hint {
    Place(Brick),
    Remove(Brick),
}

/// Some of the puzzle's models, or why there is none.
pub(super) fn models(
    domain: &dyn Domain,
    numbers: &[Number],
    budget: &mut Budget,
) -> Result<Vec<Vec<Brick>>, Status> {
    let puzzle = spell(numbers);
    let attempt = domain
        .run(&Task::new(puzzle.as_bytes(), Solver::new(BEST, None)), budget)
        .map_err(|_| Status::BadInput)?;
    let first =
        attempt.solution().and_then(|answer| read_model(answer).ok()).ok_or(attempt.status)?;
    let mut models = vec![first.bricks().collect()];
    let limits = Limits { nodes: Some(NODES_FOR_MORE_MODELS), ..Limits::default() };
    let _ = each_model(numbers, &mut Budget::new(limits), |bricks| {
        models.extend((models.len() < MOST_MODELS).then(|| bricks.to_vec()));
    });
    Ok(models)
}

pub(super) fn hint(models: &[Vec<Brick>], built: &BTreeSet<Brick>, cursor: Brick) -> Option<Hint> {
    let overlaid = models.iter().filter_map(|model| {
        let mut shifts = BTreeMap::new();
        for own in built.iter().chain(built.is_empty().then_some(&cursor)) {
            model
                .iter()
                .for_each(|at| *shifts.entry(own.moved(-at.x, -at.y, -at.z)).or_insert(0) += 1);
        }
        shifts
            .into_iter()
            .max_by_key(|&(_, shared)| shared)
            .map(|(shift, shared)| (shared, shift, model))
    });
    let (_, shift, model) = overlaid.max_by_key(|&(shared, ..)| shared)?;
    let goal: BTreeSet<Brick> =
        model.iter().map(|at| at.moved(shift.x, shift.y, shift.z)).collect();
    let joins = |at: &&Brick| at.joining().any(|other| built.contains(&other));
    let missing = goal.difference(built).find(|at| built.is_empty() || joins(at));
    built.difference(&goal).next().copied().map(Hint::Remove).or(missing.copied().map(Hint::Place))
}
