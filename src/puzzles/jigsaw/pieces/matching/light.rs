//! Corrects for uneven lighting, with the background beside each piece as the reference.

use crate::puzzles::jigsaw::{
    colour::{Colour, colour_distance},
    pieces::{
        geometry::median,
        piece::{Piece, light_of},
    },
};

/// A background whose colour differs by more than this, at equal brightness, is another surface.
const SAME_SURFACE: f32 = 45.0;
/// The light on a table varies by less than this factor.
const MOST_UNEVEN: f32 = 1.8;

/// Gives the factor for each channel of a piece.
pub(super) fn light_gain(pieces: &[&Piece]) -> impl Fn(&Piece) -> Colour + use<> {
    let surface = |piece: &Piece| piece.cutout.as_ref()?.surface;
    let surfaces = || pieces.iter().filter_map(|piece| surface(piece));
    let usual = [0, 1, 2].map(|n| median(surfaces().map(|colour| colour[n])).unwrap_or(0.0));
    move |piece| {
        let own = surface(piece).unwrap_or(usual);
        let factor = light_of(usual) / light_of(own);
        let is_same = colour_distance(own.map(|value| value * factor), usual) < SAME_SURFACE
            && factor.max(1.0 / factor) < MOST_UNEVEN;
        [if is_same { factor } else { 1.0 }; 3]
    }
}
