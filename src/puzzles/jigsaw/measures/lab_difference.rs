use super::{
    edge_measure::{EdgeMeasure, SidePixels},
    residuals::{Pooling, Prediction, Residuals},
};
use crate::{
    catalog::HeuristicInfo,
    puzzles::jigsaw::{colour::to_lab, costs::Dissimilarity},
    search::{Budget, Stop},
};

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
