use super::{Colour, Measure, Pooling, Prediction};
use crate::puzzles::HeuristicInfo;

pub(super) const MEASURE: Measure = Measure {
    info: HeuristicInfo::new("gradient", "how far the mate is from each pixel's slope, carried on"),
    pooling: Pooling::MeanOfLogs,
    prepare: |pixels| {
        Box::new(|side| {
            let shown = (pixels.line)(side, 0);
            // The full slope would double the noise.
            let carry = |(edge, inner): (&Colour, Colour)| {
                [0, 1, 2].map(|channel| edge[channel] + 0.5 * (edge[channel] - inner[channel]))
            };
            let expected = shown.iter().zip((pixels.line)(side, 1)).map(carry).collect();
            Prediction { shown, expected, weights: Prediction::EVEN_WEIGHTS.map(|w| w / 3.0) }
        })
    },
};
