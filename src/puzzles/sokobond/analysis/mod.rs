//! What can be worked out about a level before it is searched.

mod goal_shapes;
mod dead_ends;
mod floor;
mod fragments;
mod reasons;

pub(super) use goal_shapes::Blueprints;
pub use goal_shapes::{Blueprint, PlannedAtom};
pub(super) use dead_ends::DeadEnds;
pub(super) use reasons::why_unsolvable;
