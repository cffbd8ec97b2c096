//! Ways to put four-sided pieces together, given the cost of each join.

mod best_buddies;
mod border_first;
mod forest;
mod framing;
mod greedy;
mod growth;
mod kruskal;
mod segments;

pub(super) use segments::ASSEMBLER as BEST;

use super::{
    costs::Costs,
    layout::{Frame, Layout},
};
use crate::search::{AlgorithmInfo, Budget, Stop};

pub(super) const BUILTIN: &[Assembler] = &[
    greedy::ASSEMBLER,
    best_buddies::ASSEMBLER,
    kruskal::ASSEMBLER,
    BEST,
    border_first::ASSEMBLER,
];

pub(super) struct Assembler {
    pub info: AlgorithmInfo,
    /// Places every piece that has a place, within the frame if that is known. When the budget stops
    /// it, the layout holds the best that it had.
    pub assemble: fn(&Costs, Option<Frame>, &mut Layout, &mut Budget) -> Result<(), Stop>,
}
