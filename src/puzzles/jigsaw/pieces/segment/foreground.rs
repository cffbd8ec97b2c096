//! Separates foreground from background by colour thresholds and a marker-based watershed.
//!
//! Colour settles the clear cases. A shadow and a grey print look alike, so where colour leaves a
//! doubt the boundary goes to the sharpest edge.

use super::{
    background::{BLOCK, Background, Field},
    surface_colour::{PixelClass, SurfaceColour},
};
use crate::puzzles::jigsaw::pieces::raster::{
    CHAMFER_STEP, Grid, blurred, connected_components, distance_transform, watershed,
};

/// A colour within this many mean deviations, or these few levels, is the surface's own.
const DEVIATIONS: f32 = 4.5;
const LEAST_TOLERANCE: f32 = 7.0;
/// Sharpness is this times the root of the change over two pixels.
const SHARPNESS_SCALE: f32 = 12.0;
const FAINTEST_EDGE: f32 = 22.0;
/// If this share of the background's edge has an object right beside it, there are no shadows.
const CLEAN_RIM: f32 = 0.8;

// Lengths and areas, as shares of a piece's.
const WIDEST_SHADOW: f32 = 0.1;
const SOCKET_RADIUS: f32 = 0.19;
/// The surface does not get into a piece through so small a gap in its edge.
const WIDEST_LEAK: f32 = 0.04;
/// A larger enclosed patch of the surface's colour is the surface.
const LARGEST_POCKET: f32 = 0.35;
/// A smaller region is dust or texture.
const SPECK: f32 = 0.02;

fn pixels(depth: u16) -> f32 {
    f32::from(depth) / CHAMFER_STEP
}

/// A picture, pixel by pixel, as it compares with the surface.
pub(super) struct Scene<'a> {
    background: &'a Background,
    /// Takes a pixel to one of the picture that the background was learned from.
    zoom: f32,
    tones: Grid<SurfaceColour>,
    classes: Grid<PixelClass>,
    /// The pixels that are neither an object nor an edge.
    is_flat: Grid<bool>,
    pub sharpness: Grid<u8>,
}

fn is_in(rough: &Grid<bool>, zoom: f32, x: usize, y: usize) -> bool {
    let scaled =
        |place: usize, count: usize| (((place as f32 + 0.5) * zoom) as usize).min(count - 1);
    rough.at(scaled(x, rough.width), scaled(y, rough.height))
}

impl<'a> Scene<'a> {
    pub fn new(picture: &Grid<[u8; 3]>, background: &'a Background, zoom: f32) -> Self {
        let (soft, [width, height]) = (blurred(picture), [picture.width, picture.height]);
        let tones = background.colour.blocks([width, height], zoom).map(SurfaceColour::new);
        let tone = |x: usize, y: usize| &tones[y / BLOCK * tones.width + x / BLOCK];
        let sharpness = Grid::from_fn(width, height, |x, y| {
            let across = tone(x, y)
                .contrast(soft.at(x.saturating_sub(1), y), soft.at((x + 1).min(width - 1), y));
            let down = tone(x, y)
                .contrast(soft.at(x, y.saturating_sub(1)), soft.at(x, (y + 1).min(height - 1)));
            (SHARPNESS_SCALE * (across + down).sqrt().sqrt()) as u8
        });
        let roughness = |x, y| {
            let [brightness, hue] = tone(x, y).deviation(soft.at(x, y));
            [brightness, hue, f32::from(sharpness.at(x, y))]
        };
        let grain = Field::new([width, height], 12, |x, y| {
            is_in(&background.alike, zoom, x, y).then(|| roughness(x, y))
        })
        .blocks([width, height], 1.0);
        let tolerances = grain.map(|[brightness, hue, _]| {
            [brightness, hue].map(|mean| (DEVIATIONS * mean).max(LEAST_TOLERANCE))
        });
        let classes = Grid::from_fn(width, height, |x, y| {
            tone(x, y).look(soft.at(x, y), tolerances.at(x / BLOCK, y / BLOCK))
        });
        let is_flat = Grid::from_fn(width, height, |x, y| {
            let edge = (1.9 * grain.at(x / BLOCK, y / BLOCK)[2]).max(FAINTEST_EDGE);
            classes.at(x, y) != PixelClass::Thing && f32::from(sharpness.at(x, y)) < edge
        });
        Self { background, zoom, tones, classes, is_flat, sharpness }
    }

    fn tone(&self, cell: usize) -> SurfaceColour {
        self.tones.at(cell % self.classes.width / BLOCK, cell / self.classes.width / BLOCK)
    }

    /// What has the surface's own colour.
    pub fn bare(&self) -> Grid<bool> {
        self.classes.map(|look| look == PixelClass::Surface)
    }

    /// What the surface cannot reach without crossing an edge.
    fn enclosed(&self, size: f32) -> Grid<bool> {
        let (mut is_flat, width) = (self.is_flat.clone(), self.classes.width);
        let obstacles = connected_components(is_flat.map(|flat| !flat));
        for speck in
            obstacles.iter().filter(|region| (region.cells.len() as f32) < SPECK * size * size)
        {
            speck.cells().for_each(|cell| is_flat[cell] = true);
        }
        let mut enclosed = self.classes.map(|_| true);
        for region in connected_components(
            distance_transform(&is_flat).map(|depth| pixels(depth) > WIDEST_LEAK * size / 2.0),
        ) {
            let own_colour =
                region.cells().filter(|&cell| self.classes[cell] == PixelClass::Surface);
            let known = own_colour
                .clone()
                .any(|cell| is_in(&self.background.bare, self.zoom, cell % width, cell / width));
            if known || own_colour.count() as f32 > LARGEST_POCKET * size * size {
                region.cells().for_each(|cell| enclosed[cell] = false);
            }
        }
        enclosed
    }

    /// A print is seldom just the colour of a vivid surface, so there only a thing can shut it in.
    fn may_be_print(&self, enclosed: &Grid<bool>) -> Grid<bool> {
        let mut may = self.classes.map(|_| true);
        for region in connected_components(self.classes.map(|look| look != PixelClass::Thing)) {
            if region
                .cells()
                .find(|&cell| !enclosed[cell])
                .is_some_and(|cell| self.tone(cell).is_vivid())
            {
                region
                    .cells()
                    .for_each(|cell| may[cell] = self.classes[cell] != PixelClass::Surface);
            }
        }
        may
    }

    /// The foreground mask. `size` is about the side of a piece.
    pub fn things(&self, size: f32) -> Grid<bool> {
        let (classes, enclosed) = (&self.classes, self.enclosed(size));
        let from_thing = distance_transform(
            &distance_transform(&classes.map(|look| look == PixelClass::Thing))
                .map(|depth| pixels(depth) <= 2.0),
        );
        let (depth_inside, may_be_print) =
            (distance_transform(&enclosed), self.may_be_print(&enclosed));
        let unlike = distance_transform(
            &classes.like(|cell| enclosed[cell] && classes[cell] != PixelClass::Surface),
        );
        let rim = (0..classes.cells.len()).filter(|&cell| pixels(unlike[cell]) == 1.0);
        let clean = rim.clone().filter(|&cell| pixels(from_thing[cell]) < 6.0).count();
        let is_shadowless = clean as f32 > CLEAN_RIM * rim.count() as f32;
        let [surface, thing] = [1_u8, 2];
        let mut labels =
            classes.like(|cell| match (pixels(depth_inside[cell]), pixels(from_thing[cell])) {
                (0.0, _) => surface,
                (_, 0.0) => thing,
                _ if is_shadowless && pixels(unlike[cell]) > 2.5 && !self.tone(cell).is_dark() => {
                    thing
                }
                // What is close beside a thing may be a shaded socket, or a narrow lane between two.
                (depth_inside, clear)
                    if may_be_print[cell]
                        && depth_inside > WIDEST_SHADOW * size
                        && clear > SOCKET_RADIUS * size =>
                {
                    thing
                }
                _ => 0,
            });
        watershed(&mut labels, |cell| self.sharpness[cell]);
        labels.map(|label| label == thing)
    }
}
