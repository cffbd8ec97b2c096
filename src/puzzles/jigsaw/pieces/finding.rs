//! Finds the pieces in a photo by segmentation and tracing, and rejects photos of other things.

use image::{DynamicImage, GenericImageView};

use super::{
    curve::{Outline, perimeter},
    geometry::{Point, median},
    outline::outlined,
    piece::Piece,
    raster::Grid,
    segment::{Ground, Segmented, segmentations},
};
use crate::input::InputError;

const SMALLEST_SIZE: f32 = 20.0;
const SMALLEST_USUAL_SIZE: f32 = 40.0;
pub(crate) const MOST_PIECES: usize = 5000;
/// The longest perimeter of a piece, in sides of a square of the same area.
const MOST_RAGGED: f32 = 11.0;
/// The shortest perimeter. That of a disc is 3.5, and that of a square 4.
const LEAST_RAGGED: f32 = 3.9;
/// The perimeters of pieces with knobs.
const KNOBBLY: std::ops::Range<f32> = 4.45..9.5;
/// With so many pieces on it, a region is the surface, and no other is tried.
const MANY: usize = 3;
/// Two pieces in three have a size within this range of the usual one.
const LIKE_SIZES: std::ops::Range<f32> = 0.7..1.4;
/// In a ring this far around the median piece, at least the second share must be background.
const AROUND: f32 = 0.12;
const LEAST_IN_THE_OPEN: f32 = 0.25;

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
    if (width.min(height) as f32) < SMALLEST_SIZE {
        return Ok(Vec::new());
    }
    let mut pieces = Vec::new();
    for (rank, segmented) in segmentations(photo).enumerate() {
        let found = pieces_of(&segmented);
        let are_many = whole(&found).count() >= MANY;
        let area = |pieces: &[Piece]| pieces.iter().map(|piece| piece.area).sum::<f32>();
        // A few blobs may be a sheet with the pieces on it, or patches of one piece's print.
        let is_better = match have_knobs(&pieces) {
            true => have_knobs(&found) && area(&found) > area(&pieces),
            false => rank == 0 || have_knobs(&found) || are_many && !pieces.is_empty(),
        };
        if is_better {
            pieces = found;
            if are_many || have_knobs(&pieces) && segmented.reaches_frame() {
                break;
            }
        }
    }
    within_limit(pieces).map(in_reading_order)
}

fn whole(pieces: &[Piece]) -> impl Iterator<Item = &Piece> + Clone {
    pieces.iter().filter(|piece| piece.is_whole())
}

/// Whether most of the pieces have an outline as long as knobs make it.
pub(super) fn have_knobs(pieces: &[Piece]) -> bool {
    let knobbly = pieces.iter().filter(|piece| KNOBBLY.contains(&raggedness(piece)));
    !pieces.is_empty() && 4 * knobbly.count() >= 3 * pieces.len()
}

/// The perimeter, in sides of a square of the same area.
fn raggedness(piece: &Piece) -> f32 {
    perimeter(&piece.outline) / piece.size()
}

/// The outlines of the blobs, or none if they are not like pieces.
fn pieces_of(segmented: &Segmented) -> Vec<Piece> {
    let mut pieces = outlined(segmented);
    if let Ground::Surface(surface) = &segmented.ground
        && !look_like_pieces(&pieces, &surface.bare, segmented.factor as f32)
    {
        return Vec::new();
    }
    pieces.retain(|piece| piece.size() >= SMALLEST_SIZE);
    let is_ragged = median(pieces.iter().map(raggedness)).is_none_or(|it| it > MOST_RAGGED);
    if is_ragged || whole(&pieces).count() == 0 { Vec::new() } else { pieces }
}

pub(super) fn within_limit(pieces: Vec<Piece>) -> Result<Vec<Piece>, InputError> {
    match pieces.len() {
        ..=MOST_PIECES => Ok(pieces),
        count => Err(InputError::new(format!("found {count} pieces; the limit is {MOST_PIECES}"))),
    }
}

/// Tells pieces from other objects on a plain background: they are alike in size, have knobs, and
/// are surrounded by background. Those that the frame cuts off are ignored.
fn look_like_pieces(pieces: &[Piece], bare: &Grid<bool>, factor: f32) -> bool {
    let pieces: Vec<&Piece> = whole(pieces).collect();
    let usual = |of: &dyn Fn(&Piece) -> f32| median(pieces.iter().copied().map(of)).unwrap_or(0.0);
    let in_the_open = usual(&|piece| {
        let is_bare = |at: &&Point| {
            bare.at(
                ((at.x / factor) as usize).min(bare.width - 1),
                ((at.y / factor) as usize).min(bare.height - 1),
            )
        };
        let around =
            Outline::new(&piece.outline, 0.05 * piece.size()).grown(|_| AROUND * piece.size());
        around.iter().filter(is_bare).count() as f32 / around.len() as f32
    });
    let length = usual(&raggedness);
    let size = usual(&Piece::size);
    let alike = pieces.iter().filter(|piece| LIKE_SIZES.contains(&(piece.size() / size))).count();
    size >= SMALLEST_USUAL_SIZE
        && 3 * alike >= 2 * pieces.len()
        && length > LEAST_RAGGED
        && in_the_open > LEAST_IN_THE_OPEN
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
