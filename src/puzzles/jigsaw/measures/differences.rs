//! The simple edge measures: differences in RGB or CIELAB, and extrapolation of the gradient.

use super::{
    edge_measure::{EdgeMeasure, SidePixels},
    residuals::{Pooling, Prediction, Residuals},
};
use crate::{
    catalog::HeuristicInfo,
    puzzles::jigsaw::{
        colour::{Colour, to_lab},
        costs::Dissimilarity,
    },
    search::{Budget, Stop},
};

crate::settings! {
    pub(crate) struct ColourDifference {}
}

impl EdgeMeasure for ColourDifference {
    const INFO: HeuristicInfo =
        HeuristicInfo::new("colour-difference", "the squared RGB difference across the join");

    fn build(
        &self,
        pixels: &SidePixels,
        budget: &mut Budget,
    ) -> Result<impl Dissimilarity + 'static, Stop> {
        Residuals::new(pixels, Pooling::LogOfMean(0.5), budget, |side| {
            Prediction::unchanged(pixels.line(side, 0))
        })
    }
}

crate::settings! {
    pub(crate) struct LabDifference {}
}

impl EdgeMeasure for LabDifference {
    const INFO: HeuristicInfo =
        HeuristicInfo::new("lab-difference", "the squared CIELAB difference across the join");

    fn build(
        &self,
        pixels: &SidePixels,
        budget: &mut Budget,
    ) -> Result<impl Dissimilarity + 'static, Stop> {
        Residuals::new(pixels, Pooling::LogOfMean(0.125), budget, |side| {
            Prediction::unchanged(pixels.line(side, 0).into_iter().map(to_lab).collect())
        })
    }
}

crate::settings! {
    pub(crate) struct Gradient {}
}

impl EdgeMeasure for Gradient {
    const INFO: HeuristicInfo =
        HeuristicInfo::new("gradient", "the error of extrapolating each pixel's gradient");

    fn build(
        &self,
        pixels: &SidePixels,
        budget: &mut Budget,
    ) -> Result<impl Dissimilarity + 'static, Stop> {
        Residuals::new(pixels, Pooling::MeanOfLogs, budget, |side| {
            let shown = pixels.line(side, 0);
            // The full slope would double the noise.
            let carry = |(edge, inner): (&Colour, Colour)| {
                [0, 1, 2].map(|channel| edge[channel] + 0.5 * (edge[channel] - inner[channel]))
            };
            let expected = shown.iter().zip(pixels.line(side, 1)).map(carry).collect();
            Prediction { shown, expected, weights: Prediction::EVEN_WEIGHTS.map(|w| w / 3.0) }
        })
    }
}
