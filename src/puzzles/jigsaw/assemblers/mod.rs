//! Ways to put four-sided pieces together, given the cost of each join.

mod assembler;
mod best_buddies;
mod border_first;
mod forest;
mod framing;
mod greedy;
mod growth;
mod kruskal;
mod segments;

pub use assembler::Assembler;
pub(super) use best_buddies::BestBuddies;
pub(super) use border_first::BorderFirst;
pub(super) use greedy::Greedy;
pub(super) use kruskal::Kruskal;
pub(super) use segments::Segments;
