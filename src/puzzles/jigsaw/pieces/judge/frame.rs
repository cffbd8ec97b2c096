//! Tells whether a group of pieces is a whole puzzle, beside which other things are extras.

use crate::puzzles::jigsaw::pieces::{
    assembly::Assembly,
    distance_field::DistanceField,
    geometry::{bounds, point},
};

/// No place in a full rectangle is farther than this from a piece, as a share of a piece's side.
const WIDEST_GAP: f32 = 0.1;

/// Whether the largest group, as it is laid out, fills an upright rectangle.
pub(crate) fn fills_rectangle(Assembly { shapes, placements, .. }: &Assembly) -> bool {
    let members = || shapes.iter().zip(placements).filter(|(_, at)| at.group == Some(0));
    let [low, high] = bounds(
        members().flat_map(|(shape, at)| shape.outline.points.iter().map(|&it| at.pose.apply(it))),
    );
    let fields: Vec<_> = members()
        .map(|(shape, at)| (DistanceField::new(&shape.outline), at.pose.inverse()))
        .collect();
    let steps = |from: f32, to: f32| {
        (1..((to - from) / WIDEST_GAP) as usize).map(move |step| from + step as f32 * WIDEST_GAP)
    };
    let mut places =
        steps(low.y, high.y).flat_map(|y| steps(low.x, high.x).map(move |x| point(x, y)));
    !fields.is_empty()
        && places.all(|at| {
            let mut near = fields.iter().filter_map(|(field, back)| field.locate(back.apply(at)));
            near.any(|(_, distance)| distance < WIDEST_GAP)
        })
}
