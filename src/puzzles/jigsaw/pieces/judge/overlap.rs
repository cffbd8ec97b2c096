//! Finds pieces that overlap in an assembly, which shows that a join between them is false.

use std::collections::BTreeSet;

use crate::puzzles::jigsaw::pieces::{
    assembly::Assembly,
    distance_field::DistanceField,
    geometry::{Point, bounds, point},
};

/// The largest overlap, as a share of a piece: about two knobs, more than a faulty outline adds.
const MOST_SHARED: f32 = 0.12;
/// The spacing of the sample points that measure a piece's area.
const SPACING: f32 = 0.05;

fn inner_points(field: &DistanceField) -> Vec<Point> {
    let [low, high] = bounds(field.outline.points.iter().copied());
    let steps = |from: f32, to: f32| {
        (0..=((to - from) / SPACING) as usize).map(move |step| from + step as f32 * SPACING)
    };
    let all = steps(low.y, high.y).flat_map(|y| steps(low.x, high.x).map(move |x| point(x, y)));
    all.filter(|&at| field.holds(at)).collect()
}

/// The pieces to take out: of two that overlap, the one with fewer sure joins.
pub(crate) fn overlapping(assembly: &Assembly) -> BTreeSet<usize> {
    let Assembly { shapes, placements, joins, .. } = assembly;
    let fields: Vec<_> = shapes.iter().map(|shape| DistanceField::new(&shape.outline)).collect();
    let mut support = vec![0; shapes.len()];
    for piece in joins.iter().filter(|join| join.sure).flat_map(|join| join.pieces()) {
        support[piece] += 1;
    }
    let mut overlapping = BTreeSet::new();
    for (a, own) in placements.iter().enumerate().filter(|(_, at)| at.group.is_some()) {
        let inner = inner_points(&fields[a]);
        for (b, other) in placements[..a].iter().enumerate() {
            let reach = fields[a].radius + fields[b].radius;
            let is_near = (own.pose.shift - other.pose.shift).length() < reach;
            if is_near && !overlapping.contains(&a) && !overlapping.contains(&b) {
                let pose = own.pose.then(other.pose.inverse());
                let shared = inner.iter().filter(|&&at| fields[b].holds(pose.apply(at))).count();
                if shared as f32 > MOST_SHARED * inner.len() as f32 {
                    overlapping.insert(if support[b] < support[a] { b } else { a });
                }
            }
        }
    }
    overlapping
}
