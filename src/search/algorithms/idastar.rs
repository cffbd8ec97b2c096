//! IDA*: passes of [`BoundedSearch`] under a rising bound on moves made plus estimate. Shortest
//! answers if the heuristic is admissible.

use super::{
    bounded::{BoundedSearch, Guide},
    linear::{self, Memory},
};
use crate::search::{
    Algorithm, AlgorithmInfo, Budget, Evaluator, Guarantee, Outcome, Problem, Search, Stop,
};

pub(super) struct IdaStar;

impl Algorithm for IdaStar {
    const INFO: AlgorithmInfo = AlgorithmInfo::new("idastar", "iterative deepening A*")
        .on_one_thread()
        .with_settings::<Memory>()
        .informed()
        .with_guarantee(Guarantee::ShortestIfAdmissible);

    fn search<P: Problem>(
        search: &Search<'_, P>,
        budget: &mut Budget,
    ) -> Result<Outcome<P::State>, Stop> {
        let guide = Guide(Some(Evaluator::new(search, budget)));
        if !search.settings::<Memory>().table {
            return linear::deepen(search.problem, guide, budget);
        }
        BoundedSearch::new(search.problem, guide, budget)?.deepen(budget)
    }
}
