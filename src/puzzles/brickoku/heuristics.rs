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

/// Declares a heuristic that has no settings and needs no preparation.
macro_rules! stateless {
    ($type:ident, $name:literal, $about:literal, $rate:expr) => {
        crate::settings! {
            pub(super) struct $type {}
        }

        impl Heuristic for $type {
            const INFO: HeuristicInfo = HeuristicInfo::new($name, $about);

            fn build(
                self,
                _: &Puzzle,
                _: &mut Budget,
            ) -> Result<impl Fn(&View<'_>) -> Estimate + Sync + 'static, Stop> {
                Ok(|view: &View<'_>| Estimate($rate(view)))
            }
        }
    };
}

stateless!(
    BricksLeft,
    "bricks-left",
    "the bricks not yet placed; exact wherever a model can be finished",
    View::bricks_left
);
stateless!(
    OpenJoins,
    "open-joins",
    "the bricks left plus the joins that placed bricks lack; not admissible",
    |view: &View<'_>| view.bricks_left() + over_faces(view, |brick, face| brick.open_joins(face))
);
stateless!(
    OpenPlaces,
    "open-places",
    "the positions in use that nothing covers yet; not admissible",
    |view| over_faces(view, |brick, face| brick.open_places(face).count_ones())
);

fn over_faces(view: &View<'_>, count: impl Fn(PlacedBrick<'_>, Face) -> u32) -> u32 {
    view.placed().map(|brick| count(brick, Face::Top) + count(brick, Face::Bottom)).sum()
}
