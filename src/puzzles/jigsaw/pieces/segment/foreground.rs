//! Which pixels are not the surface.
//!
//! Colour settles the clear cases. A shadow and a grey print look alike, so where colour leaves a
//! doubt the boundary goes to the sharpest edge.

use super::{
    background::{BLOCK, Background, Field},
    raster::{DEPTH_A_PIXEL, Grid, blurred, depths, flood, regions},
};
use crate::puzzles::jigsaw::measures::Colour;

/// A colour within this many mean deviations, or these few levels, is the surface's own.
const DEVIATIONS: f32 = 4.5;
const LEAST_TOLERANCE: f32 = 7.0;
/// A shadow takes away no more than this share of the light, unless the surface is near black.
const DEEPEST_SHADE: f32 = 0.6;
const NEAR_BLACK: f32 = 70.0;
/// No shadow with a sharp edge is wider than this share of a piece.
const WIDEST_SHADOW: f32 = 0.1;

const SOCKET_RADIUS: f32 = 0.19;
/// The surface does not get into a piece through a gap in its edge of this share of its size.
const WIDEST_LEAK: f32 = 0.04;
/// An enclosed patch of the surface's colour that is larger, in pieces, is the surface.
const LARGEST_POCKET: f32 = 0.35;
/// Dust and grain are smaller than this share of a piece.
const SPECK: f32 = 0.02;
const VIVID: f32 = 0.2;
/// Sharpness is this times the root of the change over two pixels.
const SHARPNESS_SCALE: f32 = 12.0;
const FAINTEST_EDGE: f32 = 22.0;

pub(super) struct Foreground {
    pub things: Grid<bool>,
    /// What has the surface's own colour.
    pub bare: Grid<bool>,
    pub sharpness: Grid<u8>,
}

#[derive(Clone, Copy, PartialEq)]
enum Look {
    Surface,
    Doubtful,
    Thing,
}

/// The surface's colour at some place.
#[derive(Clone, Copy)]
struct Tone {
    colour: Colour,
    direction: Colour,
    brightness: f32,
    /// From 0 for grey to about 1. The hue of a vivid surface drifts in the shade.
    vividness: f32,
}

impl Tone {
    fn new(colour: Colour) -> Self {
        let lifted = colour.map(|value| value + 8.0);
        let brightness = lifted.iter().map(|value| value * value).sum::<f32>().sqrt();
        let direction = lifted.map(|value| value / brightness);
        let [high, low] =
            [f32::max, f32::min].map(|pick| pick(direction[0], pick(direction[1], direction[2])));
        Self { colour, direction, brightness, vividness: 1.2 * (high - low) }
    }

    /// A change of colour as a change of brightness, and the square of the rest.
    #[inline]
    fn split(&self, to: [u8; 3], from: Colour) -> (f32, f32) {
        let change = [0, 1, 2].map(|n| f32::from(to[n]) - from[n]);
        let along: f32 = (0..3).map(|n| change[n] * self.direction[n]).sum();
        let whole: f32 = change.iter().map(|value| value * value).sum();
        (along, (whole - along * along).max(0.0))
    }

    #[inline]
    fn look(&self, pixel: [u8; 3], [of_brightness, of_hue]: [f32; 2]) -> Look {
        let (brighter, hue) = self.split(pixel, self.colour);
        let (shade, hue) = ((-brighter).max(0.0), hue.sqrt());
        let too_dark = shade > (DEEPEST_SHADE * self.brightness).max(NEAR_BLACK);
        if brighter.abs() < of_brightness && hue < of_hue {
            Look::Surface
        } else if brighter > 1.5 * of_brightness
            || hue > 1.5 * of_hue + (0.1 + 0.35 * self.vividness) * shade
            || too_dark
        {
            Look::Thing
        } else {
            Look::Doubtful
        }
    }
}

/// `zoom` takes a pixel of `picture` to one of the picture that `background` was learned from, and
/// `size` is about the side of a piece.
pub(super) fn foreground(
    picture: &Grid<[u8; 3]>,
    background: &Background,
    zoom: f32,
    size: f32,
) -> Foreground {
    let (soft, extent) = (blurred(picture), [picture.width, picture.height]);
    let tones = background.colour.blocks(extent, zoom).map(Tone::new);
    let is_in = |bare: &Grid<bool>, x: usize, y: usize| {
        let scaled =
            |place: usize, count: usize| (((place as f32 + 0.5) * zoom) as usize).min(count - 1);
        bare.at(scaled(x, bare.width), scaled(y, bare.height))
    };
    // A change of brightness counts for less, since that is all that the edge of a shadow is.
    let sharpness = Grid::from_fn(extent[0], extent[1], |x, y| {
        let tone = tones.at(x / BLOCK, y / BLOCK);
        let squared = |to, from: [u8; 3]| {
            let (brighter, hue) = tone.split(to, from.map(f32::from));
            let hue = (hue.sqrt() - 0.3 * tone.vividness * brighter.abs()).max(0.0);
            (0.5 * (1.0 - tone.vividness).max(0.35) * brighter).powi(2) + hue * hue
        };
        let across =
            squared(soft.at(x.saturating_sub(1), y), soft.at((x + 1).min(extent[0] - 1), y));
        let down = squared(soft.at(x, y.saturating_sub(1)), soft.at(x, (y + 1).min(extent[1] - 1)));
        (SHARPNESS_SCALE * (across + down).sqrt().sqrt()) as u8
    });
    let deviation = |x, y| {
        let tone = tones.at(x / BLOCK, y / BLOCK);
        let (brighter, hue) = tone.split(soft.at(x, y), tone.colour);
        [brighter.abs(), hue.sqrt(), f32::from(sharpness.at(x, y))]
    };
    let grain =
        Field::new(extent, 12, |x, y| is_in(&background.alike, x, y).then(|| deviation(x, y)))
            .blocks(extent, 1.0);
    let looks = Grid::from_fn(extent[0], extent[1], |x, y| {
        let [of_brightness, of_hue, _] =
            grain.at(x / BLOCK, y / BLOCK).map(|mean| (DEVIATIONS * mean).max(LEAST_TOLERANCE));
        tones.at(x / BLOCK, y / BLOCK).look(soft.at(x, y), [of_brightness, of_hue])
    });
    let mut is_flat = Grid::from_fn(extent[0], extent[1], |x, y| {
        let edge = (1.9 * grain.at(x / BLOCK, y / BLOCK)[2]).max(FAINTEST_EDGE);
        looks.at(x, y) != Look::Thing && f32::from(sharpness.at(x, y)) < edge
    });
    for speck in regions(is_flat.map(|flat| !flat))
        .iter()
        .filter(|region| (region.cells.len() as f32) < SPECK * size * size)
    {
        speck.cells().for_each(|cell| is_flat[cell] = true);
    }
    let pixels = |depth: u16| f32::from(depth) / DEPTH_A_PIXEL;
    let mut enclosed = looks.map(|_| true);
    for region in regions(depths(&is_flat).map(|depth| pixels(depth) > WIDEST_LEAK * size / 2.0)) {
        let own_colour = region.cells().filter(|&cell| looks[cell] == Look::Surface);
        let known = own_colour
            .clone()
            .any(|cell| is_in(&background.bare, cell % extent[0], cell / extent[0]));
        if known || own_colour.count() as f32 > LARGEST_POCKET * size * size {
            region.cells().for_each(|cell| enclosed[cell] = false);
        }
    }
    let solid = depths(&looks.map(|look| look == Look::Thing)).map(|depth| pixels(depth) > 2.0);
    let (inland, clearing) = (depths(&enclosed), depths(&solid.map(|solid| !solid)));
    // A print is seldom just the colour of a vivid surface, so there only a real edge shuts it in.
    let mut may_be_print = looks.map(|_| true);
    let is_vivid = |cell: usize| {
        tones.at(cell % extent[0] / BLOCK, cell / extent[0] / BLOCK).vividness > VIVID
    };
    for region in regions(looks.map(|look| look != Look::Thing)) {
        if region.cells().find(|&cell| !enclosed[cell]).is_some_and(is_vivid) {
            region.cells().for_each(|cell| may_be_print[cell] = looks[cell] != Look::Surface);
        }
    }
    let [surface, thing] = [1_u8, 2];
    let mut labels = looks.like(|cell| match pixels(inland[cell]) {
        0.0 => surface,
        _ if solid[cell] => thing,
        _ if !may_be_print[cell] => 0,
        // What is close beside a thing may be a shaded socket, or a narrow lane between two.
        depth if depth > WIDEST_SHADOW * size && pixels(clearing[cell]) > SOCKET_RADIUS * size => {
            thing
        }
        _ => 0,
    });
    flood(&mut labels, |cell| sharpness[cell]);
    let (things, bare) =
        (labels.map(|label| label == thing), looks.map(|look| look == Look::Surface));
    Foreground { things, bare, sharpness }
}
