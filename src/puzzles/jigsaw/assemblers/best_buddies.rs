//! Two sides are best buddies when each is the other's best mate. Such joins are made first.

use super::{
    Assembler,
    growth::{Growth, Opening, fill, seed},
};
use crate::search::AlgorithmInfo;

pub(super) const ASSEMBLER: Assembler = Assembler {
    info: AlgorithmInfo::new("best-buddies", "adds mutual best matches first, then the surest")
        .informed(),
    assemble: |costs, frame, layout, budget| {
        *layout = seed(costs, |_, leads| leads.into_iter().fold(f32::MAX, f32::min));
        fill(costs, frame, layout, priority, budget)
    },
};

fn priority(growth: &Growth, opening: &Opening) -> f32 {
    let best = opening.candidates[0].1;
    let buddies = opening
        .around
        .iter()
        .filter(|(side, way)| growth.costs.lead(*side, best.side_facing(*way)) > 0.0);
    buddies.count() as f32 + opening.sureness()
}
