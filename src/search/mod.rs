//! Domain-independent state-space search.
//!
//! A puzzle is posed as a [`Problem`] whose moves all cost 1. An [`Algorithm`] is compiled once for
//! each problem type, spends a [`Budget`], and keeps what it has seen in a [`SearchTree`].

mod algorithm;
pub(crate) mod algorithms;
mod arena;
pub mod audit;
mod bits;
mod budget;
mod cpu;
mod deadline;
mod evaluator;
mod problem;
mod queue;
mod random;
pub mod space;
mod status;
mod store;
#[cfg(test)]
mod tests;
mod thread_team;
mod tree;

pub use crate::catalog::{AlgorithmInfo, Guarantee, Params};
pub use algorithm::{Algorithm, HeuristicSource, Outcome, Search};
pub use algorithms::{AlgorithmSink, each_algorithm};
pub use budget::{Budget, Clock, Counter, Counters, DEAD_ENDS, Limits, Stop};
pub(crate) use budget::{Halt, Watch};
pub use deadline::Deadline;
pub use evaluator::{BEFORE_LAST_LAYER, EVALUATIONS, Evaluator, LocalCounter, REOPENED, rank_of};
pub use problem::{Estimate, Heuristic, PackedState, Problem};
pub use queue::{BucketQueue, Ties};
pub use random::seeded;
pub use status::Status;
pub use store::{Entry, StateId, StateStore};
pub use tree::{Node, ROOT, SearchTree};

/// What the fastest searches use beyond a [`SearchTree`]. See `batch-astar` for all of it at work.
pub mod tuned {
    pub use super::cpu::Cpu;
    pub use super::{
        arena::{Arena, prefetch},
        bits::Bits,
        thread_team::ThreadTeam,
    };
}
