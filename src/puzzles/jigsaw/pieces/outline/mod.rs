//! From blobs of pixels to pieces with an outline.

mod tracing;

use image::{GrayImage, RgbImage};

use super::{
    curve::{area, centroid},
    geometry::{Point, point},
    piece::{Cutout, Piece, colour_at},
    segment::{Blob, Ground, Segmented, Surface},
};

pub(super) fn outlined(Segmented { blobs, factor, ground }: &Segmented) -> Vec<Piece> {
    let piece = |blob| match ground {
        Ground::Stencil { shape, colours } => {
            piece_of(blob, in_stencil(blob, shape), colours.as_ref(), *factor)
        }
        Ground::Surface(surface) => {
            piece_of(blob, on_surface(blob, surface), Some(&surface.picture), *factor)
        }
    };
    blobs.iter().map(piece).collect()
}

fn in_stencil(blob: &Blob, shape: &GrayImage) -> Vec<Point> {
    let (width, height) = shape.dimensions();
    tracing::sharpened(tracing::trace(blob), |at| {
        let is_inside = at.x >= 0.0 && at.y >= 0.0 && at.x <= width as f32 && at.y <= height as f32;
        if is_inside { colour_at(shape, at) } else { [0.0; 3] }
    })
}

fn on_surface(blob: &Blob, Surface { picture, size, sharpness, .. }: &Surface) -> Vec<Point> {
    let steady = tracing::steadied(tracing::trace(blob), *size, |at| colour_at(sharpness, at)[0]);
    tracing::sharpened(steady, |at| colour_at(picture, at))
}

fn piece_of(blob: &Blob, outline: Vec<Point>, colours: Option<&RgbImage>, factor: usize) -> Piece {
    let cutout = colours.map(|colours| {
        let [left, top] = blob.origin.map(|place| (place - 3).max(0) as u32);
        let [width, height] = [blob.mask.width, blob.mask.height].map(|side| side as u32 + 6);
        let picture = image::imageops::crop_imm(colours, left, top, width, height).to_image();
        Cutout { picture, origin: point(left as f32, top as f32), factor: factor as f32 }
    });
    let outline: Vec<Point> = outline.into_iter().map(|at| at * factor as f32).collect();
    Piece {
        photo: 0,
        centre: centroid(&outline),
        area: area(&outline),
        outline,
        cutout,
        flaw: blob.flaw,
    }
}
