//! One file an algorithm. `best_first`, `bounded`, `linear` and `stratified_beam` hold loops that they use.

mod anytime;
mod astar;
mod batch_astar;
mod beam;
mod best_first;
mod bfs;
mod bounded;
mod dfs;
mod dls;
mod greedy;
mod idastar;
mod ids;
mod linear;
mod niche_search;
mod stratified_beam;
mod weighted_astar;

use crate::search::Algorithm;

/// Receives algorithms as types, so that a domain can compile each one for its own problem.
pub trait AlgorithmSink {
    /// Takes one algorithm.
    fn add<A: Algorithm>(&mut self);
}

/// Hands every built-in algorithm to `sink`.
pub fn each_algorithm(sink: &mut impl AlgorithmSink) {
    sink.add::<bfs::BreadthFirst>();
    sink.add::<dfs::DepthFirst>();
    sink.add::<dls::DepthLimited>();
    sink.add::<ids::IterativeDeepening>();
    sink.add::<greedy::Greedy>();
    sink.add::<astar::AStar>();
    sink.add::<weighted_astar::WeightedAStar>();
    sink.add::<idastar::IdaStar>();
    sink.add::<beam::Beam>();
    sink.add::<batch_astar::BatchAStar>();
    sink.add::<niche_search::NicheSearch>();
    sink.add::<anytime::Anytime>();
}
