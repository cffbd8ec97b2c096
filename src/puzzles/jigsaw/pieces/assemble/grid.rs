//! Assembles four-sided pieces with a tile assembler, and keeps the parts that can be trusted.

use rustc_hash::FxHashSet;

use super::frames::{frames_of, likely_frames, top_up};
use crate::{
    puzzles::jigsaw::{
        costs::Costs,
        layout::{Frame, Layout, PieceId, SideId},
        pieces::{
            approach::Approach,
            assembly::{JoinSet, most_extras},
            judge::{arrangements::MOST_ARRANGED, grid::Judge},
            matching::{
                camera::Shape,
                sides::{CLOSE_FITS, Sides, costs_of, prepared},
            },
        },
    },
    search::{Budget, Stop},
};

/// In a small frame, faults in outlines may change the count of straight sides by so many.
const MISREAD_SIDES: usize = 2;

/// The pieces that clearly fill a small frame, if there is one.
fn arranged(
    sides: &Sides,
    judge: &Judge,
    join_set: &mut JoinSet,
    budget: &mut Budget,
) -> Result<Option<FxHashSet<PieceId>>, Stop> {
    let pieces = sides.shapes.len();
    let counts = (0..pieces).filter(|&extras| extras <= most_extras(pieces - extras));
    let frames = counts
        .filter(|&extras| pieces <= MOST_ARRANGED && (extras == 0 || !sides.are_plain))
        .flat_map(|extras| frames_of(sides, extras, MISREAD_SIDES).into_iter().rev());
    for frame in frames.filter(|frame| frame.rows > 1) {
        if let Some(placed) = judge.arrange(frame, join_set, budget)? {
            return Ok(Some(placed));
        }
    }
    Ok(None)
}

/// Assembles, keeps what holds together, and does the same with the rest for as long as that helps.
pub(crate) fn assemble(
    shapes: &[Shape],
    approach: &Approach,
    join_set: &mut JoinSet,
    budget: &mut Budget,
) -> Result<(), Stop> {
    let sides = prepared(shapes, CLOSE_FITS, approach, budget)?;
    let costs = costs_of(&sides, &sides, approach, budget)?;
    let judge = Judge::new(&sides, &costs);
    join_set.clear_share = Some(judge.clear_share());
    join_set.may_be_whole = !likely_frames(&sides).is_empty();
    let mut rest: Vec<PieceId> = (0..shapes.len() as u32).map(PieceId).collect();
    let lay_out = |costs: &Costs, frame, budget: &mut Budget| {
        let mut layout = Layout::default();
        let ended = (approach.method.assemble)(costs, frame, &mut layout, budget);
        (layout, ended)
    };
    // The count of straight sides may suggest a wrong frame, so the last try is without one.
    let (mut layout, mut ended, mut is_whole) = (Layout::default(), Ok(()), false);
    for frame in frames_of(&sides, 0, 0).into_iter().rev().map(Some).chain([None]) {
        (layout, ended) = lay_out(&costs, frame, budget);
        if !layout.0.is_empty() && layout.extent().area() == shapes.len() {
            top_up(&mut layout, shapes.len());
        }
        is_whole = judge.is_convincing(&layout);
        if is_whole || ended.is_err() {
            break;
        }
    }
    let mut kept = None;
    if !is_whole && ended.is_ok() {
        // What holds together may show a frame that leaves extras out.
        let leaves_few = |frame: &Frame| {
            (1..=most_extras(frame.area())).contains(&shapes.len().saturating_sub(frame.area()))
        };
        if let Some(frame) = judge.sure_extent(&layout).filter(leaves_few) {
            let (framed, framed_ended) = lay_out(&costs, Some(frame), budget);
            (is_whole, ended) = (judge.is_convincing(&framed), framed_ended);
            layout = if is_whole { framed } else { layout };
        }
    }
    if !is_whole && ended.is_ok() {
        match arranged(&sides, &judge, join_set, budget) {
            Ok(placed) => kept = placed,
            Err(stop) => ended = Err(stop),
        }
    }
    let mut kept = kept.unwrap_or_else(|| judge.keep(&layout, is_whole, join_set));
    loop {
        ended?;
        rest.retain(|piece| !kept.contains(piece));
        if kept.is_empty() || rest.len() < 2 {
            return Ok(());
        }
        // The pieces that are left are renumbered from 0, so their sides must be mapped back.
        let original = |side: SideId| side.on(rest[side.piece().index()]);
        let subset = |side, mate| costs.between(original(side), original(mate));
        let fewer = Costs::new(rest.len(), true, &subset, 1, budget)?
            .with_straight_sides(|side| costs.is_straight(original(side)));
        (layout, ended) = lay_out(&fewer, None, budget);
        layout.0.values_mut().for_each(|at| at.piece = rest[at.piece.index()]);
        kept = judge.keep(&layout, false, join_set);
    }
}
