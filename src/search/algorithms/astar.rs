//! A*: the lowest sum of moves made and estimate first. Shortest answers if the heuristic is
//! admissible; it need not be consistent.

use super::best_first::{Weights, best_first};
use crate::search::{
    Algorithm, AlgorithmInfo, Budget, Guarantee, Outcome, Problem, Search, Stop, Ties,
};

crate::settings! {
    pub(super) struct AStar {
        /// among equally good states, take the oldest (fifo), the newest (lifo) or the lowest estimate
        ties: Ties = Ties::Fifo;
    }
}

impl Algorithm for AStar {
    const INFO: AlgorithmInfo = AlgorithmInfo::new("astar", "A*")
        .on_one_thread()
        .informed()
        .with_guarantee(Guarantee::ShortestIfAdmissible)
        .with_settings::<Self>();

    fn search<P: Problem>(
        search: &Search<'_, P>,
        budget: &mut Budget,
    ) -> Result<Outcome<P::State>, Stop> {
        best_first(
            search,
            Weights { depth: 1, estimate: 1 },
            search.settings::<Self>().ties,
            budget,
        )
    }
}
