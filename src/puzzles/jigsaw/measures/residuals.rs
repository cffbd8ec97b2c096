//! The vectorised inner loop of the edge measures: one side's prediction against the other's
//! pixels.

use super::edge_measure::SidePixels;
use crate::{
    puzzles::jigsaw::{
        colour::Colour,
        costs::{Dissimilarity, rough_ln},
        layout::SideId,
    },
    search::{Budget, Stop, tuned::Cpu},
};

const LANES: usize = 16;
type Lanes = [f32; LANES];

/// What a side shows, and what it expects its mate to show. Both are lines that run as its own do,
/// in any colour space.
///
/// A pixel's error is the squared length of `weights` times the difference between the two.
#[derive(Debug, Clone)]
pub struct Prediction {
    /// Its own pixels, with which the mate compares its prediction.
    pub shown: Vec<Colour>,
    /// Its prediction of the colour beyond each of its pixels.
    pub expected: Vec<Colour>,
    /// A lower triangular matrix, row by row.
    pub weights: [f32; 6],
}

impl Prediction {
    /// The identity matrix.
    pub const EVEN_WEIGHTS: [f32; 6] = [1.0, 0.0, 1.0, 0.0, 0.0, 1.0];

    /// The same colours on both sides of the join.
    pub fn unchanged(edge: Vec<Colour>) -> Self {
        Self { expected: edge.clone(), shown: edge, weights: Self::EVEN_WEIGHTS }
    }
}

/// The inverse of the Cholesky factor of a covariance, which makes a difference's length its
/// Mahalanobis distance. It is lower triangular, and given row by row.
pub(super) fn whitening(covariance: impl Fn(usize, usize) -> f64) -> [f32; 6] {
    // The factor's rows are (a), (b c) and (d e f).
    let a = covariance(0, 0).sqrt();
    let (b, d) = (covariance(1, 0) / a, covariance(2, 0) / a);
    let c = (covariance(1, 1) - b * b).sqrt();
    let e = (covariance(2, 1) - d * b) / c;
    let f = (covariance(2, 2) - d * d - e * e).sqrt();
    [1.0 / a, -b / (a * c), 1.0 / c, (b * e - c * d) / (a * c * f), -e / (c * f), 1.0 / f]
        .map(|weight| weight as f32)
}

/// How the errors at the pixels of both sides become one cost.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Pooling {
    /// The plain sum, by which difficulty is defined. It is no logarithm, and so misleads assemblers.
    Sum,
    /// The logarithm of their mean plus this floor.
    LogOfMean(f32),
    /// The mean of their logarithms, which is robust against outliers.
    MeanOfLogs,
}

/// `LANES` pixels of a side, one channel after another. `shown` is in the mate's order.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Chunk {
    expected: [Lanes; 3],
    shown: [Lanes; 3],
}

/// The [`Dissimilarity`] of any measure that can be put as a [`Prediction`] for each side. It uses
/// vector instructions, and gives the same bits with any of them.
pub struct Residuals {
    pooling: Pooling,
    chunks: Vec<Chunk>,
    chunks_per_side: usize,
    weights: Vec<[f32; 6]>,
    pixel_weight: f32,
    cpu: Cpu,
}

impl Residuals {
    /// Calls `predict` once for each side.
    ///
    /// # Errors
    /// The budget ran out.
    ///
    /// # Panics
    /// A line of a prediction is not as long as those of `pixels`.
    pub fn new(
        pixels: &SidePixels,
        pooling: Pooling,
        budget: &mut Budget,
        mut predict: impl FnMut(SideId) -> Prediction,
    ) -> Result<Self, Stop> {
        let length = pixels.line(SideId(0), 0).len();
        let chunks_per_side = length.div_ceil(LANES);
        let mut chunks = vec![Chunk::default(); pixels.sides().len() * chunks_per_side];
        let mut weights = Vec::with_capacity(pixels.sides().len());
        for (side, own) in pixels.sides().zip(chunks.chunks_mut(chunks_per_side)) {
            budget.check()?;
            let prediction = predict(side);
            assert_eq!([prediction.shown.len(), prediction.expected.len()], [length; 2]);
            let pairs = prediction.expected.iter().zip(prediction.shown.iter().rev());
            for (along, (expected, shown)) in pairs.enumerate() {
                let spread = |to: &mut [Lanes; 3], colour: &Colour| {
                    (0..3).for_each(|channel| to[channel][along % LANES] = colour[channel]);
                };
                spread(&mut own[along / LANES].expected, expected);
                spread(&mut own[along / LANES].shown, shown);
            }
            weights.push(prediction.weights);
        }
        let pixel_weight = 0.5 / length as f32;
        Ok(Self { pooling, chunks, chunks_per_side, weights, pixel_weight, cpu: Cpu::detect() })
    }

    #[inline(always)]
    fn of(&self, side: SideId) -> (&[Chunk], &[f32; 6]) {
        let first = side.index() * self.chunks_per_side;
        (&self.chunks[first..first + self.chunks_per_side], &self.weights[side.index()])
    }

    /// For each lane, the total of `pool` over the pixels of that lane.
    #[inline(always)]
    fn lanes(&self, side: SideId, mate: SideId, pool: impl Fn(f32, f32) -> f32) -> Lanes {
        let ((ours, our_weights), (theirs, their_weights)) = (self.of(side), self.of(mate));
        let mut totals = [0.0; LANES];
        for (ours, theirs) in ours.iter().zip(theirs) {
            for (lane, total) in totals.iter_mut().enumerate() {
                *total += pool(
                    squared_error(&ours.expected, &theirs.shown, our_weights, lane),
                    squared_error(&theirs.expected, &ours.shown, their_weights, lane),
                );
            }
        }
        // Without this the compiler vectorises the sum that follows and leaves the loop scalar.
        std::hint::black_box(totals)
    }

    #[inline(always)]
    fn cost(&self, side: SideId, mate: SideId) -> f32 {
        if matches!(self.pooling, Pooling::MeanOfLogs) {
            let logs = self.lanes(side, mate, |one, other| rough_ln((1.0 + one) * (1.0 + other)));
            let mean = total(logs) * self.pixel_weight;
            // Near ln(exp(mean) - 1), which takes out the 1 that was added to each error.
            return rough_ln(mean + 0.02) + mean / 2.0;
        }
        let sum = total(self.lanes(side, mate, |one, other| one + other));
        match self.pooling {
            Pooling::LogOfMean(floor) => rough_ln(sum * self.pixel_weight + floor),
            _ => sum,
        }
    }
}

#[inline(always)]
fn squared_error(expected: &[Lanes; 3], shown: &[Lanes; 3], w: &[f32; 6], lane: usize) -> f32 {
    let r = shown[0][lane] - expected[0][lane];
    let g = shown[1][lane] - expected[1][lane];
    let b = shown[2][lane] - expected[2][lane];
    let (x, y, z) = (w[0] * r, w[1] * r + w[2] * g, w[3] * r + w[4] * g + w[5] * b);
    x * x + y * y + z * z
}

/// In a fixed order, so that every vector width gives the same bits.
#[inline(always)]
fn total(lanes: Lanes) -> f32 {
    let quarter: [f32; 4] =
        std::array::from_fn(|n| (lanes[n] + lanes[n + 8]) + (lanes[n + 4] + lanes[n + 12]));
    (quarter[0] + quarter[2]) + (quarter[1] + quarter[3])
}

impl Dissimilarity for Residuals {
    fn between(&self, side: SideId, mate: SideId) -> f32 {
        let mut cost = [0.0];
        self.block(&[side], &[mate], &mut cost);
        cost[0]
    }

    fn block(&self, sides: &[SideId], mates: &[SideId], out: &mut [f32]) {
        self.cpu.run_wide(
            #[inline(always)]
            || {
                for (&mate, row) in mates.iter().zip(out.chunks_mut(sides.len())) {
                    for (cost, &side) in row.iter_mut().zip(sides) {
                        *cost = self.cost(side, mate);
                    }
                }
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Limits;

    #[test]
    fn every_pooling_is_symmetric_and_gives_the_same_bits_without_vector_instructions() {
        let line = |side: SideId, depth: usize| {
            let value = |n: usize| ((n * n * 31 + side.index() * 57 + depth * n * 7) % 256) as f32;
            (0..21).map(|along| [value(along), value(along + 3), value(2 * along)]).collect()
        };
        let pixels = SidePixels::new(12, 9, &line);
        let predict = |side| Prediction {
            shown: line(side, 0),
            expected: line(side, 1),
            weights: [0.9, -0.2, 0.7, 0.1, 0.3, 1.1],
        };
        for pooling in [Pooling::Sum, Pooling::LogOfMean(0.5), Pooling::MeanOfLogs] {
            let make = || {
                Residuals::new(&pixels, pooling, &mut Budget::new(Limits::default()), predict)
                    .unwrap()
            };
            let (fast, portable) = (make(), Residuals { cpu: Cpu::PORTABLE, ..make() });
            for (side, mate) in (0..144).map(|n| (SideId(n / 12), SideId(n % 12))) {
                assert!(fast.between(side, mate).is_normal());
                assert_eq!(fast.between(side, mate), portable.between(mate, side));
            }
        }
    }
}
