//! Greedy best-first search: the lowest estimate first, and each state once.

use super::best_first::{TieBreaking, Weights, best_first};
use crate::search::{Algorithm, AlgorithmInfo, Budget, Outcome, Problem, Search, Stop};

pub(super) struct Greedy;

impl Algorithm for Greedy {
    const INFO: AlgorithmInfo = AlgorithmInfo::new("greedy", "greedy best-first search")
        .on_one_thread()
        .informed()
        .with_settings::<TieBreaking>();

    fn search<P: Problem>(
        search: &Search<'_, P>,
        budget: &mut Budget,
    ) -> Result<Outcome<P::State>, Stop> {
        best_first(search, Weights { depth: 0, estimate: 1 }, budget)
    }
}
