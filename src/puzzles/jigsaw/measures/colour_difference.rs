use super::{Measure, Pooling, Prediction};
use crate::puzzles::HeuristicInfo;

pub(super) const MEASURE: Measure = Measure {
    info: HeuristicInfo::new("colour-difference", "the squared RGB difference across the join"),
    pooling: Pooling::LogOfMean(8),
    prepare: |pixels| Box::new(|side| Prediction::unchanged((pixels.line)(side, 0))),
};
