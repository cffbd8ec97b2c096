//! An admissible heuristic: a flood fill counts the moves until every open atom can be touched.
//!
//! The filled set, or *wave*, holds every cell where an atom that has moved could be. It starts at
//! the controlled atom, takes in each chain of atoms that touches it, since those may be pulled or
//! pushed, and spreads by one cell per move. An atom that it does not touch cannot gain a bond.

use crate::{
    catalog::HeuristicInfo,
    puzzles::sokobond::{
        HeuristicComponent, Mechanics, PackedLevel, Rating,
        bitboard::{Bits, Board, Grid},
    },
    search::{Budget, Estimate, Stop},
};

crate::settings! {
    pub(super) struct Reach {}
}

impl HeuristicComponent for Reach {
    const INFO: HeuristicInfo = HeuristicInfo::new(
        "reach",
        "moves, around walls, until every unfinished atom can be touched; admissible for all mechanics",
    );

    fn is_admissible(&self, _: Mechanics) -> bool {
        true
    }

    fn is_symmetric(&self) -> bool {
        true
    }

    fn build<'a, const W: usize>(
        self,
        level: PackedLevel<'a, W>,
        _: &mut Budget,
    ) -> Result<impl Rating<W> + 'a, Stop> {
        Ok(
            #[inline(always)]
            move |board: &Board<W>| Estimate(moves_to_reach_all(level.grid(), board)),
        )
    }
}

#[inline(always)]
pub(super) fn moves_to_reach_all<const W: usize>(grid: &Grid<W>, board: &Board<W>) -> u32 {
    if board.is_won(grid) {
        return 0;
    }
    let (mut wave, mut moves) = (board.controlled, 0);
    let mut border = grid.spread(wave);
    loop {
        while (border & board.atoms).meets(!wave) {
            wave |= border & board.atoms;
            border = grid.spread(wave);
        }
        (wave, border, moves) = (border, grid.spread(border), moves + 1);
        if !board.open.meets(!border) || wave == border {
            return moves;
        }
    }
}

/// The moves that a controlled atom without bonds needs before it touches another.
#[inline(always)]
pub(super) fn moves_to_first_touch<const W: usize>(grid: &Grid<W>, board: &Board<W>) -> u32 {
    let others: Bits<W> = board.atoms & !board.controlled;
    let (mut wave, mut moves) = (board.controlled, 0);
    loop {
        let border = grid.spread(wave);
        if border.meets(others) || border == wave {
            return moves;
        }
        (wave, moves) = (border, moves + 1);
    }
}
