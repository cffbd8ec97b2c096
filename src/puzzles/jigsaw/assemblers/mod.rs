//! Ways to put tiles together, given the cost of each join.

mod greedy;
mod joins;
mod kruskal;

use super::{
    costs::Costs,
    layout::{Frame, Layout},
};
use crate::search::{AlgorithmInfo, Budget, Stop};

pub(super) const BUILTIN: &[Assembler] = &[greedy::ASSEMBLER, kruskal::ASSEMBLER];

pub(super) struct Assembler {
    pub info: AlgorithmInfo,
    /// Fills the frame. When the budget stops it, the layout holds the best that it had.
    pub assemble: fn(&Costs, Frame, &mut Layout, &mut Budget) -> Result<(), Stop>,
}
