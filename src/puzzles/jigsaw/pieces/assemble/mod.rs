//! Putting pieces together by the costs of their joins.

pub(super) mod grid;
pub(super) mod groups;
