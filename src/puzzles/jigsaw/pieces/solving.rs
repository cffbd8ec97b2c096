//! The stages that follow the outlines, in turn.

use super::{
    approach::Approach,
    assemble::{grid, groups},
    assembly::{Assembly, Joining},
    listing::Listing,
    matching::{fit::Slack, lens::Lens, sides, stretches},
    piece::Piece,
};
use crate::{
    puzzles::Attempt,
    search::{Budget, Status, Stop},
};

/// With more pieces than this, a grid that is mostly in doubt is not tried again by stretches.
const MOST_RETRIED: usize = 120;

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
        (lens.shapes(), if by_sides { grid::assemble } else { groups::assemble });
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
