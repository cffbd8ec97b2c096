//! Greedy placement without backtracking. One assembler adds the piece that fits best, and the
//! other prefers best buddies: two sides that are each other's best mate.

use super::{
    assembler::Assembler,
    growth::{Growth, Opening, fill, seed},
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

crate::settings! {
    pub(crate) struct BestBuddies {}
}

impl Assembler for BestBuddies {
    const INFO: AlgorithmInfo =
        AlgorithmInfo::new("best-buddies", "adds mutual best matches first, then the surest");

    fn assemble(
        &self,
        costs: &Costs,
        frame: Option<Frame>,
        layout: &mut Layout,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        *layout = seed(costs, |_, leads| leads.into_iter().fold(f32::MAX, f32::min));
        fill(costs, frame, layout, priority, budget)
    }
}

fn priority(growth: &Growth, opening: &Opening) -> f32 {
    let best = opening.candidates[0].1;
    let buddies = opening
        .around
        .iter()
        .filter(|(side, way)| growth.costs.lead(*side, best.side_facing(*way)) > 0.0);
    buddies.count() as f32 + opening.confidence()
}
