//! Assembles a complete puzzle whose cuts are so alike that few sides have a clear mate. Loops of
//! joins then say what single joins cannot.

use super::{
    annealing::anneal,
    beliefs::Beliefs,
    frames::{likely_frames, top_up},
};
use crate::{
    puzzles::jigsaw::{
        layout::Layout,
        pieces::{
            approach::Approach,
            assembly::JoinSet,
            judge::{grid::Judge, places::in_place},
            matching::{
                camera::{Contact, Shape},
                sides::{costs_of, prepared},
            },
        },
    },
    search::{Budget, Stop},
};

/// Each side is fitted closely to so many others while the cameras are calibrated, and then to more,
/// as its true mate may be far down its list.
const FIRST_CLOSE_FITS: usize = 64;
const LAST_CLOSE_FITS: usize = 256;
/// What a certain join's cost falls by, for the assembler.
const BY_BELIEF: f32 = 1.0;
/// Gains are clipped a little below that of a side's tenth best mate, and here many true mates are
/// worse. Smaller costs move that bound out.
const SCALE: f32 = 0.3;

pub(crate) fn likely(
    shapes: &[Shape],
    approach: &Approach,
    budget: &mut Budget,
) -> Result<Vec<Contact>, Stop> {
    let sides = prepared(shapes, FIRST_CLOSE_FITS, approach, budget)?;
    let beliefs = Beliefs::new(&costs_of(&sides, &sides, approach, budget)?, budget)?;
    Ok(beliefs.firm().into_iter().map(|[side, mate]| sides.contact(side, mate)).collect())
}

/// Adds a full frame, if there is a convincing one, and otherwise nothing.
pub(crate) fn assemble(
    shapes: &[Shape],
    approach: &Approach,
    join_set: &mut JoinSet,
    budget: &mut Budget,
) -> Result<(), Stop> {
    let sides = prepared(shapes, LAST_CLOSE_FITS, approach, budget)?;
    let costs = costs_of(&sides, &sides, approach, budget)?;
    let (beliefs, judge) = (Beliefs::new(&costs, budget)?, Judge::new(&sides, &costs));
    join_set.clear_share = Some(judge.clear_share());
    let scaled = |side, mate| SCALE * costs.between(side, mate);
    // Beliefs are overconfident, so they only guide the assembler. The judge goes by the costs.
    let guided = |side, mate| scaled(side, mate) - SCALE * BY_BELIEF * beliefs.of(side, mate);
    let guided = costs_of(&sides, &guided, approach, budget)?;
    let scaled = costs_of(&sides, &scaled, approach, budget)?;
    for frame in likely_frames(&sides) {
        let mut layout = Layout::default();
        (approach.method.assemble)(&guided, Some(frame), &mut layout, budget)?;
        if layout.extent().area() != frame.area() {
            continue;
        }
        top_up(&mut layout, shapes.len());
        anneal(&mut layout, &scaled, budget)?;
        if judge.keep_by_places(&layout, &in_place(&layout, &scaled), join_set) {
            break;
        }
    }
    Ok(())
}
