//! Joins a level, an algorithm and a heuristic. This is the one dispatch of a run.

use std::marker::PhantomData;

use super::{
    SokobondHeuristic,
    level::Level,
    packed::{Packed, WithPacked, with_packed},
};
use crate::{
    puzzles::{Attempt, Solver, Task},
    search::{Algorithm, Budget, ParamSpec, Search},
};

pub(crate) const PRUNE: ParamSpec =
    ParamSpec::switch("prune", false, "leave out states that are shown to be lost");

/// The fastest solver that proves its answer shortest.
pub(crate) fn proving_shortest() -> Solver {
    pruning(Solver::new("batch-astar", Some("assembly")))
}

/// The solver that is best at finding some answer.
pub(crate) fn finding_any() -> Solver {
    pruning(Solver::new("niche-search", Some("assembly")))
}

fn pruning(mut solver: Solver) -> Solver {
    solver.params.set(&PRUNE, "true").expect("a switch can be true");
    solver
}

pub(super) type Solve = fn(&Level, &SokobondHeuristic, &Task<'_>, &mut Budget) -> Attempt;

pub(super) fn solve<A: Algorithm>(
    level: &Level,
    heuristic: &SokobondHeuristic,
    task: &Task<'_>,
    budget: &mut Budget,
) -> Attempt {
    with_packed(level, Job::<A> { level, heuristic, task, budget, algorithm: PhantomData })
}

struct Job<'a, A> {
    level: &'a Level,
    heuristic: &'a SokobondHeuristic,
    task: &'a Task<'a>,
    budget: &'a mut Budget,
    algorithm: PhantomData<A>,
}

impl<A: Algorithm> WithPacked for Job<'_, A> {
    type Output = Attempt;

    fn run<const W: usize, const N: usize>(self, mut packed: Packed<W, N>) -> Attempt {
        let Self { level, heuristic, task, budget, .. } = self;
        if task.solver.params.get(&PRUNE) {
            packed.prune_dead_ends();
        }
        let source = || heuristic.build(level, &packed);
        let mut search = Search::new(&packed, &source, &task.solver.params);
        (search.threads, search.seed) = (task.threads, task.seed);
        let optimal = A::INFO.proves_shortest((heuristic.admissible)(level.mechanics()));
        Attempt::from_search(A::search(&search, budget), optimal, |path| packed.spell(path))
    }
}
