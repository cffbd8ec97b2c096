//! Mends a foreground mask: gives back print in the surface's colour, and takes off what is too thin
//! and long to be part of a piece.

use std::{collections::BTreeMap, ops::Range};

use super::splitting::{Blob, opened};
use crate::puzzles::jigsaw::pieces::{
    geometry::quantile,
    piece::Flaw,
    raster::{
        CHAMFER_STEP, Grid, Region, closed, connected_components, distance_transform, watershed,
    },
};

// Lengths and areas, as shares of a piece's.
/// The bare surface does not get through a gap of twice this in the shadow around a piece.
const LEAK: f32 = 0.015;
/// A larger patch of the surface's colour is the surface.
const LARGEST_PATCH: f32 = 0.35;
/// The edge of a piece is looked for within this distance of the bare surface.
const WIDEST_RIM: f32 = 0.05;
/// What is thinner than twice this is a side wall or a shadow, and no bite.
const THINNEST_BITE: f32 = 0.02;
/// A piece is mended only if it has a jagged bite or a loose fragment of this area. A smooth region
/// alone may be a socket with a hard shadow in it.
const PLAIN_BITE: f32 = 0.06;
const LARGEST_MENDED: f32 = 1.9;
/// Two fragments of the first area are pieces that lie close, and two of the second may be.
const LIKELY_PIECE: f32 = 0.5;
const POSSIBLE_PIECE: f32 = 0.3;
/// Up to this area, what has less than this share of the surface's light may be a shaded socket.
const LARGEST_SOCKET: f32 = 0.15;
const SHADE: f32 = 0.92;
/// All but this share of a bite's outer boundary is an edge of at least this sharpness.
const FAINT_SHARE: f32 = 0.5;
const SHARP_EDGE: f32 = 30.0;
/// A socket's boundary is about 3 times the root of its area. From this on, it is a pattern's.
const JAGGED: f32 = 6.0;
/// The gaps in a pattern are narrower than twice this.
const PATTERN_GAP: f32 = 0.1;
/// A stripe narrower than twice this may cut a piece into fragments, which have an area in this range.
const WIDEST_STRIPE: f32 = 0.12;
const FRAGMENTS: Range<f32> = 0.12..0.7;
/// A stripe runs across the piece, so it borders each fragment for this long. Two pieces seldom do.
const SHORTEST_STRIPE: f32 = 0.7;
/// The area of two fragments with their stripe.
const REJOINED: Range<f32> = 0.7..1.3;
/// What is thinner than twice the first and reaches farther than the second is a line or a shadow.
const THIN: f32 = 0.1;
const LONGEST_SPIKE: f32 = 0.5;

/// All that is not the open surface: the pieces, their shadows and what those enclose.
fn covered(bare: &Grid<bool>, size: f32) -> Grid<bool> {
    let reach = (LEAK * size).max(1.0) * CHAMFER_STEP;
    let mut covered = bare.map(|_| true);
    for region in connected_components(distance_transform(bare).map(|it| f32::from(it) > reach)) {
        if region.on_frame > 0 || region.cells.len() as f32 > LARGEST_PATCH * size * size {
            region.cells().for_each(|cell| covered[cell] = false);
        }
    }
    covered
}

/// The regions beside `things` that are print: a sharp edge parts them from the surface, where a
/// shadow fades out, or they lie within a pattern. `light` is a pixel's over the surface's there.
pub(super) fn bites(
    things: &Grid<bool>,
    bare: &Grid<bool>,
    sharpness: &Grid<u8>,
    light: impl Fn(usize) -> f32,
    size: f32,
) -> Grid<bool> {
    let depth = distance_transform(&covered(bare, size));
    let rim = (WIDEST_RIM + LEAK) * size * CHAMFER_STEP;
    let [surface, thing] = [1_u8, 2];
    let mut labels = things.like(|cell| match depth[cell] {
        _ if things[cell] => thing,
        0 => surface,
        depth if f32::from(depth) > rim => thing,
        _ => 0,
    });
    watershed(&mut labels, |cell| sharpness[cell]);
    let added = things.like(|cell| labels[cell] == thing && !things[cell]);
    let (mut bites, mut owners) = (things.map(|_| false), things.map(|_| 0_u32));
    let mended = connected_components(labels.map(|label| label == thing));
    for (number, region) in (0..).zip(&mended) {
        region.cells().for_each(|cell| owners[cell] = number);
    }
    let mut fragments = vec![Vec::new(); mended.len()];
    for part in connected_components(things.clone()) {
        fragments[owners[part.cells[0] as usize] as usize].push(part.cells.len() as f32);
    }
    let has_two = |owner: usize, least: f32| {
        fragments[owner].iter().filter(|&&area| area > least * size * size).count() > 1
    };
    let mut is_bitten = Vec::from_iter((0..mended.len()).map(|owner| has_two(owner, PLAIN_BITE)));
    let mut within_pattern = None;
    for bite in connected_components(opened(&added, (THINNEST_BITE * size).max(1.0))) {
        let is_outer = |cell: &usize| labels.around(*cell).iter().any(|&it| labels[it] == surface);
        let sharpest = |cell| sharpness.around(cell).map(|it| sharpness[it]).into_iter().max();
        let edge = quantile(
            bite.cells().filter(is_outer).filter_map(sharpest).map(f32::from),
            FAINT_SHARE,
        );
        let owner = owners[bite.cells[0] as usize] as usize;
        let is_one_piece = (mended[owner].cells.len() as f32) < LARGEST_MENDED * size * size
            && !has_two(owner, LIKELY_PIECE);
        let brightness = quantile(bite.cells().map(&light), 0.5).unwrap_or(0.0);
        let is_large = bite.cells.len() as f32 > LARGEST_SOCKET * size * size;
        let is_print = brightness > SHADE || is_large;
        let is_inner = |cell: &usize| things.around(*cell).iter().any(|&it| things[it]);
        let inner = bite.cells().filter(is_inner).count();
        let is_jagged = inner > 2 * bite.cells().filter(is_outer).count()
            && inner as f32 > JAGGED * (bite.cells.len() as f32).sqrt();
        let is_sharp = edge.is_none_or(|edge| edge > SHARP_EDGE);
        if is_one_piece && is_print && is_sharp {
            bite.cells().for_each(|cell| bites[cell] = true);
        } else if is_one_piece && is_jagged {
            // With no edge to go by, the piece ends where its pattern does.
            let within = within_pattern.get_or_insert_with(|| closed(things, PATTERN_GAP * size));
            bite.cells().for_each(|cell| bites[cell] = within[cell]);
        }
        let area = bite.cells().filter(|&cell| bites[cell]).count();
        is_bitten[owner] |= is_jagged && area as f32 > PLAIN_BITE * size * size;
    }
    bites.like(|cell| bites[cell] && is_bitten[owners[cell] as usize])
}

/// The narrow gaps between two things that are each too small for a piece, and together make one.
pub(super) fn stripes(things: &Grid<bool>, size: f32) -> Vec<Region> {
    let area = |region: &Region| region.cells.len() as f32 / (size * size);
    let mut fragments = connected_components(things.clone());
    fragments.retain(|region| region.on_frame == 0 && FRAGMENTS.contains(&area(region)));
    if fragments.len() < 2 {
        return Vec::new();
    }
    let mut owners = things.map(|_| None);
    for (number, fragment) in (0_u32..).zip(&fragments) {
        fragment.cells().for_each(|cell| owners[cell] = Some(number));
    }
    let filled = closed(&owners.map(|owner| owner.is_some()), WIDEST_STRIPE * size);
    let mut gaps = connected_components(things.like(|cell| filled[cell] && !things[cell]));
    gaps.retain(|gap| {
        let mut borders = BTreeMap::<u32, usize>::new();
        for cell in gap.cells() {
            let beside = owners.around(cell).into_iter().find_map(|it| owners[it]);
            beside.into_iter().for_each(|number| *borders.entry(number).or_default() += 1);
        }
        let areas = borders.keys().map(|&number| area(&fragments[number as usize]));
        borders.len() == 2
            && borders.values().all(|&length| length as f32 > SHORTEST_STRIPE * size)
            && REJOINED.contains(&(area(gap) + areas.sum::<f32>()))
    });
    gaps
}

/// Marks the blobs that were mended from several of the `unmended` things, which might be pieces.
pub(super) fn mark_rejoined(blobs: &mut [Blob], unmended: Grid<bool>, size: f32) {
    let width = unmended.width;
    let mut fragments = connected_components(unmended);
    fragments.retain(|region| region.cells.len() as f32 > POSSIBLE_PIECE * size * size);
    for blob in blobs.iter_mut().filter(|blob| blob.flaw.is_none()) {
        let is_within = |region: &&Region| {
            let samples = region.cells().step_by(region.cells.len().div_ceil(9));
            samples.filter(|&cell| blob.holds(cell, width)).count() > 4
        };
        blob.flaw = (fragments.iter().filter(is_within).count() > 1).then_some(Flaw::Rejoined);
    }
}

/// Takes off lines of the mat and strips of shadow that touch a piece.
pub(super) fn without_spikes(mut blob: Blob, size: f32) -> Blob {
    let reach = THIN * size * CHAMFER_STEP;
    let mut solid = blob.mask.clone();
    for hole in connected_components(blob.mask.map(|set| !set)).iter().filter(|it| it.on_frame == 0)
    {
        hole.cells().for_each(|cell| solid[cell] = true);
    }
    let thin = distance_transform(&solid).map(|depth| f32::from(depth) <= reach);
    let from_body = distance_transform(&thin).map(|distance| f32::from(distance) - reach);
    let beyond = blob.mask.like(|cell| blob.mask[cell] && from_body[cell] > CHAMFER_STEP);
    for spike in connected_components(beyond) {
        let is_long =
            spike.cells().any(|cell| from_body[cell] > LONGEST_SPIKE * size * CHAMFER_STEP);
        if is_long && 2 * spike.cells.len() < blob.area {
            spike.cells().for_each(|cell| blob.mask[cell] = false);
            blob.area -= spike.cells.len();
        }
    }
    // The thick parts of a spike are now loose.
    let mut parts = connected_components(blob.mask.clone());
    parts.sort_by_key(|part| part.cells.len());
    for cell in parts.iter().rev().skip(1).flat_map(|part| part.cells()) {
        blob.mask[cell] = false;
        blob.area -= 1;
    }
    blob
}
