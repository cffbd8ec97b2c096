//! The settings of a run that all stages of solving shaped pieces share.

use crate::puzzles::jigsaw::{
    method::{Evidence, Matching, Method, PieceSettings},
    vision::Vision,
};

/// How pieces are looked at and put together.
#[derive(Clone, Copy)]
pub(crate) struct Approach<'a> {
    pub(super) method: &'a Method,
    pub(super) vision: Vision,
    pub(super) evidence: Evidence,
    /// Whether the pieces have four sides, if the user says.
    pub(super) by_sides: Option<bool>,
    /// How far apart the corners of mates lie where they do not meet, as a share of a piece's side.
    /// It is 0 unless the pieces have shown that their maker staggers the rows.
    pub(super) stagger: f32,
}

impl<'a> Approach<'a> {
    pub fn new(method: &'a Method, vision: Vision) -> Self {
        let PieceSettings { evidence, matching } = method.for_pieces;
        let is_blind = vision == Vision::Shape && evidence == Evidence::Both;
        Self {
            method,
            vision,
            evidence: if is_blind { Evidence::Shape } else { evidence },
            by_sides: (matching != Matching::Auto).then_some(matching == Matching::Sides),
            stagger: 0.0,
        }
    }

    /// The same with shape as evidence too, since the camera cannot be calibrated by colour alone.
    pub(super) fn by_everything(&self) -> Self {
        let evidence =
            if self.evidence == Evidence::Colour { Evidence::Both } else { self.evidence };
        Self { evidence, ..*self }
    }
}
