//! What can be worked out about a level before it is searched.

mod blueprint;
mod dead_ends;
mod floor;
mod fragments;
mod reasons;

pub(super) use blueprint::Blueprints;
pub use blueprint::{Blueprint, PlannedAtom};
pub(super) use dead_ends::DeadEnds;
pub(super) use reasons::why_unsolvable;
