//! What can be worked out about a level before it is searched.

mod blueprint;
mod dead_ends;
mod floor;
mod fragments;

pub(super) use blueprint::{Blueprint, Blueprints};
pub(super) use dead_ends::DeadEnds;
