//! Putting pieces together by the costs of their joins.

pub(super) mod alike;
mod annealing;
mod beliefs;
mod frames;
pub(super) mod grid;
pub(super) mod groups;
#[cfg(test)]
mod tests;
