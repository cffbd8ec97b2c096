//! Gallagher's Mahalanobis gradient compatibility: the gradient across a join should look like the
//! gradients just inside the tile.

use std::array;

use super::{Colour, Expectation, Measure};
use crate::puzzles::HeuristicInfo;

pub(crate) const MEASURE: Measure = Measure {
    info: HeuristicInfo::new(
        "mahalanobis",
        "how unlike the tile's own gradients the one across the join is",
    ),
    expect,
};

/// Counted among the gradients, so that the covariance of a flat or grey side can be inverted.
const PRIOR: [[f64; 3]; 9] = [
    [0.0, 0.0, 0.0],
    [1.0, 1.0, 1.0],
    [-1.0, -1.0, -1.0],
    [1.0, 0.0, 0.0],
    [-1.0, 0.0, 0.0],
    [0.0, 1.0, 0.0],
    [0.0, -1.0, 0.0],
    [0.0, 0.0, 1.0],
    [0.0, 0.0, -1.0],
];

fn expect(edge: &[Colour], inner: &[Colour]) -> Expectation {
    let gradient =
        |(outer, inner): (&Colour, &Colour)| array::from_fn(|c| f64::from(outer[c] - inner[c]));
    let mut gradients: Vec<[f64; 3]> = edge.iter().zip(inner).map(gradient).collect();
    let step = mean(&gradients);
    gradients.extend(PRIOR);
    let centre = mean(&gradients);
    let covariance = |i: usize, j: usize| {
        let products = gradients.iter().map(|g| (g[i] - centre[i]) * (g[j] - centre[j]));
        products.sum::<f64>() / (gradients.len() - 1) as f64
    };
    // The covariance's Cholesky factor, by rows (a; b c; d e f). Its inverse whitens a difference.
    let a = covariance(0, 0).sqrt();
    let (b, d) = (covariance(1, 0) / a, covariance(2, 0) / a);
    let c = (covariance(1, 1) - b * b).sqrt();
    let e = (covariance(2, 1) - d * b) / c;
    let f = (covariance(2, 2) - d * d - e * e).sqrt();
    let inverse =
        [1.0 / a, -b / (a * c), 1.0 / c, (b * e - c * d) / (a * c * f), -e / (c * f), 1.0 / f];
    Expectation {
        pixels: edge.iter().map(|pixel| array::from_fn(|c| pixel[c] + step[c] as f32)).collect(),
        weights: inverse.map(|weight| weight as f32),
    }
}

fn mean(gradients: &[[f64; 3]]) -> [f64; 3] {
    array::from_fn(|c| {
        gradients.iter().map(|gradient| gradient[c]).sum::<f64>() / gradients.len() as f64
    })
}
