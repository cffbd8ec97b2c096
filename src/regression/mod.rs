//! What has become worse between an old and a new side.
//!
//! `pair` judges one run on one quantity, and `ratio` judges noisy measurements. The gate applies
//! them to two sides, and the trend to each night and the nights before it.

pub(crate) mod gate;
mod limits;
pub(crate) mod outcome;
mod pair;
pub(crate) mod ratio;
pub(crate) mod rules;
#[cfg(test)]
mod tests;
pub(crate) mod trend;
