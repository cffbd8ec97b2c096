use super::{Expectation, Measure};
use crate::puzzles::HeuristicInfo;

pub(super) const MEASURE: Measure = Measure {
    info: HeuristicInfo::new("colour-difference", "the squared RGB difference across the join"),
    expect: |edge, _| Expectation {
        pixels: edge.to_vec(),
        weights: [1.0, 0.0, 1.0, 0.0, 0.0, 1.0],
    },
};
