//! The blind heuristic, as a baseline for the others.

use crate::{
    catalog::HeuristicInfo,
    puzzles::sokobond::{HeuristicComponent, Mechanics, PackedLevel, Rating, bitboard::Board},
    search::{Budget, Estimate, Stop},
};

crate::settings! {
    pub(super) struct Zero {}
}

impl HeuristicComponent for Zero {
    const INFO: HeuristicInfo =
        HeuristicInfo::new("zero", "always 0, as a baseline; admissible for all mechanics");

    fn is_admissible(&self, _: Mechanics) -> bool {
        true
    }

    fn is_symmetric(&self) -> bool {
        true
    }

    fn build<'a, const W: usize>(
        self,
        _: PackedLevel<'a, W>,
        _: &mut Budget,
    ) -> Result<impl Rating<W> + 'a, Stop> {
        Ok(|_: &Board<W>| Estimate(0))
    }
}
