use super::{
    edge_measure::{EdgeMeasure, SidePixels},
    residuals::{Pooling, Prediction, Residuals},
};
use crate::{
    catalog::HeuristicInfo,
    puzzles::jigsaw::costs::Dissimilarity,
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
