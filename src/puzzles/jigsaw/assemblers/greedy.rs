//! Starts at the surest join and adds one piece at a time, never taking one back.

use super::{
    Assembler,
    growth::{fill, seed},
};
use crate::search::AlgorithmInfo;

pub(super) const ASSEMBLER: Assembler = Assembler {
    info: AlgorithmInfo::new("greedy", "adds the piece that fits best anywhere").informed(),
    assemble: |costs, frame, layout, budget| {
        *layout = seed(costs, |_, leads| leads.into_iter().fold(f32::MIN, f32::max));
        fill(costs, frame, layout, |_, opening| opening.candidates[0].0, budget)
    },
};
