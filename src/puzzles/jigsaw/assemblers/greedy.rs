//! Starts at the surest join and adds one tile at a time, never taking one back.

use super::{Assembler, joins::surest_joins};
use crate::{
    puzzles::jigsaw::{
        costs::Costs,
        frontier::Frontier,
        layout::{Frame, Layout, Oriented, PieceId, Spot, Turns},
    },
    search::{AlgorithmInfo, Budget, Stop},
};

pub(super) const ASSEMBLER: Assembler = Assembler {
    info: AlgorithmInfo::new("greedy", "adds the best tile at the surest open place").informed(),
    assemble: |costs, frame, layout, budget| {
        let piece =
            surest_joins(costs, budget)?.first().map_or(PieceId(0), |[side, _]| side.piece());
        layout.0.insert(Spot::ORIGIN, Oriented { piece, turns: Turns::NONE });
        fill(costs, frame, layout, budget)
    },
};

/// Adds the remaining tiles to a layout that fits the frame. The frame floats until they pin it down.
pub(super) fn fill(
    costs: &Costs,
    frame: Frame,
    layout: &mut Layout,
    budget: &mut Budget,
) -> Result<(), Stop> {
    let (mut bounds, mut placed) = (layout.bounds(), layout.0.len());
    let mut frontier = Frontier::new(costs, layout);
    while let Some((spot, best)) =
        frontier.surest(|spot| frame.holds(bounds.including(spot).size(), costs.with_turns))
    {
        budget.expand()?;
        budget.count_generated(frontier.candidates_left());
        frontier.place(spot, best);
        (bounds, placed) = (bounds.including(spot), placed + 1);
        budget.note_stored(placed);
    }
    Ok(())
}
