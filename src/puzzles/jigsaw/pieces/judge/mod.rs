//! Which joins can be trusted.

pub(super) mod grid;
pub(super) mod groups;
mod holes;
pub(super) mod odds;
pub(super) mod overlap;
