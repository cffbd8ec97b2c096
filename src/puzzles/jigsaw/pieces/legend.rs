//! The key to a heat map's colours.

use image::{Rgb, RgbImage, imageops};

use super::{canvas, geometry::point};
use crate::puzzles::jigsaw::{colour::Colour, heat::heat_tint};

/// A picture of fewer pixels across gets a margin, so that the key can be read.
const LEAST_WIDTH: u32 = 320;
const INK: Colour = [50.0; 3];
const TICKS: [(f32, &str); 4] = [(1.0, "1"), (3.0, "3"), (10.0, "10"), (30.0, "30+")];

/// The map with its key below it.
pub(crate) fn with_legend(map: &RgbImage) -> RgbImage {
    let width = map.width().max(LEAST_WIDTH);
    let letter = (width as f32 / 60.0).max(10.0);
    let mut picture =
        RgbImage::from_pixel(width, map.height() + (7.5 * letter) as u32, Rgb([255; 3]));
    imageops::replace(&mut picture, map, i64::from((width - map.width()) / 2), 0);
    let (middle, length) = (width as f32 / 2.0, 26.0 * letter);
    let at = |along: f32, lines: f32| {
        point(middle + (along - 0.5) * length, map.height() as f32 + lines * letter)
    };
    let decades = libm::log10f(TICKS[TICKS.len() - 1].0);
    let bar = [at(0.0, 2.8), at(1.0, 2.8), at(1.0, 4.4), at(0.0, 4.4)];
    canvas::fill(&mut picture, &bar, |place, _| {
        let attempts = libm::exp10f(decades * (place.x - bar[0].x) / length);
        heat_tint(attempts.into())([190; 3]).map(f32::from)
    });
    canvas::text(&mut picture, "attempts to find the piece", at(0.5, 1.4), letter, INK);
    for (attempts, label) in TICKS {
        let along = libm::log10f(attempts) / decades;
        canvas::line(&mut picture, &[at(along, 4.4), at(along, 4.9)], false, letter / 8.0, INK);
        canvas::text(&mut picture, label, at(along, 6.0), letter, INK);
    }
    picture
}
