//! How a series looks. Marker, dashes and hatching tell series apart without colour.

use std::{collections::HashSet, f64::consts::PI};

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
const DASHES: [&[f64]; 8] = [
    &[f64::INFINITY],
    &[22.0, 10.0],
    &[5.0, 8.0],
    &[22.0, 8.0, 5.0, 8.0],
    &[11.0, 11.0],
    &[36.0, 12.0],
    &[18.0, 6.0, 4.0, 6.0, 4.0, 6.0],
    &[12.0, 5.0, 12.0, 18.0],
];
const SHAPES: usize = 7;

/// The fill pattern of a bar, which tells series apart without colour.
#[derive(Clone, Copy)]
pub(crate) enum Hatching {
    Solid,
    Hollow,
    /// A pale fill inside the rim.
    Pale,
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
    Hatching::Pale,
    Hatching::Stripes(&[0.0, 1.0, -1.0]),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Style {
    colour: usize,
    marker: usize,
    dashes: usize,
    /// The user's, in place of `colour`.
    own_colour: Option<[u8; 3]>,
}

impl Style {
    pub const COLOURS: usize = COLOURS.len();
    pub const MARKERS: usize = 2 * SHAPES;
    /// Of dashes, and of hatching.
    pub const PATTERNS: usize = DASHES.len();

    /// Each number is an index into its list, taken modulo the length.
    pub fn new(colour: usize, marker: usize, dashes: usize) -> Self {
        Self {
            colour: colour % COLOURS.len(),
            marker: marker % Self::MARKERS,
            dashes: dashes % DASHES.len(),
            own_colour: None,
        }
    }

    pub fn with_colour(self, own_colour: Option<[u8; 3]>) -> Self {
        Self { own_colour, ..self }
    }

    pub fn numbered(number: usize) -> Self {
        Self::new(number, number, number)
    }

    /// Changes the styles of one chart until no two share a colour, a marker or a pattern, as far
    /// as there are enough of each. Beyond that, no two share both the marker and the pattern.
    pub fn tell_apart<'a>(styles: impl IntoIterator<Item = &'a mut Self>) {
        let mut styles = Vec::from_iter(styles);
        share_out(styles.iter_mut().map(|it| &mut it.colour), Self::COLOURS);
        share_out(styles.iter_mut().map(|it| &mut it.marker), Self::MARKERS);
        share_out(styles.iter_mut().map(|it| &mut it.dashes), Self::PATTERNS);
        let mut taken = HashSet::new();
        for style in styles {
            let mut patterns = (0..Self::PATTERNS).map(|n| (style.dashes + n) % Self::PATTERNS);
            let free = patterns.find(|&dashes| taken.insert((style.marker, dashes)));
            style.dashes = free.unwrap_or(style.dashes);
        }
    }

    pub(crate) fn hatching(self) -> Hatching {
        HATCHINGS[self.dashes]
    }

    pub fn colour(self) -> RGBColor {
        self.own_colour
            .map_or(COLOURS[self.colour], |[red, green, blue]| RGBColor(red, green, blue))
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

/// The first to want each of `count` choices keeps it, and the others get the least used one.
fn share_out<'a>(wanted: impl Iterator<Item = &'a mut usize>, count: usize) {
    let (mut uses, mut left_over) = (vec![0; count], Vec::new());
    for choice in wanted {
        match uses[*choice] {
            0 => uses[*choice] = 1,
            _ => left_over.push(choice),
        }
    }
    for choice in left_over {
        *choice = (0..count).min_by_key(|&other| uses[other]).unwrap_or(0);
        uses[*choice] += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_styles_of_a_chart_differ_in_all_that_there_is_enough_of() {
        for (count, step) in (1..=Style::MARKERS * Style::PATTERNS).flat_map(|n| [(n, 0), (n, 3)]) {
            let mut styles = Vec::from_iter((0..count).map(|n| Style::new(5, n * step, n / 2)));
            let first = styles[0];
            Style::tell_apart(&mut styles);
            let kinds =
                |of: fn(&Style) -> [usize; 2]| styles.iter().map(of).collect::<HashSet<_>>().len();
            assert_eq!(styles[0], first);
            assert_eq!(kinds(|it| [it.colour, 0]), count.min(Style::COLOURS));
            assert_eq!(kinds(|it| [it.marker, 0]), count.min(Style::MARKERS));
            assert_eq!(kinds(|it| [it.dashes, 0]), count.min(Style::PATTERNS));
            assert_eq!(kinds(|it| [it.marker, it.dashes]), count);
        }
    }
}
