//! Verifies an assembly: which joins are sure, and which are doubtful.

pub(super) mod arrangements;
mod contraction;
pub(super) mod frame;
pub(super) mod grid;
pub(super) mod groups;
mod holes;
pub(super) mod odds;
pub(super) mod overlap;
pub(super) mod places;
