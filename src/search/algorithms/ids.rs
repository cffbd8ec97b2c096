//! Iterative deepening: passes of [`BoundedSearch`], each one move deeper. Shortest answers.

use super::{
    bounded::{BoundedSearch, Guide},
    linear::{self, Memory},
};
use crate::search::{Algorithm, AlgorithmInfo, Budget, Guarantee, Outcome, Problem, Search, Stop};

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
            return linear::deepen(search.problem, Guide(None), budget);
        }
        BoundedSearch::new(search.problem, Guide(None), budget)?.deepen(budget)
    }
}
