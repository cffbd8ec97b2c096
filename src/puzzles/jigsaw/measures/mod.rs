//! Edge measures: how well two sides fit, by the pixels along them.

mod colour_difference;
mod gradient;
mod lab_difference;
mod learned;
mod mahalanobis;
mod residuals;
mod whitening;

pub(super) use colour_difference::ColourDifference;
pub(super) use gradient::Gradient;
pub(super) use lab_difference::{LabDifference, to_lab};
pub(super) use learned::Learned;
pub(super) use mahalanobis::Mahalanobis;
pub use residuals::{Pooling, Prediction, Residuals};

use super::{costs::Dissimilarity, layout::SideId};
use crate::{
    catalog::{HeuristicInfo, Settings},
    search::{Budget, Stop},
};

/// A way to tell from their pixels how well two sides fit. In results it is a `heuristic`.
///
/// Add one with [`Jigsaw::with_measure`](super::Jigsaw::with_measure).
pub trait EdgeMeasure: Settings + Send + Sync {
    /// Its name and its line of help.
    const INFO: HeuristicInfo;

    /// Studies a puzzle and keeps what the comparisons need. This is timed as part of the run. For
    /// shaped pieces it is called again whenever their outlines have been corrected.
    ///
    /// # Errors
    /// The budget ran out.
    fn build(
        &self,
        pixels: &SidePixels,
        budget: &mut Budget,
    ) -> Result<impl Dissimilarity + 'static, Stop>;
}

/// The three channels of a pixel.
pub type Colour = [f32; 3];

/// The pixels along the sides of a puzzle's pieces.
pub struct SidePixels<'a> {
    sides: usize,
    depth: usize,
    line: &'a (dyn Fn(SideId, usize) -> Vec<Colour> + Sync),
}

impl<'a> SidePixels<'a> {
    pub(super) fn new(
        sides: usize,
        depth: usize,
        line: &'a (dyn Fn(SideId, usize) -> Vec<Colour> + Sync),
    ) -> Self {
        Self { sides, depth, line }
    }

    /// Every side of every piece, in the order of [`SideId::index`].
    pub fn sides(&self) -> impl ExactSizeIterator<Item = SideId> + use<> {
        (0..self.sides as u32).map(SideId)
    }

    /// How many lines a side has, from the outermost inward. At least 2.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// A side's line at some depth from 0, in sRGB from 0 to 255. All lines are equally long and run
    /// clockwise around their piece, so a mate's runs the other way.
    pub fn line(&self, side: SideId, depth: usize) -> Vec<Colour> {
        (self.line)(side, depth)
    }
}

pub(super) fn colour_distance(a: Colour, b: Colour) -> f32 {
    minus(&a, &b).iter().map(|value| value * value).sum::<f32>().sqrt()
}

fn minus(a: &Colour, b: &Colour) -> Colour {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}
