//! Which joins can be trusted.

pub(super) mod grid;
