//! Static analysis of a level: its goal shapes, its dead ends, and why it is unsolvable.

mod dead_ends;
mod floor;
mod fragments;
mod goal_shapes;
mod mobility;
mod reasons;

pub(super) use dead_ends::DeadEnds;
pub(super) use goal_shapes::GoalShapes;
pub use goal_shapes::{GoalAtom, GoalShape};
pub(super) use reasons::why_unsolvable;
