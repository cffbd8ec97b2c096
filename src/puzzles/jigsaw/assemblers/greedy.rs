//! Greedy placement: starts at the clearest join and adds the best piece, without backtracking.

use super::{
    assembler::Assembler,
    growth::{fill, seed},
};
use crate::{
    puzzles::jigsaw::{
        costs::Costs,
        layout::{Frame, Layout},
    },
    search::{AlgorithmInfo, Budget, Stop},
};

crate::settings! {
    pub(crate) struct Greedy {}
}

impl Assembler for Greedy {
    const INFO: AlgorithmInfo =
        AlgorithmInfo::new("greedy", "adds the piece that fits best anywhere");

    fn assemble(
        &self,
        costs: &Costs,
        frame: Option<Frame>,
        layout: &mut Layout,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        *layout = seed(costs, |_, leads| leads.into_iter().fold(f32::MIN, f32::max));
        fill(costs, frame, layout, |_, opening| opening.candidates[0].0, budget)
    }
}
