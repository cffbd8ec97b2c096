//! Finding the pieces in a photo, a scan or a mask.

mod background;
mod foreground;
mod parting;
mod raster;
mod tone;
mod tracing;

use background::Background;
use foreground::Scene;
use image::{DynamicImage, GenericImageView, GrayImage, Luma, RgbImage};
use parting::Blob;
use raster::{Grid, connected_components, shrunk};

use super::{
    geometry::{Point, median, point},
    outline::{Outline, area, centroid, perimeter},
    piece::{Cutout, Flaw, Piece, colour_at},
};
use crate::input::InputError;

/// The surface is learned, and the size of the pieces guessed, with no longer a side than this.
const ROUGH_SIDE: u32 = 1100;
/// Outlines are traced with pieces of at least this many pixels a side, if the photo has them.
const WORKING_SIZE: f32 = 120.0;
const MOST_WORKING_PIXELS: f32 = 40e6;
const SMALLEST_SIZE: f32 = 20.0;
const SMALLEST_USUAL_SIZE: f32 = 40.0;
pub(crate) const MOST_PIECES: usize = 5000;
/// An outline's length, in sides of a square of the same area. Past this, it is no cut.
const MOST_RAGGED: f32 = 11.0;

/// As [`pieces_in`], but a photo without pieces is an error.
pub(crate) fn segment(photo: DynamicImage) -> Result<Vec<Piece>, InputError> {
    Some(pieces_in(photo)?).filter(|pieces| !pieces.is_empty()).ok_or_else(no_pieces)
}

pub(crate) fn no_pieces() -> InputError {
    InputError::new(format!(
        "found no pieces; they must lie apart on a plain surface, and be at least {SMALLEST_USUAL_SIZE} pixels wide"
    ))
}

/// The pieces in reading order, as of photo 0.
pub(crate) fn pieces_in(photo: DynamicImage) -> Result<Vec<Piece>, InputError> {
    let (width, height) = photo.dimensions();
    let mut pieces = match stencil(&photo) {
        _ if (width.min(height) as f32) < SMALLEST_SIZE => Vec::new(),
        Some((stencil, is_alpha)) => by_stencil(&stencil, is_alpha.then(|| photo.into_rgb8())),
        None => by_surface(&photo.into_rgb8()).unwrap_or_default(),
    };
    pieces.retain(|piece| piece.size() >= SMALLEST_SIZE);
    let raggedness = median(pieces.iter().map(|piece| perimeter(&piece.outline) / piece.size()));
    if raggedness.is_none_or(|length| length > MOST_RAGGED)
        || pieces.iter().all(|p| p.flaw == Some(Flaw::CutOff))
    {
        return Ok(Vec::new());
    } else if pieces.len() > MOST_PIECES {
        return Err(InputError::new(format!(
            "found {} pieces; the limit is {MOST_PIECES}",
            pieces.len()
        )));
    }
    Ok(in_reading_order(pieces))
}

/// White where there is a piece, if the picture is transparent around them or only black and white.
/// Also says which of the two it is.
fn stencil(photo: &DynamicImage) -> Option<(GrayImage, bool)> {
    let (width, height) = photo.dimensions();
    let step = (width.max(height) / 150).max(1) as usize;
    let line = |y| (0..width).step_by(step).map(move |x| photo.get_pixel(x, y).0);
    let samples: Vec<[u8; 4]> = (0..height).step_by(step).flat_map(line).collect();
    let share = |test: fn(&&[u8; 4]) -> bool| {
        samples.iter().filter(test).count() as f32 / samples.len() as f32
    };
    if share(|pixel| pixel[3] < 16) > 0.03 {
        return Some((
            GrayImage::from_fn(width, height, |x, y| Luma([photo.get_pixel(x, y)[3]])),
            true,
        ));
    } else if share(|p| p[..3].iter().all(|&v| v < 12) || p[..3].iter().all(|&v| v > 243)) < 0.97 {
        return None;
    }
    let mut grey = photo.to_luma8();
    let corners = [(0, 0), (width - 1, 0), (0, height - 1), (width - 1, height - 1)];
    if corners.into_iter().filter(|&corner| grey[corner][0] > 127).count() > 2 {
        image::imageops::invert(&mut grey);
    }
    Some((grey, false))
}

fn working_factor(size: f32, (width, height): (u32, u32)) -> usize {
    let for_memory = (width as f32 * height as f32 / MOST_WORKING_PIXELS).sqrt().ceil();
    ((size / WORKING_SIZE).max(for_memory) as usize).clamp(1, width.min(height) as usize / 8)
}

fn by_stencil(stencil: &GrayImage, colours: Option<RgbImage>) -> Vec<Piece> {
    let mask = |grey: &GrayImage| {
        Grid::from_fn(grey.width() as usize, grey.height() as usize, |x, y| {
            grey[(x as u32, y as u32)][0] > 127
        })
    };
    let rough = working_factor(4.0 * WORKING_SIZE, stencil.dimensions());
    let size = parting::usual_area(&connected_components(mask(&shrunk(stencil, rough))))
        .unwrap_or(0.0)
        .sqrt();
    let factor = working_factor(size * rough as f32 / 2.0, stencil.dimensions());
    let (grey, colours) =
        (shrunk(stencil, factor), colours.map(|colours| shrunk(&colours, factor)));
    // A mask may be cropped to its piece, so there the frame is no flaw and counts as outside.
    let (bare, [width, height]) =
        (mask(&grey), [grey.width(), grey.height()].map(|side| side as usize));
    let is_within = |x: usize, y: usize| (1..=width).contains(&x) && (1..=height).contains(&y);
    let framed =
        Grid::from_fn(width + 2, height + 2, |x, y| is_within(x, y) && bare.at(x - 1, y - 1));
    let shade = |at: Point| {
        let is_inside = at.x >= 0.0 && at.y >= 0.0 && at.x <= width as f32 && at.y <= height as f32;
        if is_inside { colour_at(&grey, at) } else { [0.0; 3] }
    };
    let mut blobs = parting::blobs(&framed, None);
    blobs.retain(|blob| blob.area < width * height * 19 / 20);
    let piece = |blob: Blob| {
        let blob = Blob { origin: blob.origin.map(|place| place - 1), ..blob };
        piece_of(&blob, tracing::sharpened(tracing::trace(&blob), shade), colours.as_ref(), factor)
    };
    blobs.into_iter().map(piece).collect()
}

fn by_surface(photo: &RgbImage) -> Option<Vec<Piece>> {
    let grid = |picture: &RgbImage| Grid {
        width: picture.width() as usize,
        height: picture.height() as usize,
        cells: picture.as_raw().as_chunks().0.to_vec(),
    };
    let (width, height) = photo.dimensions();
    let rough_factor = width.max(height).div_ceil(ROUGH_SIDE).min(width.min(height) / 8) as usize;
    let rough = grid(&shrunk(photo, rough_factor));
    let background = Background::learn(&rough)?;
    let things = Scene::new(&rough, &background, 1.0).things(ROUGH_SIDE as f32 / 16.0);
    let size = parting::usual_area(&connected_components(things))?.sqrt() * rough_factor as f32;
    let factor = working_factor(size, (width, height));
    let (working, size) = (shrunk(photo, factor), size / factor as f32);
    let scene = Scene::new(&grid(&working), &background, factor as f32 / rough_factor as f32);
    let bare = scene.bare();
    let blobs =
        parting::blobs(&parting::opened(&scene.things(size), (0.02 * size).max(1.0)), Some(&bare));
    let sharpness = GrayImage::from_raw(working.width(), working.height(), scene.sharpness.cells)?;
    let piece = |blob: &Blob| {
        let steady =
            tracing::steadied(tracing::trace(blob), size, |at| colour_at(&sharpness, at)[0]);
        let outline = tracing::sharpened(steady, |at| colour_at(&working, at));
        piece_of(blob, outline, Some(&working), factor)
    };
    let pieces: Vec<Piece> = blobs.iter().map(piece).collect();
    look_like_pieces(&pieces, &bare, factor as f32).then_some(pieces)
}

/// Any picture has things before a plain sky. Pieces are of a size, are no mere discs, and have the
/// surface around them.
fn look_like_pieces(pieces: &[Piece], bare: &Grid<bool>, factor: f32) -> bool {
    let usual = |of: &dyn Fn(&Piece) -> f32| median(pieces.iter().map(of)).unwrap_or(0.0);
    let in_the_open = usual(&|piece| {
        let is_bare = |at: &&Point| {
            bare.at(
                ((at.x / factor) as usize).min(bare.width - 1),
                ((at.y / factor) as usize).min(bare.height - 1),
            )
        };
        let around =
            Outline::new(&piece.outline, 0.05 * piece.size()).grown(|_| 0.12 * piece.size());
        around.iter().filter(is_bare).count() as f32 / around.len() as f32
    });
    let length = usual(&|piece| perimeter(&piece.outline) / piece.size());
    let size = usual(&Piece::size);
    let alike = pieces.iter().filter(|piece| (0.7..1.4).contains(&(piece.size() / size))).count();
    size >= SMALLEST_USUAL_SIZE
        && 3 * alike >= 2 * pieces.len()
        && length > 3.9
        && in_the_open > 0.25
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

/// A row is the topmost piece and those that are less than two thirds of a piece lower.
fn in_reading_order(mut pieces: Vec<Piece>) -> Vec<Piece> {
    pieces.sort_by(|a, b| a.centre.y.total_cmp(&b.centre.y));
    let mut rest = &mut pieces[..];
    while let Some(lowest) = rest.first().map(|top| top.centre.y + top.size() / 1.5) {
        let (row, below) =
            rest.split_at_mut(rest.partition_point(|piece| piece.centre.y <= lowest));
        row.sort_by(|a, b| a.centre.x.total_cmp(&b.centre.x));
        rest = below;
    }
    pieces
}
