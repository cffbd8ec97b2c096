//! Iterative deepening: passes of [`BoundedSearch`], each one move deeper. Shortest answers.

use super::{
    bounded::BoundedSearch,
    linear::{self, Memory},
};
use crate::search::{
    Algorithm, AlgorithmInfo, Budget, Estimate, Guarantee, Outcome, Problem, Search, Stop,
};

pub(super) struct IterativeDeepening;

impl Algorithm for IterativeDeepening {
    const INFO: AlgorithmInfo = AlgorithmInfo::new("ids", "iterative deepening search")
        .on_one_thread()
        .with_settings::<Memory>()
        .with_guarantee(Guarantee::Shortest);

    fn search<P: Problem>(
        search: &Search<'_, P>,
        budget: &mut Budget,
    ) -> Result<Outcome<P::State>, Stop> {
        if !search.settings::<Memory>().table {
            return linear::deepen(search.problem, &mut |_| Estimate(0), budget);
        }
        BoundedSearch::new(search.problem, |_| Estimate(0), budget)?.deepen(budget)
    }
}
