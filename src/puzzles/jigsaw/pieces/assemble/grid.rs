//! Assembles four-sided pieces with a tile assembler, and keeps the parts that can be trusted.

use std::{cmp::Reverse, collections::BTreeSet};

use crate::{
    puzzles::jigsaw::{
        costs::Costs,
        layout::{Frame, Layout, PieceId, SideId, Turns},
        pieces::{
            approach::Approach,
            assembly::JoinSet,
            judge::grid::Judge,
            matching::{
                camera::Shape,
                sides::{Sides, prepared},
            },
        },
    },
    search::{Budget, Stop},
};

/// Faults in outlines may change the count of straight sides by this share.
const MISREAD_BORDER: f32 = 0.06;

/// The frames that have as many places as there are pieces, and just about as long a border, the
/// likeliest last.
fn frames_of(sides: &Sides, pieces: usize) -> Vec<Frame> {
    let border = sides.ids().filter(|&side| sides.is_straight(side)).count();
    let miscount = |frame: &Frame| (2 * (frame.rows + frame.columns) as usize).abs_diff(border);
    let mut frames: Vec<Frame> = (1..=pieces.isqrt())
        .filter(|&rows| pieces.is_multiple_of(rows))
        .map(|rows| Frame { rows: rows as i32, columns: (pieces / rows) as i32 })
        .filter(|frame| miscount(frame) as f32 <= MISREAD_BORDER * border as f32)
        .collect();
    frames.sort_by_key(|frame| Reverse(miscount(frame)));
    frames
}

/// If as many holes as pieces are left, fills them arbitrarily. An assembler leaves out a piece
/// whose faulty outline suits no place.
fn top_up(layout: &mut Layout, pieces: usize) {
    if !layout.0.is_empty() && layout.extent().area() == pieces {
        *layout = layout.turned(Turns::NONE);
        let placed: BTreeSet<PieceId> = layout.0.values().map(|at| at.piece).collect();
        let loose = (0..pieces as u32).map(PieceId).filter(|piece| !placed.contains(piece));
        let holes: Vec<_> =
            layout.extent().spots().filter(|spot| !layout.0.contains_key(spot)).collect();
        layout.0.extend(holes.into_iter().zip(loose.map(PieceId::upright)));
    }
}

/// Assembles, keeps what holds together, and does the same with the rest for as long as that helps.
pub(crate) fn assemble(
    shapes: &[Shape],
    approach: &Approach,
    join_set: &mut JoinSet,
    budget: &mut Budget,
) -> Result<(), Stop> {
    let sides = prepared(shapes, approach, budget)?;
    let costs = Costs::new(shapes.len(), true, &sides, approach.method.threads, budget)?
        .with_straight_sides(|side| sides.is_straight(side));
    let judge = Judge::new(&sides, &costs);
    let mut rest: Vec<PieceId> = (0..shapes.len() as u32).map(PieceId).collect();
    let mut frames = frames_of(&sides, shapes.len());
    while rest.len() > 1 {
        let frame = frames.pop();
        // The pieces that are left are renumbered from 0, so their sides must be mapped back.
        let original = |side: SideId| side.on(rest[side.piece().index()]);
        let subset = |side, mate| costs.between(original(side), original(mate));
        let fewer = (rest.len() < shapes.len())
            .then(|| Costs::new(rest.len(), true, &subset, 1, budget))
            .transpose()?
            .map(|fewer| fewer.with_straight_sides(|side| costs.is_straight(original(side))));
        let (left, mut layout) = (fewer.as_ref().unwrap_or(&costs), Layout::default());
        let ended = (approach.method.assemble)(left, frame, &mut layout, budget);
        layout.0.values_mut().for_each(|at| at.piece = rest[at.piece.index()]);
        if rest.len() == shapes.len() {
            top_up(&mut layout, shapes.len());
        }
        let is_whole = judge.is_convincing(&layout);
        // The count of straight sides may have suggested a wrong frame.
        if frame.is_some() && ended.is_ok() && !is_whole {
            continue;
        }
        frames.clear();
        let kept = judge.keep(&layout, is_whole, join_set);
        ended?;
        if kept.is_empty() {
            break;
        }
        rest.retain(|piece| !kept.contains(piece));
    }
    Ok(())
}
