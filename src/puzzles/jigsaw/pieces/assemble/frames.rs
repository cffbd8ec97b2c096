//! Finds the frames that four-sided pieces may fill, by their count and their straight sides.

use std::{cmp::Reverse, collections::BTreeSet};

use crate::puzzles::jigsaw::{
    layout::{Frame, Layout, PieceId, Turns},
    pieces::matching::sides::Sides,
};

/// Faults in outlines may change the count of straight sides by this share.
const MISREAD_BORDER: f32 = 0.06;
/// Frames are tried that leave out up to so many things.
const MOST_EXTRAS: usize = 2;
/// Some long, thin frame suits almost any count of straight sides, also in a part of a puzzle.
const MOST_OBLONG: i32 = 3;

/// The frames with a place for all pieces but `extras`, and just about as long a border as the pieces
/// show, the likeliest last. An extra may have any number of straight sides.
pub(super) fn frames_of(sides: &Sides, extras: usize, misread: usize) -> Vec<Frame> {
    let pieces = sides.shapes.len() - extras;
    let border = sides.ids().filter(|&side| sides.is_straight(side)).count();
    let miscount = |frame: &Frame| {
        let length = 2 * (frame.rows + frame.columns) as usize;
        border.abs_diff(border.clamp(length, length + 4 * extras))
    };
    let misread = misread.max((MISREAD_BORDER * border as f32) as usize);
    let mut frames: Vec<Frame> = (1..=pieces.isqrt())
        .filter(|&rows| pieces.is_multiple_of(rows))
        .map(|rows| Frame { rows: rows as i32, columns: (pieces / rows) as i32 })
        .filter(|frame| if sides.are_plain { frame.rows > 1 } else { miscount(frame) <= misread })
        .collect();
    frames.sort_by_key(|frame| Reverse(miscount(frame)));
    frames
}

/// The frames that the pieces may fill, the likeliest first.
pub(super) fn likely_frames(sides: &Sides) -> Vec<Frame> {
    let counts = 0..=MOST_EXTRAS.min(sides.shapes.len().saturating_sub(1));
    let frames = counts.flat_map(|extras| frames_of(sides, extras, 0).into_iter().rev());
    frames.filter(|frame| frame.columns <= MOST_OBLONG * frame.rows).collect()
}

/// Fills the holes arbitrarily with the pieces that are left. An assembler leaves out a piece whose
/// faulty outline suits no place.
pub(super) fn top_up(layout: &mut Layout, pieces: usize) {
    *layout = layout.turned(Turns::NONE);
    let placed: BTreeSet<PieceId> = layout.0.values().map(|at| at.piece).collect();
    let loose = (0..pieces as u32).map(PieceId).filter(|piece| !placed.contains(piece));
    let holes: Vec<_> =
        layout.extent().spots().filter(|spot| !layout.0.contains_key(spot)).collect();
    layout.0.extend(holes.into_iter().zip(loose.map(PieceId::upright)));
}
