//! Joins a level, an algorithm and a heuristic. This is the one dispatch of a run.

use super::{
    analysis::why_unsolvable,
    component::{AnySize, Make, SokobondHeuristic},
    level::Level,
    packed::{Packed, with_packed},
};
use crate::{
    catalog::Settings,
    puzzles::{Attempt, Solver, Task},
    search::{Algorithm, Budget, Heuristic, Search, Status},
};

crate::settings! {
    pub(super) struct Pruning {
        /// leave out states that are shown to be lost
        prune: bool = false;
    }
}

/// The fastest solver that proves its answer shortest.
pub(crate) fn proving_shortest() -> Solver {
    pruning(Solver::new("batch-astar", Some("assembly")))
}

/// The solver that is best at finding some answer.
pub(crate) fn finding_any() -> Solver {
    pruning(Solver::new("niche-search", Some("assembly")))
}

fn pruning(mut solver: Solver) -> Solver {
    solver.params.insert("prune", true.to_string());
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
    if Pruning::from_params(&task.solver.params).prune {
        packed.prune_dead_ends();
    }
    let heuristic = match heuristic.build(level, &packed, &task.solver, budget) {
        Ok(built) => built,
        Err(stop) => return Attempt::ended(stop.into()),
    };
    let source = || -> Box<dyn Heuristic<_>> { (heuristic.source)() };
    let mut search = Search::new(&packed, &source, &task.solver.params);
    (search.threads, search.seed) = (task.threads, task.seed);
    let optimal = A::INFO.proves_shortest(heuristic.is_admissible);
    let attempt =
        Attempt::from_search(A::search(&search, budget), optimal, |path| packed.spell(path));
    explained(attempt, level, &packed)
}

/// With the reason, if there is no answer.
pub(super) fn explained<const W: usize, const N: usize>(
    attempt: Attempt,
    level: &Level,
    packed: &Packed<W, N>,
) -> Attempt {
    let why = || why_unsolvable(level, &packed.grid, &packed.blueprints);
    Attempt { detail: (attempt.status == Status::Unsolvable).then(why), ..attempt }
}
