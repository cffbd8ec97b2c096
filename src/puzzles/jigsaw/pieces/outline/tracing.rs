//! Traces a blob's contour, snaps it to edges as an active contour, and refines it to sub-pixels.

use crate::puzzles::jigsaw::{
    colour::Colour,
    pieces::{
        curve::{Outline, smoothed},
        geometry::{Point, median, point},
        raster::connected_components,
        segment::Blob,
    },
};

/// With less contrast than this, the mask's own edge stands.
const LEAST_CONTRAST: f32 = 10.0;

/// The middles of the pixel sides around the blob's largest part, clockwise. Holes are ignored.
pub(super) fn trace(blob: &Blob) -> Vec<Point> {
    let largest =
        connected_components(blob.mask.clone()).into_iter().max_by_key(|region| region.cells.len());
    let (first, width) =
        (largest.map_or(0, |region| region.cells[0] as isize), blob.mask.width as isize);
    let is_set = |x: isize, y: isize| blob.mask[(y * width + x) as usize];
    let start = (first % width, first / width);
    let (mut points, (mut x, mut y), (mut dx, mut dy)) = (Vec::new(), start, (1, 0));
    while points.is_empty() || (x, y) != start {
        let middle =
            |origin: isize, at: isize, step: isize| (origin + at) as f32 + step as f32 / 2.0;
        points.push(point(middle(blob.origin[0], x, dx), middle(blob.origin[1], y, dy)));
        (x, y) = (x + dx, y + dy);
        let ahead =
            |side: isize| is_set(x + (dx - side * dy - 1) / 2, y + (dy + side * dx - 1) / 2);
        (dx, dy) = match (ahead(1), ahead(-1)) {
            (false, _) => (-dy, dx),
            (true, true) => (dy, -dx),
            (true, false) => (dx, dy),
        };
    }
    points
}

/// The curve near `polygon` that best combines smoothness with lying on sharp edges, by dynamic
/// programming. It bridges the places where a mask strays into a print or down a piece's wall.
pub(super) fn snapped_to_edges(
    polygon: Vec<Point>,
    size: f32,
    sharpness: impl Fn(Point) -> f32,
) -> Vec<Point> {
    const OFFSETS: usize = 21;
    /// The path runs this many points past both ends of the closed curve, so that they agree.
    const RUN_UP: isize = 20;
    /// The price of a squared change of offset, and of an offset, where a sharp edge earns 1.
    const STIFFNESS: f32 = 0.03;
    const PULL: f32 = 0.008;
    /// The spacing of offsets, as a share of a piece's side. Points are three times as far apart.
    const STEP: f32 = 0.005;
    /// An edge of this share of the sharpest nearby is as good as that.
    const SHARP_ENOUGH: f32 = 0.9;
    let step = size * STEP;
    let base = Outline::new(&smoothed(Outline::new(&polygon, 3.0 * step).points, 6), 3.0 * step);
    let distance = |offset: usize| (offset as f32 - (OFFSETS / 2) as f32) * step;
    let (mut totals, mut choices) = ([0.0_f32; OFFSETS], Vec::new());
    for place in -RUN_UP..base.count() + RUN_UP {
        let seen: [f32; OFFSETS] =
            std::array::from_fn(|n| sharpness(base.at(place) + base.normal(place) * distance(n)));
        let sharp = SHARP_ENOUGH * seen.into_iter().fold(1.0, f32::max);
        let from: [(f32, usize); OFFSETS] = std::array::from_fn(|to| {
            let near = to.saturating_sub(4)..(to + 5).min(OFFSETS);
            let moves =
                near.map(|from| (totals[from] - STIFFNESS * from.abs_diff(to).pow(2) as f32, from));
            moves.fold((f32::MIN, to), |best, next| if next.0 > best.0 { next } else { best })
        });
        totals = std::array::from_fn(|n| {
            from[n].0 + (seen[n] / sharp).min(1.0) - PULL * distance(n).abs() / step
        });
        choices.push(from.map(|(_, from)| from));
    }
    let (mut offset, mut offsets) = (OFFSETS / 2, vec![0; choices.len()]);
    for (chosen, from) in offsets.iter_mut().zip(&choices).rev() {
        (*chosen, offset) = (offset, from[offset]);
    }
    base.grown(|place| distance(offsets[(place + RUN_UP) as usize]))
}

/// Moves each point to where the colour is halfway between what lies inside and what lies outside,
/// `reach` half pixels to either side.
pub(super) fn subpixel(
    polygon: Vec<Point>,
    reach: i32,
    colour: impl Fn(Point) -> Colour,
) -> Vec<Point> {
    let outline = Outline::new(&smoothed(Outline::new(&polygon, 1.0).points, 2), 1.0);
    let offset = |place: isize| {
        let at =
            |halves: i32| colour(outline.at(place) + outline.normal(place) * (halves as f32 / 2.0));
        let (inside, outside) = (at(-reach), at(reach));
        let across = [0, 1, 2].map(|n| inside[n] - outside[n]);
        let contrast: f32 = across.iter().map(|value| value * value).sum();
        let above_half = |halves: i32| {
            let seen = at(halves);
            (0..3).map(|n| (seen[n] - outside[n]) * across[n]).sum::<f32>() / contrast - 0.5
        };
        let outward = above_half(0) > 0.0;
        let crossing =
            (0..reach - 1).map(|n| if outward { n } else { -1 - n }).find_map(|halves| {
                let (before, after) = (above_half(halves), above_half(halves + 1));
                (before > 0.0 && after <= 0.0)
                    .then(|| (halves as f32 + before / (before - after)) / 2.0)
            });
        crossing.filter(|_| contrast > LEAST_CONTRAST * LEAST_CONTRAST).unwrap_or(0.0)
    };
    let offsets: Vec<f32> = (0..outline.count()).map(offset).collect();
    let steady = |place| median((place - 2..=place + 2).map(|n| offsets[outline.wrap(n)]));
    smoothed(outline.grown(|place| steady(place).unwrap_or(0.0)), 2)
}
