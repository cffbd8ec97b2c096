//! Measures how well the printed colours continue across a join.

use super::camera::Shape;
use crate::puzzles::jigsaw::{
    colour::{Colour, minus, to_lab},
    costs::rough_ln,
    pieces::{
        curve::{Outline, Stretch},
        geometry::{Pose, median},
    },
    vision::Vision,
};

const POINTS: usize = 40;
/// The share of a difference in lightness along a whole join that is put down to the lighting.
const LIGHTING: f32 = 0.7;
/// In CIELAB. Grain and gloss make the same print differ by this much.
const NOISE: f32 = 5.0;

/// A colour error is vetoed from this far above the usual one, and never below the second value.
const VETO_MARGIN: f32 = 1.5;
const LEAST_VETOED: f32 = 2.5;
/// The mean error of a piece's seams agrees up to this far above the usual one.
const AGREEING_MARGIN: f32 = 1.0;
const CLEAR_PATTERN: f32 = 0.5;

/// The colours along an outline, in CIELAB.
pub(crate) struct Rim<'a> {
    outline: &'a Outline,
    colours: Vec<Colour>,
    /// Whether the piece lies face up.
    pub shows_print: bool,
}

impl<'a> Rim<'a> {
    pub fn new(shape: &'a Shape, vision: Vision) -> Self {
        let colour = |place| to_lab(shape.colour(place, 0, vision));
        let colours = (0..shape.outline.count()).map(colour).collect();
        Self { outline: &shape.outline, colours, shows_print: !shape.is_face_down }
    }

    pub fn at(&self, place: isize) -> Colour {
        self.colours[self.outline.wrap(place)]
    }
}

/// The colours that face each other along a join.
pub(crate) struct Seam {
    ours: [Colour; POINTS],
    theirs: [Colour; POINTS],
}

impl Seam {
    /// `pose` lays the first stretch along the second, backward.
    pub fn new([moving, fixed]: [&Rim; 2], [stretch, mate]: [Stretch; 2], pose: Pose) -> Self {
        let mut seam = Self { ours: [[0.0; 3]; POINTS], theirs: [[0.0; 3]; POINTS] };
        for (n, (own, near)) in stretch.spread(POINTS).zip(mate.spread(POINTS).rev()).enumerate() {
            let other = fixed.outline.nearest_from(near, pose.apply(moving.outline.at(own)));
            (seam.ours[n], seam.theirs[n]) = (moving.at(own), fixed.at(other));
        }
        seam
    }

    /// The mean logarithm of the squared colour differences, which is robust against outliers. It
    /// is 0 where the colours are the same.
    pub fn colour_error(&self) -> f32 {
        self.error_at_shift(0)
    }

    /// How much the colour error grows when one side is shifted along the other. It is near 0 for a
    /// plain print, and for unrelated patterns.
    pub fn pattern(&self) -> f32 {
        let slid = (1..4).map(|quarters| self.error_at_shift(quarters * POINTS / 4));
        slid.sum::<f32>() / 3.0 - self.colour_error()
    }

    fn error_at_shift(&self, by: usize) -> f32 {
        let steps = || (0..POINTS).map(|n| minus(&self.ours[n], &self.theirs[(n + by) % POINTS]));
        let lighter = LIGHTING * steps().map(|step| step[0]).sum::<f32>() / POINTS as f32;
        let squares = steps().map(|[l, a, b]| (l - lighter).powi(2) + a * a + b * b);
        squares.map(|square| rough_ln(1.0 + square / (NOISE * NOISE))).sum::<f32>() / POINTS as f32
    }
}

/// Tells where a print plainly disagrees, however well the shapes fit.
pub(crate) struct Veto {
    /// The colour error of a true join.
    usual: f32,
}

impl Veto {
    /// From the seams of likely joins, since light and wear differ from set to set.
    pub fn new(likely: impl Iterator<Item = Seam>) -> Self {
        let usual = median(likely.map(|seam| seam.colour_error())).unwrap_or(0.0);
        Self { usual }
    }

    /// A pattern that runs on across the seam shows that only the light differs.
    pub fn applies(&self, seam: Option<Seam>) -> bool {
        let most = (self.usual + VETO_MARGIN).max(LEAST_VETOED);
        seam.is_some_and(|seam| seam.colour_error() > most && seam.pattern() < CLEAR_PATTERN)
    }

    /// Whether the print runs on across these seams of one piece, taken together.
    pub fn agrees(&self, seams: &[Seam]) -> bool {
        let error: f32 = seams.iter().map(Seam::colour_error).sum();
        error < (self.usual + AGREEING_MARGIN) * seams.len() as f32
    }
}
