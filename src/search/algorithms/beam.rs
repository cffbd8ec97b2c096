//! Beam search: breadth-first, but each layer keeps only its `width` states of lowest estimate,
//! the earlier generated among equals. A state that was kept once is never kept again, and the goal
//! is tested when a state is generated. It is incomplete if it dropped any state.

use rustc_hash::FxHashSet;

use crate::search::{
    Algorithm, AlgorithmInfo, Budget, Entry, Evaluator, Outcome, Problem, ROOT, Search, SearchTree,
    Stop, rank_of,
};

crate::settings! {
    pub(super) struct Beam {
        /// the states kept in each layer
        width: usize = 1000, within 1..=100_000_000;
    }
}

impl Algorithm for Beam {
    const INFO: AlgorithmInfo = AlgorithmInfo::new("beam", "beam search")
        .on_one_thread()
        .informed()
        .with_settings::<Self>();

    fn search<P: Problem>(
        search: &Search<'_, P>,
        budget: &mut Budget,
    ) -> Result<Outcome<P::State>, Stop> {
        let (problem, mut evaluator) = (search.problem, Evaluator::new(search, budget));
        let Self { width } = search.settings();
        let mut tree = SearchTree::new(&problem.initial(), (), budget)?;
        if problem.is_goal(tree.state(ROOT)) {
            return Ok(Outcome::Solved(tree.path_to(ROOT)));
        }
        let (mut layer, mut children, mut candidates) = (vec![ROOT], Vec::new(), Vec::new());
        let (mut offered, mut kept, mut dropped) = (FxHashSet::default(), 1, false);
        while !layer.is_empty() {
            offered.clear();
            for parent in layer.drain(..) {
                tree.expand(problem, parent, &mut children, budget)?;
                for child in &children {
                    if problem.is_goal(child) {
                        return Ok(Outcome::Solved(tree.path_through(parent, child)));
                    }
                    if !tree.contains(child) && offered.insert(*child) {
                        candidates.push((0, parent, *child));
                    }
                }
                budget.note_stored(kept + candidates.len());
            }
            evaluator.prepare(candidates.iter().map(|&(.., state)| state));
            candidates.retain_mut(|(rank, _, state)| {
                evaluator.value(state).map(|value| *rank = rank_of(value)).is_some()
            });
            dropped |= candidates.len() > width;
            candidates.sort_by_key(|&(rank, ..)| rank);
            for (_, parent, state) in candidates.drain(..).take(width) {
                if let Entry::New(id) = tree.insert(&state, parent, (), budget)? {
                    layer.push(id);
                }
            }
            kept += layer.len();
        }
        Ok(if dropped { Outcome::Incomplete } else { Outcome::Unsolvable })
    }
}
