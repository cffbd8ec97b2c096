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
    /// How far the hue may drift for each level of shade. It drifts more on a vivid surface.
    drift: f32,
}

impl Tone {
    fn new(colour: Colour) -> Self {
        let lifted = colour.map(|value| value + 8.0);
        let brightness = lifted.iter().map(|value| value * value).sum::<f32>().sqrt();
        let direction = lifted.map(|value| value / brightness);
        let [high, low] =
            [f32::max, f32::min].map(|pick| pick(direction[0], pick(direction[1], direction[2])));
        Self { colour, direction, brightness, drift: 0.1 + 0.3 * (high - low) }
    }

    /// A change of colour as a change of brightness, and the size of the rest.
    #[inline]
    fn split(&self, to: [u8; 3], from: Colour) -> (f32, f32) {
        let change = [0, 1, 2].map(|n| f32::from(to[n]) - from[n]);
        let along: f32 = (0..3).map(|n| change[n] * self.direction[n]).sum();
        let whole: f32 = change.iter().map(|value| value * value).sum();
        (along, (whole - along * along).max(0.0).sqrt())
    }

    #[inline]
    fn look(&self, pixel: [u8; 3], [of_brightness, of_hue]: [f32; 2]) -> Look {
        let (brighter, hue) = self.split(pixel, self.colour);
        let shade = (-brighter).max(0.0);
        let too_dark = shade > (DEEPEST_SHADE * self.brightness).max(NEAR_BLACK);
        if brighter.abs() < of_brightness && hue < of_hue {
            Look::Surface
        } else if brighter > 1.5 * of_brightness
            || hue > 1.5 * of_hue + self.drift * shade
            || too_dark
        {
            Look::Thing
        } else {
            Look::Doubtful
        }
    }
}

/// `zoom` takes a pixel of `picture` to one of the picture that `background` was learned from, and
/// `size` is about the side of a piece. Gives the things, and the pixels of the surface's own colour.
pub(super) fn foreground(
    picture: &Grid<[u8; 3]>,
    background: &Background,
    zoom: f32,
    size: f32,
) -> [Grid<bool>; 2] {
    let (soft, extent, bare) =
        (blurred(picture), [picture.width, picture.height], &background.bare);
    let tones = background.colour.blocks(extent, zoom).map(Tone::new);
    let is_bare = |x: usize, y: usize| {
        let scaled =
            |place: usize, count: usize| (((place as f32 + 0.5) * zoom) as usize).min(count - 1);
        bare.at(scaled(x, bare.width), scaled(y, bare.height))
    };
    let deviation = |x, y| {
        let tone = tones.at(x / BLOCK, y / BLOCK);
        let (brighter, hue) = tone.split(soft.at(x, y), tone.colour);
        [brighter.abs(), hue]
    };
    let tolerances = Field::new(extent, |x, y| is_bare(x, y).then(|| deviation(x, y)))
        .blocks(extent, 1.0)
        .map(|mean| mean.map(|mean| (DEVIATIONS * mean).max(LEAST_TOLERANCE)));
    let block = |cell: usize| cell / extent[0] / BLOCK * tones.width + cell % extent[0] / BLOCK;
    let looks = Grid::from_fn(extent[0], extent[1], |x, y| {
        tones.at(x / BLOCK, y / BLOCK).look(soft.at(x, y), tolerances.at(x / BLOCK, y / BLOCK))
    });
    // A change of brightness counts for less, since that is all that the edge of a shadow is.
    let sharpness = |cell: usize| {
        let [left, right, above, below] = soft.around(cell).map(|other| soft[other]);
        let squared = |to, from: [u8; 3]| {
            let (brighter, hue) = tones[block(cell)].split(to, from.map(f32::from));
            0.25 * brighter * brighter + hue * hue
        };
        (squared(left, right) + squared(above, below)).sqrt()
    };
    let passable = looks.like(|cell| match looks[cell] {
        Look::Doubtful => sharpness(cell) < 0.6 * tolerances[block(cell)][0],
        look => look == Look::Surface,
    });
    let mut enclosed = looks.map(|_| true);
    for region in regions(passable) {
        let own_colour = region.cells().filter(|&cell| looks[cell] == Look::Surface);
        let known = own_colour.clone().any(|cell| is_bare(cell % extent[0], cell / extent[0]));
        if known || own_colour.count() as f32 > 1.2 * size * size {
            region.cells().for_each(|cell| enclosed[cell] = false);
        }
    }
    let (inland, solid) = (depths(&enclosed), depths(&looks.map(|look| look == Look::Thing)));
    let [surface, thing] = [1_u8, 2];
    let mut labels = looks.like(|cell| match f32::from(inland[cell]) / DEPTH_A_PIXEL {
        0.0 => surface,
        depth if depth > WIDEST_SHADOW * size || f32::from(solid[cell]) > 2.0 * DEPTH_A_PIXEL => {
            thing
        }
        _ => 0,
    });
    flood(&mut labels, |cell| (12.0 * sharpness(cell).sqrt()) as u8);
    [labels.map(|label| label == thing), looks.map(|look| look == Look::Surface)]
}
