//! Turns the blobs of a segmented photo into pieces with sub-pixel outlines.

mod face;
mod histogram;
mod total_variation;
mod tracing;
mod wall;

use face::Faces;
use image::{GrayImage, RgbImage, imageops};

use super::{
    curve::{Outline, area, centroid, smoothed},
    geometry::{Point, point},
    piece::{Cutout, Piece, colour_at},
    segment::{Blob, Ground, Segmented, Surface},
};
use crate::puzzles::jigsaw::colour::Colour;

/// In half pixels: how far from an edge the colours on its two sides are pure. Beside a face, the
/// wall is too narrow to go as far.
const CLEAR_OF_EDGE: i32 = 6;
const CLEAR_OF_FACE: i32 = 3;
/// A face's edge is faint, so it is smoothed more: at points this far apart, as a share of a piece's
/// side, and then by so many passes over points a pixel apart.
const FACE_STEP: f32 = 0.015;
const FACE_SMOOTHING: usize = 6;
/// The pixels that are kept around a blob.
const CUTOUT_MARGIN: u32 = 3;

pub(super) fn outlined(Segmented { blobs, factor, ground }: &Segmented) -> Vec<Piece> {
    let in_photo =
        |outline: Vec<Point>| Vec::from_iter(outline.into_iter().map(|at| at * *factor as f32));
    let piece = |blob: &Blob, outline, silhouette: Option<_>, cutout| {
        let outline = in_photo(outline);
        let (centre, area, silhouette) =
            (centroid(&outline), area(&outline), silhouette.map(in_photo));
        Piece { photo: 0, centre, area, outline, silhouette, cutout, flaw: blob.flaw }
    };
    match ground {
        Ground::Stencil { shape, colours } => {
            let cut = |blob| colours.as_ref().map(|colours| cutout(blob, colours, None, *factor));
            blobs.iter().map(|blob| piece(blob, in_stencil(blob, shape), None, cut(blob))).collect()
        }
        Ground::Surface(surface) => {
            let faces = Faces::learn(blobs, surface);
            let on_surface = |blob: &Blob| {
                let cut =
                    cutout(blob, &surface.picture, Some(surface.colour(blob.middle())), *factor);
                piece(
                    blob,
                    of_face(&faces.of(blob), surface),
                    Some(silhouette(blob, surface)),
                    Some(cut),
                )
            };
            blobs.iter().map(on_surface).collect()
        }
    }
}

fn in_stencil(blob: &Blob, shape: &GrayImage) -> Vec<Point> {
    let (width, height) = shape.dimensions();
    tracing::subpixel(tracing::trace(blob), CLEAR_OF_EDGE, |at| {
        let is_inside = at.x >= 0.0 && at.y >= 0.0 && at.x <= width as f32 && at.y <= height as f32;
        if is_inside { colour_at(shape, at) } else { [0.0; 3] }
    })
}

fn silhouette(blob: &Blob, Surface { picture, size, sharpness, .. }: &Surface) -> Vec<Point> {
    let steady =
        tracing::snapped_to_edges(tracing::trace(blob), *size, |at| colour_at(sharpness, at)[0]);
    tracing::subpixel(steady, CLEAR_OF_EDGE, |at| colour_at(picture, at))
}

fn of_face(face: &Blob, Surface { picture, size, .. }: &Surface) -> Vec<Point> {
    let coarse = smoothed(Outline::new(&tracing::trace(face), FACE_STEP * size).points, 1);
    smoothed(tracing::subpixel(coarse, CLEAR_OF_FACE, |at| colour_at(picture, at)), FACE_SMOOTHING)
}

fn cutout(blob: &Blob, colours: &RgbImage, surface: Option<Colour>, factor: usize) -> Cutout {
    let [left, top] = blob.origin.map(|place| (place.max(0) as u32).saturating_sub(CUTOUT_MARGIN));
    let [width, height] =
        [blob.mask.width, blob.mask.height].map(|side| side as u32 + 2 * CUTOUT_MARGIN);
    let picture = imageops::crop_imm(colours, left, top, width, height).to_image();
    Cutout { picture, origin: point(left as f32, top as f32), factor: factor as f32, surface }
}
