//! Renders a synthetic photo of a picture's pieces scattered on a table, with its ground truth.

mod pattern;

use std::f32::consts::TAU;

use image::{Rgb, RgbImage, imageops};
use rand::{
    Rng, RngExt,
    seq::{IndexedRandom, SliceRandom},
};

use super::{
    canvas,
    curve::{Outline, centroid},
    geometry::{Point, Pose, Projection, bounds, point},
    listing::{Entry, Listing},
    piece::colour_at,
};
use crate::{
    input::InputError,
    puzzles::jigsaw::{
        colour::Colour,
        damage,
        layout::Frame,
        picture,
        variant::{Cut, Variant},
    },
    search::seeded,
};

const USUAL_PIECES: usize = 24;
const MOST_PIECES: usize = 2000;
/// The side of a piece, in pixels.
pub(super) const SIZE: f32 = 96.0;
/// The camera is this many widths of the table away.
const DISTANCE: f32 = 1.3;
const SURFACES: [Colour; 8] = [
    [40.0, 140.0, 80.0],
    [50.0, 120.0, 205.0],
    [195.0, 50.0, 60.0],
    [200.0, 70.0, 175.0],
    [235.0, 200.0, 50.0],
    [60.0, 190.0, 195.0],
    [232.0, 232.0, 228.0],
    [28.0, 28.0, 32.0],
];

/// One of the three surfaces that the picture has least of, as a person would choose.
fn surface_for(picture: &RgbImage, random: &mut impl Rng) -> Colour {
    let mut surfaces = SURFACES;
    surfaces.sort_by_cached_key(|surface| {
        let is_near = |pixel: &&Rgb<u8>| {
            [1.0, 0.7].iter().any(|shade| {
                (0..3).all(|n| (f32::from(pixel[n]) - shade * surface[n]).abs() < 45.0)
            })
        };
        picture.pixels().step_by(17).filter(is_near).count()
    });
    *surfaces[..3].choose(random).unwrap_or(&surfaces[0])
}

/// From a table of this size to a photo that just holds it, and the size of that photo.
fn camera(table: Point, tilt_degrees: f32, random: &mut impl Rng) -> (Projection, [u32; 2]) {
    let axis =
        Pose { turn: Point::at_angle(random.random_range(0.0..TAU)), shift: Point::default() };
    let tilt = Point::at_angle(tilt_degrees.to_radians());
    let tilted = Projection([
        [1.0, 0.0, 0.0],
        [0.0, tilt.x, 0.0],
        [0.0, tilt.y / (DISTANCE * table.x), 1.0],
    ]);
    let view = Projection::scaling(1.0, table * -0.5)
        .then(&axis.into())
        .then(&tilted)
        .then(&axis.inverse().into());
    let [low, high] = bounds(
        [point(0.0, 0.0), point(table.x, 0.0), table, point(0.0, table.y)].map(|at| view.apply(at)),
    );
    (
        view.then(&Projection::scaling(SIZE, low * -SIZE)),
        [high.x - low.x, high.y - low.y].map(|side| (side * SIZE) as u32),
    )
}

pub(crate) fn scatter(
    picture: &RgbImage,
    variant: &Variant,
    seed: u64,
) -> Result<(RgbImage, Listing), InputError> {
    let (count, random) =
        (variant.pieces_asked().unwrap_or(USUAL_PIECES).max(2), &mut seeded(seed, 0));
    if count > MOST_PIECES {
        return Err(InputError::new(format!("a synthetic photo has at most {MOST_PIECES} pieces")));
    }
    let frame = Frame::of_about(count, picture.dimensions());
    let extent = point(frame.columns as f32, frame.rows as f32);
    let print = imageops::resize(
        picture,
        (extent.x * SIZE) as u32,
        (extent.y * SIZE) as u32,
        imageops::Triangle,
    );
    let cells = match variant.cut {
        Cut::Irregular => pattern::irregular(count, extent, random),
        _ => pattern::regular(frame, random),
    };
    let mut order: Vec<usize> = (0..cells.len()).collect();
    order.shuffle(random);
    order.truncate((cells.len() - cells.len() * variant.missing / 100).max(2));
    let mut numbers = vec![None; cells.len()];
    order.iter().enumerate().for_each(|(number, &cell)| numbers[cell] = Some(number));

    let reach = |outline: &[Point]| {
        let centre = centroid(outline);
        outline.iter().map(|&at| (at - centre).length()).fold(0.0, f32::max)
    };
    let spacing = 2.0 * cells.iter().map(|cell| reach(&cell.outline)).fold(0.0, f32::max) + 0.12;
    let columns = (order.len() * 4 / 3).isqrt().max(2);
    let table = point(columns as f32 + 0.5, order.len().div_ceil(columns) as f32 + 0.5) * spacing;
    let (view, [width, height]) = camera(table, variant.skew.into(), random);
    picture::check_size(width, height)?;
    let (surface, lamp) =
        (surface_for(picture, random), Point::at_angle(random.random_range(0.0..TAU)));
    let light = |at: Point| {
        let from_middle = point(at.x / width as f32 - 0.5, at.y / height as f32 - 0.5);
        0.96 + 0.12 * from_middle.dot(lamp) - 0.15 * from_middle.squared()
    };
    let lit = |colour: Colour, at: Point| colour.map(|value| value * light(at));
    let mut photo = RgbImage::from_fn(width, height, |x, y| {
        Rgb(lit(surface, point(x as f32, y as f32)).map(|v| (v + 0.5) as u8))
    });
    let mut truth = Listing::default();
    for (number, cell) in order.iter().map(|&cell| &cells[cell]).enumerate() {
        let leeway = spacing / 2.0 - 0.06 - reach(&cell.outline) + 1e-3;
        let place = point((number % columns) as f32 + 0.75, (number / columns) as f32 + 0.75)
            * spacing
            + Point::at_angle(random.random_range(0.0..TAU)) * random.random_range(0.0..leeway);
        let turn = Point::at_angle(random.random_range(0.0..TAU));
        let to_photo =
            Projection::from(Pose { turn, shift: place - centroid(&cell.outline).turned(turn) })
                .then(&view);
        // The blade itself takes a third of a pixel.
        let worn =
            Outline::new(&cell.outline, 0.5 / SIZE).grown(|_| -(0.3 + variant.wear as f32) / SIZE);
        let outline: Vec<Point> = worn.into_iter().map(|at| to_photo.apply(at)).collect();
        for length in [1.5, 3.0, 4.5] {
            let shadow: Vec<Point> = outline.iter().map(|&at| at - lamp * length).collect();
            canvas::fill(&mut photo, &shadow, |_, below| below.map(|value| 0.87 * value));
        }
        let to_print = to_photo.inverse();
        canvas::fill(&mut photo, &outline, |at, _| {
            lit(colour_at(&print, to_print.apply(at) * SIZE), at)
        });
        truth.entries.push(Entry {
            in_photo: Some(centroid(&outline)),
            spot: cell.spot,
            degrees: Some((360.0 - turn.angle().to_degrees()) % 360.0),
            group: Some(0),
            ..Entry::default()
        });
        let later = cell
            .neighbours
            .iter()
            .filter_map(|&other| numbers[other])
            .filter(|&other| other > number);
        truth.joins.extend(later.map(|other| ([number, other], true)));
    }
    damage::add_noise(&mut photo, variant.noise.into(), &mut seeded(seed, 1));
    if let Some(quality) = variant.jpeg_quality() {
        photo = damage::through_jpeg(&photo, quality)?;
    }
    Ok((photo, truth))
}
