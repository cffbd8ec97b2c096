//! Ways to put four-sided pieces together, given the cost of each join.

mod assembler;
mod border_first;
mod forest;
mod framing;
mod greedy;
mod growth;
mod kruskal;
mod segments;

pub use assembler::Assembler;
pub(super) use border_first::BorderFirst;
pub(super) use greedy::{BestBuddies, Greedy};
pub(super) use kruskal::Kruskal;
pub(super) use segments::Segments;
