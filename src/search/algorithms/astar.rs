//! A*: the lowest sum of moves made and estimate first. Shortest answers if the heuristic is
//! admissible; it need not be consistent.

use super::best_first::{TieBreaking, Weights, best_first};
use crate::search::{Algorithm, AlgorithmInfo, Budget, Guarantee, Outcome, Problem, Search, Stop};

pub(super) struct AStar;

impl Algorithm for AStar {
    const INFO: AlgorithmInfo = AlgorithmInfo::new("astar", "A*")
        .on_one_thread()
        .informed()
        .with_guarantee(Guarantee::ShortestIfAdmissible)
        .with_settings::<TieBreaking>();

    fn search<P: Problem>(
        search: &Search<'_, P>,
        budget: &mut Budget,
    ) -> Result<Outcome<P::State>, Stop> {
        best_first(search, Weights { depth: 1, estimate: 1 }, budget)
    }
}
