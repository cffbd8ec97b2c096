//! Iterative deepening: passes of [`BoundedSearch`], each one move deeper. Shortest answers.

use super::bounded::BoundedSearch;
use crate::search::{
    Algorithm, AlgorithmInfo, Budget, Estimate, Guarantee, Outcome, Problem, Search, Stop,
};

pub(super) struct IterativeDeepening;

impl Algorithm for IterativeDeepening {
    const INFO: AlgorithmInfo = AlgorithmInfo::new("ids", "iterative deepening search")
        .on_one_thread()
        .with_guarantee(Guarantee::Shortest);

    fn search<P: Problem>(
        search: &Search<'_, P>,
        budget: &mut Budget,
    ) -> Result<Outcome<P::State>, Stop> {
        BoundedSearch::new(search.problem, |_| Estimate(0), budget)?.deepen(budget)
    }
}
