use super::{Expectation, Measure, Pooling};
use crate::puzzles::HeuristicInfo;

pub(super) const MEASURE: Measure = Measure {
    info: HeuristicInfo::new("colour-difference", "the squared RGB difference across the join"),
    pooling: Pooling::LogOfMean(8),
    prepare: |rims| Box::new(|side| Expectation::unchanged((rims.line)(side, 0))),
};
