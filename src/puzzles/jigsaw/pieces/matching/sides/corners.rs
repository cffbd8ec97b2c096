//! Finds a piece's four corners: the curvature peaks that come closest to forming a rectangle.

use std::f32::consts::FRAC_PI_2;

use crate::puzzles::jigsaw::pieces::{
    curve::{Outline, area},
    geometry::Point,
};

/// A corner's arms are the outline between these many points away from it.
const ARM: [isize; 2] = [4, 13];
const CANDIDATES: usize = 18;
/// Wear takes no more than this off a corner, as a share of a side.
const MOST_WORN: f32 = 0.12;
/// A candidate turns by this many radians, summed over two reaches, and by more than the points beside it.
const LEAST_TURN: f32 = 0.4;
const REACHES: [isize; 2] = [3, 7];
const BESIDE: isize = 5;

// Penalty weights, where a squared radian of deviation from a right angle costs 1.
const BY_BLUNTNESS: f32 = 0.5;
/// The penalty for an arm that does not point along its side.
const BY_STRAY_ARM: f32 = 0.4;
/// The penalty for the squared logarithm of the share of the area that the four corners enclose.
const BY_AREA: f32 = 2.0;
/// The penalty for an outline that has no four corners.
const WORST_FAULT: f32 = 100.0;

#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub place: isize,
    /// Where the arms meet, which wear does not move.
    pub tip: Point,
    pub arriving: Point,
    pub leaving: Point,
    /// How unlike a sharp right angle it is.
    bluntness: f32,
}

fn corner(outline: &Outline, place: isize) -> Corner {
    let at = |offset: isize| outline.at(place + offset);
    let (arriving, leaving) =
        ((at(-ARM[0]) - at(-ARM[1])).unit(), (at(ARM[1]) - at(ARM[0])).unit());
    let ahead = (at(ARM[0]) - at(-ARM[0])).cross(leaving) / arriving.cross(leaving);
    let tip =
        if (0.0..MOST_WORN).contains(&ahead) { at(-ARM[0]) + arriving * ahead } else { at(0) };
    let middle = (ARM[0] + ARM[1]) / 2;
    let bend = |way: isize| {
        (at(way * middle) - at(way * ARM[0])).angle_to(at(way * ARM[1]) - at(way * middle))
            * way as f32
    };
    let is_round = (bend(1) + bend(-1)).max(0.0);
    let bluntness = BY_BLUNTNESS
        * ((FRAC_PI_2 - arriving.angle_to(leaving)).max(0.0).powi(2) + is_round * is_round);
    Corner { place, tip, arriving, leaving, bluntness }
}

/// The best `choices` of four corners, clockwise, the best first. Each comes with how far it is from
/// a rectangle of the piece's area with its arms along the sides: below 1 for an ordinary piece.
pub(super) fn corners(outline: &Outline, choices: usize) -> Vec<([Corner; 4], f32)> {
    let turning = |place: isize| {
        let at = |offset: isize| outline.at(place + offset);
        REACHES.map(|reach| (at(0) - at(-reach)).angle_to(at(reach) - at(0))).iter().sum::<f32>()
    };
    let turns: Vec<f32> = (0..outline.count()).map(turning).collect();
    let is_peak = |&place: &isize| {
        let own = turns[place as usize];
        own > LEAST_TURN
            && (place - BESIDE..=place + BESIDE).all(|other| turns[outline.wrap(other)] <= own)
    };
    let mut found: Vec<Corner> =
        (0..outline.count()).filter(is_peak).map(|place| corner(outline, place)).collect();
    let unpromising = |corner: &Corner| {
        corner.bluntness + (corner.arriving - corner.leaving).angle_to(corner.tip).powi(2)
    };
    found.sort_by(|a, b| unpromising(a).total_cmp(&unpromising(b)));
    found.truncate(CANDIDATES);
    found.sort_by_key(|corner| corner.place);
    let whole = area(&outline.points);
    let side = |from: &Corner, to: &Corner| {
        let chord = to.tip - from.tip;
        from.bluntness
            + BY_STRAY_ARM
                * (chord.angle_to(from.leaving).powi(2) + chord.angle_to(to.arriving).powi(2))
    };
    let sides: Vec<Vec<f32>> =
        found.iter().map(|from| found.iter().map(|to| side(from, to)).collect()).collect();
    let mut best =
        vec![
            ([0, 1, 2, 3].map(|n| corner(outline, n * outline.count() / 4)), WORST_FAULT);
            choices
        ];
    let after = |first: usize| first + 1..found.len();
    for (a, b) in (0..found.len()).flat_map(|a| after(a).map(move |b| (a, b))) {
        for (c, d) in after(b).flat_map(|c| after(c).map(move |d| (c, d))) {
            let of_sides = sides[a][b] + sides[b][c] + sides[c][d] + sides[d][a];
            if of_sides >= best[choices - 1].1 {
                continue;
            }
            let four = [a, b, c, d].map(|n| found[n]);
            let tips = four.map(|corner| corner.tip);
            let chord = |n: usize| tips[(n + 1) % 4] - tips[n % 4];
            let askew: f32 =
                (0..4).map(|n| (chord(n).angle_to(chord(n + 1)) - FRAC_PI_2).powi(2)).sum();
            let unfilled = libm::logf((area(&tips) / whole).max(0.01));
            let fault = of_sides + askew + BY_AREA * unfilled * unfilled;
            best.insert(best.partition_point(|known| known.1 <= fault), (four, fault));
            best.truncate(choices);
        }
    }
    best
}
