//! How a series looks. Marker and dashes tell series apart without colour.

use std::f64::consts::PI;

use plotters::style::RGBColor;

/// Okabe and Ito's colours for colour-blind readers, less the yellow that is lost on white.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(0, 0, 0),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

/// The lengths of dash and gap, in turn.
const DASHES: [&[f64]; 6] = [
    &[f64::INFINITY],
    &[22.0, 10.0],
    &[5.0, 8.0],
    &[22.0, 8.0, 5.0, 8.0],
    &[11.0, 11.0],
    &[36.0, 12.0],
];
const SHAPES: usize = 7;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::report) struct Style {
    colour: usize,
    marker: usize,
    dashes: usize,
}

impl Style {
    /// Solvers that differ in one of these numbers differ in colour and in marker.
    pub fn new(algorithm: usize, heuristic: usize, setting: usize) -> Self {
        Self {
            colour: (algorithm + 2 * heuristic + 3 * setting) % COLOURS.len(),
            marker: (algorithm + heuristic + SHAPES * setting + setting / 2) % (2 * SHAPES),
            dashes: (heuristic + setting) % DASHES.len(),
        }
    }

    pub(super) fn colour(self) -> RGBColor {
        COLOURS[self.colour]
    }

    pub(super) fn dashes(self) -> &'static [f64] {
        DASHES[self.dashes]
    }

    pub(super) fn is_hollow(self) -> bool {
        self.marker >= SHAPES
    }

    /// The marker's corners, about a unit from its centre.
    pub(super) fn outline(self) -> Vec<[f64; 2]> {
        let (corners, radii, turn): (usize, &[f64], f64) = match self.marker % SHAPES {
            0 => (16, &[0.9], 0.0),
            1 => (4, &[1.1], 0.25),
            2 => (3, &[1.2], 0.0),
            3 => (4, &[1.2], 0.0),
            4 => (3, &[1.2], 1.0),
            5 => (10, &[1.35, 0.6], 0.0),
            _ => (8, &[1.4, 0.5], 0.25),
        };
        let corner = |n: usize| {
            let (radius, angle) =
                (radii[n % radii.len()], PI * (turn + 2.0 * n as f64 / corners as f64));
            [radius * libm::sin(angle), -radius * libm::cos(angle)]
        };
        (0..corners).map(corner).collect()
    }
}
