//! Greedy best-first search: the lowest estimate first, and each state once.

use super::best_first::{Weights, best_first};
use crate::search::{Algorithm, AlgorithmInfo, Budget, Outcome, Problem, Search, Stop, Ties};

crate::settings! {
    pub(super) struct Greedy {
        /// among equally good states, take the oldest (fifo), the newest (lifo) or the lowest estimate
        ties: Ties = Ties::Fifo;
    }
}

impl Algorithm for Greedy {
    const INFO: AlgorithmInfo = AlgorithmInfo::new("greedy", "greedy best-first search")
        .on_one_thread()
        .informed()
        .with_settings::<Self>();

    fn search<P: Problem>(
        search: &Search<'_, P>,
        budget: &mut Budget,
    ) -> Result<Outcome<P::State>, Stop> {
        best_first(
            search,
            Weights { depth: 0, estimate: 1 },
            search.settings::<Self>().ties,
            budget,
        )
    }
}
