//! Edge measures. Each says what a side expects to find beyond it, and how it weighs a surprise.

mod colour_difference;
mod gradient;
mod lab_difference;
mod learned;
mod mahalanobis;
mod residuals;
mod whitening;

pub(super) use lab_difference::{MEASURE as LAB_DIFFERENCE, to_lab};
pub(super) use learned::MEASURE as LEARNED;
pub(super) use mahalanobis::MEASURE as MAHALANOBIS;
pub(super) use residuals::{Pooling, Residuals};

use super::layout::SideId;
use crate::puzzles::HeuristicInfo;

pub(super) const BUILTIN: &[Measure] =
    &[colour_difference::MEASURE, LAB_DIFFERENCE, gradient::MEASURE, MAHALANOBIS, LEARNED];

pub(crate) type Colour = [f32; 3];

/// The pixels along the sides of a puzzle's pieces.
pub(super) struct SidePixels<'a> {
    pub sides: usize,
    /// How many lines there are, from the outermost inward. At least 2.
    pub depth: usize,
    /// A side's line at some depth, clockwise around its piece, in sRGB from 0 to 255.
    pub line: &'a (dyn Fn(SideId, usize) -> Vec<Colour> + Sync),
}

pub(super) type Expecter<'a> = Box<dyn Fn(SideId) -> Prediction + 'a>;

pub(super) struct Measure {
    pub info: HeuristicInfo,
    pub pooling: Pooling,
    /// May study the whole puzzle first.
    pub prepare: for<'a> fn(&'a SidePixels<'a>) -> Expecter<'a>,
}

/// A pixel's surprise is the squared length of `weights` times the difference between what the mate
/// shows and what this side expects.
pub(super) struct Prediction {
    pub shown: Vec<Colour>,
    pub expected: Vec<Colour>,
    /// A lower triangular matrix, row by row.
    pub weights: [f32; 6],
}

impl Prediction {
    const EVEN_WEIGHTS: [f32; 6] = [1.0, 0.0, 1.0, 0.0, 0.0, 1.0];

    /// The same colours on both sides of the join.
    fn unchanged(edge: Vec<Colour>) -> Self {
        Self { expected: edge.clone(), shown: edge, weights: Self::EVEN_WEIGHTS }
    }
}

pub(super) fn colour_distance(a: Colour, b: Colour) -> f32 {
    minus(&a, &b).iter().map(|value| value * value).sum::<f32>().sqrt()
}

fn minus(a: &Colour, b: &Colour) -> Colour {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}
