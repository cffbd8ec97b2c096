//! Partial curve matching: slides a window along two outlines, then extends the best fits by ICP.

use crate::{
    puzzles::jigsaw::{
        colour::colour_distance,
        method::Evidence,
        pieces::{
            approach::Approach,
            curve::{Outline, Stretch, area},
            distance_field::DistanceField,
            geometry::Pose,
            matching::{
                camera::{BEVEL, Contact, STEP, Shape},
                fit::{Penalties, Samples, fit},
                seam::{Rim, Seam},
            },
        },
    },
    search::{Budget, Stop},
};

/// The window's length in outline points, which is about two thirds of a piece's side.
const WINDOW: isize = 56;
/// A piece of less than this share of the usual size gets a shorter window.
const SMALL_SIZE: f32 = 0.78;
const SHORT_WINDOW: isize = 36;
/// A straighter window fits anywhere.
const LEAST_BEND: f32 = 0.02;
const MOST_ROUGH_MISFIT: f32 = 0.03 * 0.03;
const TRIED_PER_PAIR: usize = 6;
/// Outlines that are nearer than this touch, and one that reaches twice as far in overlaps.
const TOUCH: f32 = 0.03;
/// The misfit of a chance match. A stretch scores by the log ratio of this to its own.
pub(crate) const CHANCE_MISFIT: f32 = 0.015 * 0.015;
pub(crate) const LEAST_MISFIT: f32 = 0.002 * 0.002;
/// A stretch that turns by this many radians in total interlocks, as a knob does.
const LOCKING_TURN: f32 = 4.0;
/// A wave that scores this much by its shape is as good evidence.
const TELLING_SHAPE: f32 = 3.0;
const CHANCE_COLOUR: f32 = 14.0;
/// A floor on the distance between two colours, in CIELAB.
const LEAST_COLOUR: f32 = 5.0;
/// Windows whose radii differ by more than this share are not compared.
const LIKE_RADIUS: f32 = 0.15;
/// A floor on the Procrustes misfit of two windows.
const LEAST_ROUGH_MISFIT: f32 = 0.006 * 0.006;
/// Two poses are the same within this distance and this cosine.
const SAME_SHIFT: f32 = 0.4;
const SAME_TURN: f32 = 0.9;
/// A radian of total curvature is as much evidence as this length.
const BY_WINDING: f32 = 0.1;
/// Brings colour alone to the scale of shape and colour together.
const COLOUR_ALONE: f32 = 3.0;

pub(crate) struct Match {
    pub contact: Contact,
    /// The stretch of the second piece's outline.
    pub mate: Stretch,
    /// The evidence for it, as a sum along its length.
    pub score: f32,
    /// Whether it interlocks or follows a long wave, and its colours do not disagree.
    pub is_distinctive: bool,
    /// Whether it is a straight line, as the border is.
    pub is_straight: bool,
}

type Windows = Vec<(Stretch, Samples<16>)>;

pub(crate) struct Matcher<'a> {
    pub fields: Vec<DistanceField<'a>>,
    rims: Vec<Rim<'a>>,
    /// The root of each piece's area.
    sizes: Vec<f32>,
    evidence: Evidence,
    penalties: Penalties,
}

fn windows(outline: &Outline, length: isize, stride: usize, backward: bool) -> Windows {
    let stretches =
        (0..outline.count()).step_by(stride).map(|first| Stretch { first, last: first + length });
    let samples = |stretch: Stretch| match backward {
        true => Samples::new(outline, stretch.spread(16).rev()),
        false => Samples::new(outline, stretch.spread(16)),
    };
    stretches
        .map(|stretch| (stretch, samples(stretch)))
        .filter(|window| window.1.bend() > LEAST_BEND)
        .collect()
}

impl<'a> Matcher<'a> {
    pub fn new(
        shapes: &'a [Shape],
        approach: &Approach,
        penalties: Penalties,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let sizes = shapes.iter().map(|shape| area(&shape.outline.points).sqrt()).collect();
        let mut matcher = Self {
            fields: Vec::new(),
            rims: Vec::new(),
            sizes,
            evidence: approach.evidence,
            penalties,
        };
        for shape in shapes {
            budget.check()?;
            matcher.fields.push(DistanceField::new(&shape.outline));
            matcher.rims.push(Rim::new(shape, BEVEL, approach.vision));
        }
        Ok(matcher)
    }

    /// Every match with a positive score, the best first.
    pub fn matches(&self, budget: &mut Budget) -> Result<Vec<Match>, Stop> {
        let outlines = || self.fields.iter().map(|field| field.outline);
        let lengths = [WINDOW, SHORT_WINDOW];
        let backward: Vec<[Windows; 2]> =
            outlines().map(|it| lengths.map(|length| windows(it, length, 2, true))).collect();
        let mut matches = Vec::new();
        for (piece, outline) in outlines().enumerate() {
            let forward = lengths.map(|length| windows(outline, length, 8, false));
            for (other, theirs) in backward.iter().enumerate().skip(piece + 1) {
                budget.check()?;
                let kind = usize::from(self.sizes[piece].min(self.sizes[other]) < SMALL_SIZE);
                matches.extend(self.between([piece, other], &forward[kind], &theirs[kind], budget));
            }
        }
        matches.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(matches)
    }

    fn between(
        &self,
        pieces: [usize; 2],
        ours: &Windows,
        theirs: &Windows,
        budget: &mut Budget,
    ) -> Vec<Match> {
        let mut hits = Vec::new();
        for own in ours {
            let alike = theirs
                .iter()
                .filter(|other| (other.1.radius - own.1.radius).abs() < LIKE_RADIUS * own.1.radius);
            let rated = alike.map(|other| (own.1.misfit(&other.1, self.penalties), own, other));
            hits.extend(rated.filter(|hit| hit.0 < MOST_ROUGH_MISFIT));
        }
        // Of two windows that fit equally well, the more curved one is better evidence.
        let doubt =
            |hit: &(f32, &(Stretch, Samples<16>), _)| (hit.0 + LEAST_ROUGH_MISFIT) / hit.1.1.bend();
        hits.sort_by_cached_key(|hit| doubt(hit).to_bits());
        let (mut tried, mut found) = (Vec::new(), Vec::new());
        let [moving, fixed] = pieces.map(|piece| self.fields[piece].outline);
        for (_, own, other) in hits {
            let pose = own.1.pose(&other.1);
            let is_same = |known: &Pose| {
                (known.shift - pose.shift).length() < SAME_SHIFT
                    && known.turn.dot(pose.turn) > SAME_TURN
            };
            if tried.len() < TRIED_PER_PAIR && !tried.iter().any(is_same) {
                tried.push(pose);
                let fit = fit(moving, own.0, fixed, other.0, pose, self.penalties);
                found.extend(
                    self.grown(Contact { pieces, stretch: own.0, fit, tips: None }, TOUCH)
                        .filter(|found| found.score > 0.0),
                );
            }
        }
        budget.count_generated(tried.len());
        found
    }

    /// Follows a contact for as long as the outlines stay within `tolerance`, and rates it.
    pub fn grown(&self, mut contact: Contact, tolerance: f32) -> Option<Match> {
        let [moving, fixed] = contact.pieces.map(|piece| &self.fields[piece]);
        let mut mate = contact.stretch;
        for _ in 0..2 {
            let reach = tolerance + contact.fit.gap.abs() + contact.fit.growth.abs() / 2.0;
            [contact.stretch, mate] = fixed.meeting(moving.outline, contact.fit.pose, reach)?;
            contact.fit = fit(
                moving.outline,
                contact.stretch,
                fixed.outline,
                mate,
                contact.fit.pose,
                self.penalties,
            );
        }
        let depth = 2.0 * TOUCH + contact.fit.growth.abs() / 2.0;
        if fixed.is_entered_by(moving.outline, contact.fit.pose, depth) {
            return None;
        }
        let normal = |place| moving.outline.normal(place);
        let places = (contact.stretch.first..contact.stretch.last - 4).step_by(4);
        let winding: f32 = places.map(|place| (normal(place + 4) - normal(place)).length()).sum();
        let length = STEP * contact.stretch.steps() as f32;
        let by_shape = (length + BY_WINDING * winding)
            * libm::logf(CHANCE_MISFIT / (contact.fit.misfit + LEAST_MISFIT));
        let by_colour = length
            * libm::logf(
                CHANCE_COLOUR
                    / (self.colour_distance(contact.pieces, [contact.stretch, mate])
                        + LEAST_COLOUR),
            );
        let score = match self.evidence {
            Evidence::Both => by_shape + by_colour,
            Evidence::Shape => by_shape,
            Evidence::Colour => COLOUR_ALONE * by_colour,
        };
        let is_distinctive = (winding > LOCKING_TURN || by_shape > TELLING_SHAPE)
            && (self.evidence == Evidence::Shape || by_colour > -length);
        let is_straight = Samples::<16>::new(moving.outline, contact.stretch.spread(16)).bend()
            < LEAST_BEND / 2.0;
        Some(Match {
            contact,
            mate,
            score,
            is_distinctive: is_distinctive && !is_straight,
            is_straight,
        })
    }

    /// The colours along the join, or `None` if colour is not used as evidence.
    pub fn seam(&self, Match { contact, mate, .. }: &Match) -> Option<Seam<'_>> {
        let rims = contact.pieces.map(|piece| &self.rims[piece]);
        (self.evidence != Evidence::Shape && rims.iter().all(|rim| rim.shows_print))
            .then(|| Seam::new(rims, [contact.stretch, *mate], contact.fit.pose))
    }

    /// The mean distance in CIELAB across two stretches that face each other.
    fn colour_distance(&self, pieces: [usize; 2], stretches: [Stretch; 2]) -> f32 {
        let colour = |end: usize, place| self.rims[pieces[end]].at(place);
        let pairs = stretches[0].spread(32).zip(stretches[1].spread(32).rev());
        let distance = |(own, other)| colour_distance(colour(0, own), colour(1, other));
        pairs.map(distance).sum::<f32>() / 32.0
    }

    /// The cost of the best place on `other` for a given stretch of `piece`. It is above 0.
    pub fn price(&self, piece: usize, stretch: Stretch, other: usize) -> f32 {
        let [moving, fixed] = [piece, other].map(|piece| self.fields[piece].outline);
        let own = Samples::<16>::new(moving, stretch.spread(16));
        let places = (0..fixed.count()).step_by(3).map(|first| {
            let mate = Stretch { first, last: first + stretch.steps() };
            let samples = Samples::new(fixed, mate.spread(16).rev());
            (own.misfit(&samples, self.penalties), mate, own.pose(&samples))
        });
        let Some((_, mate, pose)) = places.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return f32::MAX;
        };
        let misfit = fit(moving, stretch, fixed, mate, pose, self.penalties).misfit;
        (1.0 + misfit / LEAST_MISFIT)
            * (1.0 + self.colour_distance([piece, other], [stretch, mate]) / LEAST_COLOUR)
    }
}
