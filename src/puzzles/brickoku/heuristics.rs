//! The heuristics with which the generic searches rate a partial model.

use super::{
    number::Face,
    puzzle::Puzzle,
    view::{PlacedBrick, View},
};
use crate::{
    catalog::{HeuristicInfo, Settings},
    search::{Budget, Estimate, Stop},
};

/// A heuristic for [`Brickoku::with_heuristic`](super::Brickoku::with_heuristic): a struct of
/// [`settings!`](crate::settings) that makes a function to rate partial models.
///
/// `examples/brickoku_heuristic.rs` is a whole program with one.
pub trait Heuristic: Settings {
    /// Its name and help.
    const INFO: HeuristicInfo;

    /// Prepares for a puzzle. It is called once a run, and its time counts.
    ///
    /// # Errors
    /// The budget ran out, which long preparations learn from [`Budget::check`].
    fn build(
        self,
        puzzle: &Puzzle,
        budget: &mut Budget,
    ) -> Result<impl Fn(&View<'_>) -> Estimate + Sync + 'static, Stop>;
}

crate::settings! {
    pub(super) struct BricksLeft {}
}

impl Heuristic for BricksLeft {
    const INFO: HeuristicInfo = HeuristicInfo::new(
        "bricks-left",
        "the bricks not yet placed; exact wherever a model can be finished",
    );

    fn build(
        self,
        _: &Puzzle,
        _: &mut Budget,
    ) -> Result<impl Fn(&View<'_>) -> Estimate + Sync + 'static, Stop> {
        Ok(|view: &View<'_>| Estimate(view.bricks_left()))
    }
}

crate::settings! {
    pub(super) struct OpenJoins {}
}

impl Heuristic for OpenJoins {
    const INFO: HeuristicInfo = HeuristicInfo::new(
        "open-joins",
        "the bricks left plus the joins that placed bricks lack; not admissible",
    );

    fn build(
        self,
        _: &Puzzle,
        _: &mut Budget,
    ) -> Result<impl Fn(&View<'_>) -> Estimate + Sync + 'static, Stop> {
        Ok(|view: &View<'_>| {
            Estimate(view.bricks_left() + over_faces(view, |brick, face| brick.open_joins(face)))
        })
    }
}

crate::settings! {
    pub(super) struct OpenPlaces {}
}

impl Heuristic for OpenPlaces {
    const INFO: HeuristicInfo = HeuristicInfo::new(
        "open-places",
        "the positions in use that nothing covers yet; not admissible",
    );

    fn build(
        self,
        _: &Puzzle,
        _: &mut Budget,
    ) -> Result<impl Fn(&View<'_>) -> Estimate + Sync + 'static, Stop> {
        Ok(|view: &View<'_>| {
            Estimate(over_faces(view, |brick, face| brick.open_places(face).count_ones()))
        })
    }
}

fn over_faces(view: &View<'_>, count: impl Fn(PlacedBrick<'_>, Face) -> u32) -> u32 {
    view.placed().map(|brick| count(brick, Face::Top) + count(brick, Face::Bottom)).sum()
}
