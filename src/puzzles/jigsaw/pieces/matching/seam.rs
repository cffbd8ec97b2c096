//! Measures how well the printed colours continue across a join.

use super::camera::Shape;
use crate::puzzles::jigsaw::{
    colour::{Colour, minus, to_lab},
    costs::rough_ln,
    pieces::{
        curve::Stretch,
        geometry::{Pose, median},
    },
    vision::Vision,
};

const POINTS: usize = 40;
/// The share of a difference in lightness along a whole join that is put down to the lighting.
const LIGHTING: f32 = 0.7;
/// In CIELAB. Grain and gloss make the same print differ by this much.
const NOISE: f32 = 5.0;

/// A least error is vetoed from this far above the usual one, and never below the second value.
const VETO_MARGIN: f32 = 0.6;
const LEAST_VETOED: f32 = 2.0;
/// A pattern that runs on across the seam shows that the light differs, and excuses this share of itself.
const BY_PATTERN: f32 = 0.5;
/// The mean error of a piece's seams agrees up to this far above the usual one.
const AGREEING_MARGIN: f32 = 1.0;

/// The colours along an outline, in CIELAB.
pub(crate) struct Rim<'a> {
    shape: &'a Shape<'a>,
    vision: Vision,
    colours: Vec<Colour>,
    /// Whether the piece lies face up.
    pub shows_print: bool,
}

impl<'a> Rim<'a> {
    pub fn new(shape: &'a Shape, bevel: f32, vision: Vision) -> Self {
        let colour = |place| to_lab(shape.colour(place, bevel, 0, vision));
        let colours = (0..shape.outline.count()).map(colour).collect();
        Self { shape, vision, colours, shows_print: !shape.is_face_down }
    }

    pub fn at(&self, place: isize) -> Colour {
        self.colours[self.shape.outline.wrap(place)]
    }
}

/// The colours that face each other along a join.
pub(crate) struct Seam<'a> {
    rims: [&'a Rim<'a>; 2],
    /// The points of the two outlines that meet.
    places: [[isize; 2]; POINTS],
}

/// The logarithm of a squared difference, less `lighter` in lightness, over the noise.
fn error([l, a, b]: Colour, lighter: f32) -> f32 {
    rough_ln(1.0 + ((l - lighter).powi(2) + a * a + b * b) / (NOISE * NOISE))
}

/// The difference in lightness that is put down to the lighting.
fn lighter(steps: &[Colour; POINTS]) -> f32 {
    LIGHTING * steps.iter().map(|step| step[0]).sum::<f32>() / POINTS as f32
}

impl<'a> Seam<'a> {
    /// `pose` lays the first stretch along the second, backward.
    pub fn new(rims: [&'a Rim; 2], [stretch, mate]: [Stretch; 2], pose: Pose) -> Self {
        let [moving, fixed] = rims.map(|rim| &rim.shape.outline);
        let mut places = [[0; 2]; POINTS];
        for (n, (own, near)) in stretch.spread(POINTS).zip(mate.spread(POINTS).rev()).enumerate() {
            places[n] = [own, fixed.nearest_from(near, pose.apply(moving.at(own)))];
        }
        Self { rims, places }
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

    /// The colour error between the colours that agree best on the way to the edge. A fine print, or
    /// an edge in it beside the cut, has a large colour error on a true join too, but not this one.
    fn least_error(&self) -> f32 {
        let lighter = lighter(&self.steps(0));
        let least = |places: &[isize; 2]| {
            let [ours, theirs] = [0, 1].map(|end| {
                let Rim { shape, vision, .. } = self.rims[end];
                shape.colours_to_edge(places[end], *vision).map(to_lab)
            });
            let steps = ours.iter().flat_map(|own| theirs.iter().map(|other| minus(own, other)));
            steps.map(|step| error(step, lighter)).fold(f32::MAX, f32::min)
        };
        self.places.iter().map(least).sum::<f32>() / POINTS as f32
    }

    fn steps(&self, shift: usize) -> [Colour; POINTS] {
        let colour = |n: usize, end: usize| self.rims[end].at(self.places[n % POINTS][end]);
        std::array::from_fn(|n| minus(&colour(n, 0), &colour(n + shift, 1)))
    }

    fn error_at_shift(&self, shift: usize) -> f32 {
        let steps = self.steps(shift);
        let lighter = lighter(&steps);
        steps.into_iter().map(|step| error(step, lighter)).sum::<f32>() / POINTS as f32
    }
}

/// Tells where a print plainly disagrees, however well the shapes fit.
pub(crate) struct Veto {
    /// The least error of a true join.
    usual: f32,
}

impl Veto {
    /// From the seams of likely joins, since light and wear differ from set to set.
    pub fn new<'a>(likely: impl Iterator<Item = Seam<'a>>) -> Self {
        let usual = median(likely.map(|seam| seam.least_error())).unwrap_or(0.0);
        Self { usual }
    }

    /// How far the seam is from being vetoed.
    fn margin(&self, seam: &Seam) -> f32 {
        let most = (self.usual + VETO_MARGIN).max(LEAST_VETOED);
        most - (seam.least_error() - BY_PATTERN * seam.pattern().max(0.0))
    }

    pub fn applies(&self, seam: Option<&Seam>) -> bool {
        seam.is_some_and(|seam| self.margin(seam) < 0.0)
    }

    /// Above 0 if the print may run on across the seam. It can be summed over several.
    pub fn agreement(&self, seam: &Seam) -> f32 {
        self.margin(seam).max(self.usual + AGREEING_MARGIN - seam.least_error())
    }

    /// Whether the print runs on across these seams of one piece, taken together.
    pub fn agrees(&self, seams: &[Seam]) -> bool {
        let error: f32 = seams.iter().map(Seam::least_error).sum();
        error < (self.usual + AGREEING_MARGIN) * seams.len() as f32
    }
}
