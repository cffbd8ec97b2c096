//! Edge measures. Each says what a tile's side expects to find beyond it.

mod colour_difference;
mod mahalanobis;

pub(super) use mahalanobis::MEASURE as MAHALANOBIS;

use crate::puzzles::HeuristicInfo;

pub(super) const BUILTIN: &[Measure] = &[colour_difference::MEASURE, MAHALANOBIS];

pub(super) type Colour = [f32; 3];

pub(super) struct Measure {
    pub info: HeuristicInfo,
    /// From a side's outermost pixels and those just inside them.
    pub expect: fn(edge: &[Colour], inner: &[Colour]) -> Expectation,
}

/// The cost of a neighbour is the sum, along the side, of the squared length of `weights` times the
/// difference between its pixel and the expected one.
pub(super) struct Expectation {
    pub pixels: Vec<Colour>,
    /// A lower triangular matrix, row by row.
    pub weights: [f32; 6],
}
