//! Jigsaws of shaped pieces, from photos: segment, undo the camera, match, assemble.

pub(crate) mod assembly;
mod canvas;
pub(crate) mod drawing;
mod fit;
pub(crate) mod geometry;
mod lens;
pub(crate) mod listing;
mod outline;
pub(crate) mod photos;
pub(crate) mod piece;
pub(crate) mod rating;
pub(crate) mod segment;
mod sides;
mod stretches;
pub(crate) mod synthetic;
#[cfg(test)]
mod tests;

use assembly::{Assembly, Joining};
use fit::Slack;
use lens::Lens;
use listing::Listing;
use piece::Piece;

use super::{
    method::{Evidence, Matching, Method, PieceSettings},
    vision::Vision,
};
use crate::{
    puzzles::Attempt,
    search::{Budget, Status, Stop},
};

/// With more pieces than this, a grid that is mostly in doubt is not tried again by stretches.
const MOST_RETRIED: usize = 120;

/// How pieces are looked at and put together.
#[derive(Clone, Copy)]
pub(crate) struct Approach<'a> {
    method: &'a Method,
    vision: Vision,
    evidence: Evidence,
    /// Whether the pieces have four sides, if the user says.
    by_sides: Option<bool>,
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
        }
    }

    /// The camera can be found only from shapes.
    fn by_everything(&self) -> Self {
        let evidence =
            if self.evidence == Evidence::Colour { Evidence::Both } else { self.evidence };
        Self { evidence, ..*self }
    }
}

fn attempt<'a>(
    pieces: &'a [Piece],
    by_sides: bool,
    approach: &Approach,
    budget: &mut Budget,
) -> (Assembly<'a>, usize, Result<(), Stop>) {
    let (mut lens, mut joining) = (Lens::new(pieces), Joining::default());
    let calibrated =
        if by_sides { sides::calibrate } else { stretches::calibrate }(&mut lens, approach, budget);
    let (shapes, assemble) =
        (lens.shapes(), if by_sides { sides::assemble } else { stretches::assemble });
    let ended = calibrated.and_then(|()| assemble(&shapes, approach, &mut joining, budget));
    let sure = joining.sure_joins();
    (Assembly::new(shapes, lens.unit, joining), sure, ended)
}

/// The best that was found, also when a limit ended the search.
pub(crate) fn solve<'a>(
    pieces: &'a [Piece],
    approach: &Approach,
    budget: &mut Budget,
) -> (Assembly<'a>, Attempt) {
    let oddness = || sides::Sides::new(&Lens::new(pieces).shapes(), Slack::LOOSE).oddness;
    let by_sides = approach.by_sides.unwrap_or_else(|| oddness() <= sides::MOST_ODDNESS);
    let (mut assembly, sure, mut ended) = attempt(pieces, by_sides, approach, budget);
    let may_retry =
        ended.is_ok() && approach.by_sides.is_none() && (pieces.len() <= MOST_RETRIED || !by_sides);
    if may_retry && 20 * assembly.largest_sure_part() < 19 * pieces.len() {
        let (other, other_sure, other_ended) = attempt(pieces, !by_sides, approach, budget);
        (assembly, ended) = (if other_sure > sure { other } else { assembly }, other_ended);
    }
    let status = match ended {
        Err(stop) => stop.into(),
        Ok(()) if assembly.is_solved() => Status::Solved,
        Ok(()) => Status::Incomplete,
    };
    let detail = (status == Status::Incomplete)
        .then(|| "the sure joins do not hold all pieces together".into());
    let answer = Some(Listing::of(&assembly).to_csv());
    (assembly, Attempt { answer, detail, ..Attempt::ended(status) })
}
