//! How a series looks. Marker, dashes and hatching tell series apart without colour.

use std::f64::consts::PI;

use plotters::style::RGBColor;

/// Okabe and Ito's colours for colour-blind readers, less the yellow that is lost on white, with
/// some of Paul Tol's.
const COLOURS: [RGBColor; 11] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(0, 0, 0),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(136, 34, 85),
    RGBColor(51, 34, 136),
    RGBColor(153, 153, 51),
    RGBColor(86, 180, 233),
    RGBColor(136, 136, 136),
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

/// The fill pattern of a bar, which tells series apart without colour.
#[derive(Clone, Copy)]
pub(crate) enum Hatching {
    Solid,
    Hollow,
    /// Parallel lines with these slopes.
    Stripes(&'static [f64]),
}

const HATCHINGS: [Hatching; DASHES.len()] = [
    Hatching::Solid,
    Hatching::Stripes(&[-1.0]),
    Hatching::Hollow,
    Hatching::Stripes(&[0.0]),
    Hatching::Stripes(&[1.0, -1.0]),
    Hatching::Stripes(&[1.0]),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Style {
    colour: usize,
    marker: usize,
    dashes: usize,
}

impl Style {
    pub const COLOURS: usize = COLOURS.len();
    const MARKERS: usize = 2 * SHAPES;

    /// Each number is an index into its list, taken modulo the length.
    pub fn new(colour: usize, marker: usize, dashes: usize) -> Self {
        Self {
            colour: colour % COLOURS.len(),
            marker: marker % Self::MARKERS,
            dashes: dashes % DASHES.len(),
        }
    }

    /// Different numbers give different styles, as far as there are any.
    pub fn numbered(number: usize) -> Self {
        Self::new(number, number, number / (COLOURS.len() * Self::MARKERS))
    }

    /// Its own colour, with the marker and the dashes of this number.
    pub fn with_pattern(self, number: usize) -> Self {
        Self::new(self.colour, number, number)
    }

    /// Itself, and then every other style: first those of its own colour.
    pub fn and_alternatives(self) -> impl Iterator<Item = Self> {
        let of_one_colour = Self::MARKERS * DASHES.len();
        (0..COLOURS.len() * of_one_colour).map(move |step| {
            let dashes = self.dashes + step % Self::MARKERS + step / Self::MARKERS;
            Self::new(self.colour + step / of_one_colour, self.marker + step, dashes)
        })
    }

    /// The same style without dashes, for a chart that draws no lines.
    pub fn of_points(self) -> Self {
        Self { dashes: 0, ..self }
    }

    pub(crate) fn hatching(self) -> Hatching {
        HATCHINGS[self.dashes]
    }

    pub fn colour(self) -> RGBColor {
        COLOURS[self.colour]
    }

    pub(crate) fn dashes(self) -> &'static [f64] {
        DASHES[self.dashes]
    }

    pub(crate) fn is_hollow(self) -> bool {
        self.marker >= SHAPES
    }

    /// The marker's corners, about a unit from its centre.
    pub(crate) fn outline(self) -> Vec<[f64; 2]> {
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
