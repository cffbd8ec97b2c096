//! Weighted A*: as A*, with the estimate multiplied by `weight`. With an admissible heuristic, an
//! answer is at most `weight` times as long as the shortest.

use super::best_first::{TieBreaking, Weights, best_first};
use crate::search::{Algorithm, AlgorithmInfo, Budget, Outcome, Problem, Search, Stop};

crate::settings! {
    pub(super) struct WeightedAStar {
        /// the factor on the estimate, to two decimals
        weight: f64 = 2.0, within 1.0..=1000.0;
    }
}

impl Algorithm for WeightedAStar {
    const INFO: AlgorithmInfo = AlgorithmInfo::new("weighted-astar", "A* with a weighted estimate")
        .on_one_thread()
        .informed()
        .with_settings::<(Self, TieBreaking)>();

    fn search<P: Problem>(
        search: &Search<'_, P>,
        budget: &mut Budget,
    ) -> Result<Outcome<P::State>, Stop> {
        let Self { weight } = search.settings();
        // The weight as a fraction in lowest terms keeps the priorities whole and close together.
        let hundredths = (weight * 100.0).round() as u64;
        let divides_both = |d: &u64| 100_u64.is_multiple_of(*d) && hundredths.is_multiple_of(*d);
        let common = (1..=100).rev().find(divides_both).unwrap_or(1);
        best_first(search, Weights { depth: 100 / common, estimate: hundredths / common }, budget)
    }
}
