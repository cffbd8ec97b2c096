//! The stretch between two corners.

use super::corners::Corner;
use crate::puzzles::jigsaw::pieces::{
    curve::{Outline, Stretch},
    geometry::Point,
    matching::fit::Sketch,
};

/// A side that strays no farther from a line is on the border.
const STRAIGHT: f32 = 0.024;

pub(super) struct Side {
    pub stretch: Stretch,
    pub tips: [Point; 2],
    pub forward: Sketch<24>,
    pub backward: Sketch<24>,
    pub is_straight: bool,
}

impl Side {
    pub fn between(outline: &Outline, corners: [Corner; 4]) -> [Self; 4] {
        std::array::from_fn(|n| {
            let (from, to) = (corners[n], corners[(n + 1) % 4]);
            let stretch = Stretch {
                first: from.place,
                last: to.place + isize::from(n == 3) * outline.count(),
            };
            // The corners of a whole puzzle may be rounded.
            let middle = Stretch { first: stretch.at(0.12), last: stretch.at(0.88) };
            Self {
                stretch,
                tips: [from.tip, to.tip],
                forward: Sketch::new(outline, stretch.spread(24)),
                backward: Sketch::new(outline, stretch.spread(24).rev()),
                is_straight: Sketch::<24>::new(outline, middle.spread(24)).bend() < STRAIGHT,
            }
        })
    }
}
