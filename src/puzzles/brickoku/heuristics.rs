//! How the generic algorithms rate a model under construction.

use super::{partial::Partial, puzzle::Puzzle};
use crate::{puzzles::HeuristicInfo, search::Estimate};

pub(super) struct BrickokuHeuristic {
    pub info: HeuristicInfo,
    pub rate: fn(&Puzzle, &Partial) -> Estimate,
}

pub(super) const BUILTIN: &[BrickokuHeuristic] = &[
    BrickokuHeuristic {
        info: HeuristicInfo::new(
            "bricks-left",
            "the bricks not yet placed; exact wherever a model can be finished",
        ),
        rate: |puzzle, partial| Estimate(bricks_left(puzzle, partial)),
    },
    BrickokuHeuristic {
        info: HeuristicInfo::new(
            "open-joins",
            "the bricks left plus the joins that placed bricks lack; not admissible",
        ),
        rate: |puzzle, partial| Estimate(bricks_left(puzzle, partial) + partial.open_joins(puzzle)),
    },
    BrickokuHeuristic {
        info: HeuristicInfo::new(
            "open-places",
            "the positions in use that nothing covers yet; not admissible",
        ),
        rate: |_, partial| Estimate(partial.open_places()),
    },
];

fn bricks_left(puzzle: &Puzzle, partial: &Partial) -> u32 {
    (puzzle.bricks - partial.len()) as u32
}
