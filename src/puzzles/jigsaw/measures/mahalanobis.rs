//! Gallagher's Mahalanobis gradient compatibility: the gradient across a join should look like the
//! gradients just inside the tile.

use std::array;

use super::{
    edge_measure::{EdgeMeasure, SidePixels},
    residuals::{Pooling, Prediction, Residuals, whitening},
};
use crate::{
    catalog::HeuristicInfo,
    puzzles::jigsaw::{colour::Colour, costs::Dissimilarity},
    search::{Budget, Stop},
};

crate::settings! {
    pub(crate) struct Mahalanobis {}
}

impl EdgeMeasure for Mahalanobis {
    const INFO: HeuristicInfo = HeuristicInfo::new(
        "mahalanobis",
        "how unlike the tile's own gradients the one across the join is",
    );

    fn build(
        &self,
        pixels: &SidePixels,
        budget: &mut Budget,
    ) -> Result<impl Dissimilarity + 'static, Stop> {
        Self::pooled(pixels, Pooling::LogOfMean(0.0625), budget)
    }
}

impl Mahalanobis {
    pub fn pooled(
        pixels: &SidePixels,
        pooling: Pooling,
        budget: &mut Budget,
    ) -> Result<Residuals, Stop> {
        Residuals::new(pixels, pooling, budget, |side| {
            expect(pixels.line(side, 0), &pixels.line(side, 1))
        })
    }
}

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

fn expect(edge: Vec<Colour>, inner: &[Colour]) -> Prediction {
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
    let carry = |pixel: &Colour| array::from_fn(|c| pixel[c] + step[c] as f32);
    Prediction {
        expected: edge.iter().map(carry).collect(),
        weights: whitening(covariance),
        shown: edge,
    }
}

fn mean(gradients: &[[f64; 3]]) -> [f64; 3] {
    array::from_fn(|c| {
        gradients.iter().map(|gradient| gradient[c]).sum::<f64>() / gradients.len() as f64
    })
}
