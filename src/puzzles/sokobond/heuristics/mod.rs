//! Sokobond's heuristics. Most rate a [`View`]; the lower bounds work on the bitboards for speed.

mod assembly;
mod manhattan;
mod minimise_electrons;
mod partner;
mod prioritise_electrons;
mod reach;
mod zero;

use super::{
    level::{Level, Mechanics},
    packed::Packed,
    view::View,
};
use crate::{
    puzzles::HeuristicInfo,
    search::{Estimate, Heuristic},
};

pub(super) const BUILTIN: &[SokobondHeuristic] = &[
    manhattan::HEURISTIC,
    prioritise_electrons::HEURISTIC,
    minimise_electrons::HEURISTIC,
    zero::HEURISTIC,
    reach::HEURISTIC,
    assembly::HEURISTIC,
];

/// A heuristic for [`Sokobond::with_heuristic`](super::Sokobond::with_heuristic).
#[derive(Debug, Clone, Copy)]
pub struct SokobondHeuristic {
    pub(super) info: HeuristicInfo,
    pub(super) admissible: fn(Mechanics) -> bool,
    rating: Rating,
}

#[derive(Debug, Clone, Copy)]
enum Rating {
    OfView(fn(&View<'_>) -> Estimate),
    Zero,
    Reach,
    Assembly,
}

impl SokobondHeuristic {
    /// A heuristic that makes no claim to be admissible.
    pub const fn new(
        name: &'static str,
        about: &'static str,
        rate: fn(&View<'_>) -> Estimate,
    ) -> Self {
        Self {
            info: HeuristicInfo::new(name, about),
            admissible: |_| false,
            rating: Rating::OfView(rate),
        }
    }

    /// Declares on which levels it never overestimates. A*'s answers there are marked optimal.
    #[must_use]
    pub const fn admissible_when(mut self, holds: fn(Mechanics) -> bool) -> Self {
        self.admissible = holds;
        self
    }

    const fn lower_bound(name: &'static str, about: &'static str, rating: Rating) -> Self {
        Self { info: HeuristicInfo::new(name, about), admissible: |_| true, rating }
    }

    pub(super) fn build<'a, const W: usize, const N: usize>(
        &self,
        level: &'a Level,
        packed: &'a Packed<W, N>,
    ) -> Box<dyn Heuristic<[u64; N]> + 'a> {
        let grid = &packed.grid;
        macro_rules! rating {
            (|$board:ident| $estimate:expr) => {
                Box::new(move |state: &[u64; N]| {
                    packed.with_board(
                        state,
                        #[inline(always)]
                        |$board| $estimate,
                    )
                })
            };
        }
        match self.rating {
            Rating::Zero => Box::new(|_: &[u64; N]| Estimate(0)),
            Rating::Reach => rating!(|board| Estimate(reach::moves_to_reach_all(grid, board))),
            Rating::Assembly => {
                let mut assembly = assembly::Assembly::new(grid, &packed.start, &packed.blueprints);
                rating!(|board| Estimate(assembly.bound(grid, board)))
            }
            Rating::OfView(rate) => {
                let mut view = View::empty(level);
                rating!(|board| {
                    view.show(board, grid);
                    rate(&view)
                })
            }
        }
    }
}
