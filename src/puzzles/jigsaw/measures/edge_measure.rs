//! The interface of edge measures, which compute the dissimilarity of two sides from their pixels.

use crate::{
    catalog::{HeuristicInfo, Settings},
    puzzles::jigsaw::{colour::Colour, costs::Dissimilarity, layout::SideId},
    search::{Budget, Stop},
};

/// A way to tell from their pixels how well two sides fit. In results it is a `heuristic`.
///
/// Add one with [`Jigsaw::with_measure`](crate::puzzles::jigsaw::Jigsaw::with_measure).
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

/// The pixels along the sides of a puzzle's pieces.
pub struct SidePixels<'a> {
    sides: usize,
    depth: usize,
    line: &'a (dyn Fn(SideId, usize) -> Vec<Colour> + Sync),
}

impl<'a> SidePixels<'a> {
    pub(in super::super) fn new(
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
