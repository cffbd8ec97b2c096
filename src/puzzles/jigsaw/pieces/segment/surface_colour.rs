//! Classifies a pixel as background, possible shadow or object, by brightness and chromaticity.

use crate::puzzles::jigsaw::colour::Colour;

/// A shadow takes away no more than this share of the light, unless the surface is near black.
const DEEPEST_SHADE: f32 = 0.6;
/// The brightness of a near-black surface: the length of its colour, in levels of 0 to 255.
const NEAR_BLACK: f32 = 70.0;
/// The levels added to each channel, so that black has a direction too.
const BLACK_LIFT: f32 = 8.0;
/// Scales the spread of a direction's channels, so that strong colours come to about 1.
const VIVIDNESS_SCALE: f32 = 1.2;
/// Above this vividness, a print seldom has just the surface's colour.
const VIVID: f32 = 0.2;
/// A pixel is surely no surface from this many tolerances on. Below it, it may be grain.
const SURE_TOLERANCES: f32 = 1.5;
/// The levels of hue that a level of shade may bring: on grey, and further for a vividness of 1.
const HUE_DRIFT: f32 = 0.1;
const VIVID_HUE_DRIFT: f32 = 0.35;
/// The drift for a vividness of 1 at an edge, where it is subtracted from the contrast.
const EDGE_HUE_DRIFT: f32 = 0.3;
/// What a level of brightness counts at an edge on grey, in levels of hue.
const BRIGHTNESS_WEIGHT: f32 = 0.5;
/// The share of that weight which is left on a vivid surface, for pieces of its own hue.
const LEAST_BRIGHTNESS_SHARE: f32 = 0.35;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PixelClass {
    Surface,
    Doubtful,
    Thing,
}

/// The surface's colour at some place.
#[derive(Clone, Copy)]
pub(super) struct SurfaceColour {
    colour: Colour,
    direction: Colour,
    brightness: f32,
    /// From 0 for grey to about 1. The hue of a vivid surface drifts in the shade.
    vividness: f32,
}

impl SurfaceColour {
    pub fn new(colour: Colour) -> Self {
        let lifted = colour.map(|value| value + BLACK_LIFT);
        let brightness = lifted.iter().map(|value| value * value).sum::<f32>().sqrt();
        let direction = lifted.map(|value| value / brightness);
        let [high, low] =
            [f32::max, f32::min].map(|pick| pick(direction[0], pick(direction[1], direction[2])));
        Self { colour, direction, brightness, vividness: VIVIDNESS_SCALE * (high - low) }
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
    pub fn look(&self, pixel: [u8; 3], [of_brightness, of_hue]: [f32; 2]) -> PixelClass {
        let (brighter, hue) = self.split(pixel, self.colour);
        let (shade, hue) = ((-brighter).max(0.0), hue.sqrt());
        let drift = (HUE_DRIFT + VIVID_HUE_DRIFT * self.vividness) * shade;
        let too_dark = shade > (DEEPEST_SHADE * self.brightness).max(NEAR_BLACK);
        if brighter.abs() < of_brightness && hue < of_hue {
            PixelClass::Surface
        } else if brighter > SURE_TOLERANCES * of_brightness
            || hue > SURE_TOLERANCES * of_hue + drift
            || too_dark
        {
            PixelClass::Thing
        } else {
            PixelClass::Doubtful
        }
    }

    /// The square of a change of colour. Brightness counts for less, since that is all that changes
    /// at the edge of a shadow.
    #[inline]
    pub fn contrast(&self, to: [u8; 3], from: [u8; 3]) -> f32 {
        let (brighter, hue) = self.split(to, from.map(f32::from));
        let hue = (hue.sqrt() - EDGE_HUE_DRIFT * self.vividness * brighter.abs()).max(0.0);
        let weight = BRIGHTNESS_WEIGHT * (1.0 - self.vividness).max(LEAST_BRIGHTNESS_SHARE);
        (weight * brighter).powi(2) + hue * hue
    }

    /// How far a pixel is off, in brightness and in hue.
    pub fn deviation(&self, pixel: [u8; 3]) -> [f32; 2] {
        let (brighter, hue) = self.split(pixel, self.colour);
        [brighter.abs(), hue.sqrt()]
    }

    pub fn is_vivid(&self) -> bool {
        self.vividness > VIVID
    }

    pub fn is_dark(&self) -> bool {
        self.brightness < 2.0 * NEAR_BLACK
    }
}
