//! Partial models as a heuristic in another process gets them. `adapter.py` reads them.

use serde_json::{Value, json};

use super::{
    number::Face,
    puzzle::{Kind, Puzzle},
    view::View,
};
use crate::script::Interface;

pub(super) const INTERFACE: Interface =
    Interface { function: "estimate", adapter: include_str!("adapter.py") };

const FACES: [Face; 2] = [Face::Top, Face::Bottom];

pub(super) fn setup(puzzle: &Puzzle) -> Value {
    let kind = |kind: &Kind| {
        json!({
            "number": kind.number(), "copies": kind.copies(),
            "joins": FACES.map(|face| kind.joins(face)), "positions": FACES.map(|face| kind.positions(face)),
        })
    };
    json!({ "bricks": puzzle.bricks(), "kinds": Vec::from_iter(puzzle.kinds().iter().map(kind)) })
}

/// The number of bricks, and eight bytes for each.
pub(super) fn write(view: &View<'_>, request: &mut Vec<u8>) {
    request.extend((view.placed().len() as u64).to_le_bytes());
    for brick in view.placed() {
        let kinds = view.puzzle().kinds();
        request.extend(brick.position().map(|coordinate| coordinate as u8));
        request.push(kinds.partition_point(|it| it.number() < brick.kind().number()) as u8);
        request.extend(FACES.map(|face| brick.open_places(face)));
        request.extend(FACES.map(|face| brick.open_joins(face) as u8));
    }
}
