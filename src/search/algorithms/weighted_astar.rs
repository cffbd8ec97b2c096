//! Weighted A*: as A*, with the estimate multiplied by `weight`. With an admissible heuristic, an
//! answer is at most `weight` times as long as the shortest.

use super::best_first::{Weights, best_first};
use crate::search::{
    Algorithm, AlgorithmInfo, Budget, Outcome, ParamSpec, Problem, Search, Stop, queue::TIES,
};

const WEIGHT: ParamSpec =
    ParamSpec::real("weight", 2.0, [1.0, 1000.0], "the factor on the estimate, to two decimals");

pub(super) struct WeightedAStar;

impl Algorithm for WeightedAStar {
    const INFO: AlgorithmInfo = AlgorithmInfo::new("weighted-astar", "A* with a weighted estimate")
        .on_one_thread()
        .informed()
        .with_params(&[WEIGHT, TIES]);

    fn search<P: Problem>(
        search: &Search<'_, P>,
        budget: &mut Budget,
    ) -> Result<Outcome<P::State>, Stop> {
        // The weight as a fraction in lowest terms keeps the priorities whole and close together.
        let hundredths = (search.params.get::<f64>(&WEIGHT) * 100.0).round() as u64;
        let divides_both = |d: &u64| 100_u64.is_multiple_of(*d) && hundredths.is_multiple_of(*d);
        let common = (1..=100).rev().find(divides_both).unwrap_or(1);
        best_first(search, Weights { depth: 100 / common, estimate: hundredths / common }, budget)
    }
}
