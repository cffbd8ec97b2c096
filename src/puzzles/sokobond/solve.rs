//! Runs a search algorithm with a heuristic on a level, packed into its smallest bitboards.

use super::{
    analysis::why_unsolvable,
    component::{AnySize, Make, SokobondHeuristic},
    level::Level,
    packed::{Packed, with_packed},
};
use crate::{
    catalog::Settings,
    domain::{Attempt, Better, Curve, CurveKind, Metric, Solver, Task},
    search::{Algorithm, Budget, Heuristic, Outcome, Search, Status},
};

crate::settings! {
    pub(super) struct Pruning {
        /// dead-end pruning: drop the states that provably cannot be won
        prune: bool = false;
        /// symmetry reduction: search only one of a state's mirror images
        mirrors: bool = false;
    }
}

pub(super) const LOWER_BOUND: Metric =
    Metric::new("lower_bound", "moves that any answer needs", Better::Neither);
pub(super) const LENGTHS: Curve = Curve {
    name: "length-by-nodes",
    x: "states expanded",
    y: "length over the shortest known",
    kind: CurveKind::BestCost,
};

/// The fastest solver that proves its answer shortest.
pub(crate) fn proving_shortest() -> Solver {
    let mut solver = with_assembly("batch-astar", &["prune", "mirrors"]);
    solver.params.insert("leaps", "auto".into());
    solver
}

/// The solver that is best at finding a short answer. With one, it stops after about a second.
pub(crate) fn finding_short() -> Solver {
    let mut solver = with_assembly("anytime", &["prune"]);
    solver.params.insert("leaps", "auto".into());
    solver.params.insert("enough", "1000000".into());
    solver
}

/// The solver that is quickest to tell whether there is an answer.
pub(crate) fn finding_any() -> Solver {
    with_assembly("niche-search", &["prune"])
}

pub(super) fn with_assembly(algorithm: &str, switched_on: &[&'static str]) -> Solver {
    let mut solver = Solver::new(algorithm, Some("assembly"));
    for name in switched_on {
        solver.params.insert(name, true.to_string());
    }
    solver
}

pub(super) type Solve = fn(&Level, &SokobondHeuristic, &Task<'_>, &mut Budget) -> Attempt;

pub(super) fn solve<A: Algorithm>(
    level: &Level,
    heuristic: &SokobondHeuristic,
    task: &Task<'_>,
    budget: &mut Budget,
) -> Attempt {
    with_packed!(level, |packed| search::<A, _, _>(level, packed, heuristic, task, budget))
}

fn search<A: Algorithm, const W: usize, const N: usize>(
    level: &Level,
    mut packed: Packed<W, N>,
    heuristic: &SokobondHeuristic,
    task: &Task<'_>,
    budget: &mut Budget,
) -> Attempt
where
    dyn AnySize: Make<W, N>,
{
    let Pruning { prune, mirrors } = Pruning::from_params(&task.solver.params);
    if prune {
        packed.prune_dead_ends();
    }
    if mirrors {
        packed.merge_mirror_images(level);
    }
    loop {
        let built = match heuristic.build(level, &packed, &task.solver, budget) {
            Ok(built) => built,
            Err(stop) => return Attempt::ended(stop.into()),
        };
        let source = || -> Box<dyn Heuristic<_>> { (built.source)() };
        let mut search = Search::new(&packed, &source, &task.solver.params);
        (search.threads, search.seed) = (task.threads, task.seed);
        let result = A::search(&search, budget);
        let moves = match &result {
            Ok(Outcome::Solved(path) | Outcome::Unproved(path, _)) => packed.moves_along(path),
            _ => Some(String::new()),
        };
        // Merging mirror images takes no move away, so a playable path is as short as promised.
        if let Some(moves) = moves {
            let optimal = A::INFO.proves_shortest(built.is_admissible);
            let mut attempt = Attempt::from_search(result, optimal, |_| moves);
            let is_claimed = !heuristic.is_built_in && !A::INFO.proves_shortest(false);
            if optimal && !is_claimed && !attempt.optimal && attempt.status != Status::Unsolvable {
                attempt.metrics.insert(LOWER_BOUND.name().into(), budget.lower_bound() as f64);
            }
            if !budget.answers().is_empty() {
                attempt.curves.insert(LENGTHS.name.into(), budget.answers().into());
            }
            let unconfirmed = attempt.optimal && is_claimed;
            return explained(Attempt { unconfirmed, ..attempt }, level, &packed);
        }
        assert!(packed.has_mirror_images(), "{} gave a path that no moves follow", A::INFO.name());
        drop(built);
        packed.part_mirror_images();
    }
}

/// Adds the reason to an attempt that found the level unsolvable.
pub(super) fn explained<const W: usize, const N: usize>(
    attempt: Attempt,
    level: &Level,
    packed: &Packed<W, N>,
) -> Attempt {
    let why = || why_unsolvable(level, &packed.grid, &packed.start, &packed.goal_shapes);
    Attempt {
        detail: (attempt.status == Status::Unsolvable).then(why).or(attempt.detail),
        ..attempt
    }
}
