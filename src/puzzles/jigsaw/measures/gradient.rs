//! An edge measure that extrapolates each side's gradient across the join.

use super::{
    edge_measure::{EdgeMeasure, SidePixels},
    residuals::{Pooling, Prediction, Residuals},
};
use crate::{
    catalog::HeuristicInfo,
    puzzles::jigsaw::{colour::Colour, costs::Dissimilarity},
    search::{Budget, Stop},
};

crate::settings! {
    pub(crate) struct Gradient {}
}

impl EdgeMeasure for Gradient {
    const INFO: HeuristicInfo =
        HeuristicInfo::new("gradient", "how far the mate is from each pixel's slope, carried on");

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
