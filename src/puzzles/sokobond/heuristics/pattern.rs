//! A pattern database: the true distance in the level without its loose helium, and never below
//! [`assembly`](super::assembly), which is all that is left where there is no such table.

use std::sync::Arc;

use super::assembly::Tables;
use crate::{
    catalog::HeuristicInfo,
    puzzles::sokobond::{HeuristicComponent, Mechanics, PackedLevel, Rating, bitboard::Board},
    search::{Budget, Estimate, Stop},
};

crate::settings! {
    pub(super) struct Pattern {
        /// abandon the table if it would have more states than this
        states: u32 = 2_000_000;
    }
}

impl HeuristicComponent for Pattern {
    const INFO: HeuristicInfo = HeuristicInfo::new(
        "pattern",
        "a pattern database of the level without its loose helium; admissible for all mechanics",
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
        budget: &mut Budget,
    ) -> Result<impl Rating<W> + 'a, Stop> {
        let (table, mut assembly) = (
            level.pattern_database(self.states as usize, budget)?.map(Arc::new),
            Tables::new(level),
        );
        Ok(move |board: &Board<W>| {
            let least = Estimate(assembly.bound(level.grid(), board));
            table.as_ref().map_or(least, |table| least.max(table.estimate(board)))
        })
    }
}
