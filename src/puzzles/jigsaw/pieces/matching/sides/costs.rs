//! The cost of joining two sides of four-sided pieces, by shape and by colour.

use super::{
    corners::corners,
    side::{Side, WORN_END},
};
use crate::{
    puzzles::jigsaw::{
        colour::{Colour, colour_distance, mean_colour, to_lab},
        costs::{Dissimilarity, rough_ln},
        layout::{PieceId, SideId},
        measures::SidePixels,
        method::Evidence,
        pieces::{
            approach::Approach,
            geometry::{Pose, median},
            matching::{
                camera::{Contact, Shape},
                fit::Penalties,
                seam::{Rim, Seam},
            },
        },
    },
    search::{Budget, Stop},
};

/// Each side is fitted by ICP to this many others. The rest get only a Procrustes estimate.
const CLOSE_FITS: usize = 24;
/// No outline is better than this, so no misfit counts as less.
pub(crate) const LEAST_MISFIT: f32 = 0.0015 * 0.0015;

/// With over this share of straight sides, the cuts themselves are straight.
const PLAIN_SHARE: f32 = 0.85;
const PLAIN_MISFIT: f32 = 0.02 * 0.02;

// A cost is a sum of natural logarithms of squared errors, and these are on that scale.
const IMPOSSIBLE: f32 = 20.0;
/// The penalty for a join at which the border would end.
const BROKEN_BORDER: f32 = 2.5;
/// The [`Seam::colour_error`] of colours that have nothing in common.
const WORST_COLOUR_ERROR: f32 = 4.8;
/// A mate that leads by this much is reliable enough for calibration.
const LIKELY_LEAD: f32 = 1.2;
/// If few mates do, the best one in this many is taken.
const ONE_LIKELY_IN: usize = 10;

// Weights, where that of the misfit is 1.
const KINK_WEIGHT: f32 = 0.45;
const MOST_COLOUR_WEIGHT: f32 = 0.6;
/// The weight of the seam's colour error, as a multiple of the edge measure's.
const SEAM_WEIGHT: f32 = 1.55;
/// The error of a corner's direction, in square radians.
const USUAL_KINK: f32 = 0.03;

/// An edge measure is given this many colours along a side, each the mean of so many lines, against grain.
const POINTS: usize = 32;
const LINES: usize = 3;
/// Colour is trusted not at all at the first value, and fully at the second: by how often it prefers
/// a likely mate to another side, or by how much the sides differ in CIELAB.
const TRUSTED_WINS: [f32; 2] = [0.65, 0.9];
const TRUSTED_VARIETY: [f32; 2] = [8.0, 16.0];
/// About this many sides are enough for calibration.
const SAMPLED_SIDES: usize = 600;

pub(crate) struct Sides<'a> {
    pub shapes: &'a [Shape<'a>],
    pub(super) sides: Vec<Side>,
    /// The median deviation of the pieces from a rectangle.
    pub irregularity: f32,
    /// Whether the cuts are straight. Then no border shows, and only the print tells mates apart.
    pub are_plain: bool,
    penalties: Penalties,
    /// For each side, the rough cost up to which it is fitted closely.
    close: Vec<f32>,
    colours: Option<Box<dyn Dissimilarity>>,
    shape_weight: f32,
    rims: Vec<Rim<'a>>,
    colour_weight: f32,
}

impl<'a> Sides<'a> {
    pub fn new(shapes: &'a [Shape<'a>], penalties: Penalties) -> Self {
        let best = |shape: &Shape| {
            let (four, fault) = corners(&shape.outline, 1)[0];
            (Side::between(&shape.outline, four), fault)
        };
        let (sides, faults): (Vec<[Side; 4]>, Vec<f32>) = shapes.iter().map(best).unzip();
        let mut sides = sides.into_flattened();
        let straight = sides.iter().filter(|side| side.is_straight).count();
        let are_plain = straight as f32 > PLAIN_SHARE * sides.len() as f32;
        sides.iter_mut().for_each(|side| side.is_straight &= !are_plain);
        let (irregularity, close) = (median(faults).unwrap_or(0.0), vec![0.0; sides.len()]);
        Self {
            shapes,
            sides,
            irregularity,
            are_plain,
            penalties,
            close,
            colours: None,
            shape_weight: 1.0,
            rims: Vec::new(),
            colour_weight: 0.0,
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = SideId> + Clone + use<> {
        (0..self.sides.len() as u32).map(SideId)
    }

    fn rough(&self, side: SideId, mate: SideId) -> f32 {
        let [ours, theirs] = [side, mate].map(|side| &self.sides[side.index()]);
        self.cost(side, mate, ours.forward.misfit(&theirs.backward, self.penalties))
    }

    /// The `count` sides with the lowest rough cost against this one, with the worst of them last.
    fn likeliest(&self, side: SideId, count: usize) -> Vec<(f32, SideId)> {
        let others =
            self.ids().filter(|&mate| mate.piece() != side.piece() && !self.is_straight(mate));
        let mut rated: Vec<_> =
            others.map(|mate| (self.rough(side.min(mate), side.max(mate)), mate)).collect();
        if let Some(last) = count.min(rated.len()).checked_sub(1) {
            rated.select_nth_unstable_by(last, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        }
        rated.truncate(count);
        rated
    }

    pub fn contact(&self, side: SideId, mate: SideId) -> Contact {
        self.contact_of(side.piece(), &self.sides[side.index()], mate)
    }

    pub(super) fn contact_of(&self, piece: PieceId, ours: &Side, mate: SideId) -> Contact {
        let (pieces, theirs) = ([piece.index(), mate.piece().index()], &self.sides[mate.index()]);
        let outlines = pieces.map(|piece| &self.shapes[piece].outline);
        let fit = ours.fit(theirs, outlines, self.penalties);
        Contact { pieces, stretch: ours.stretch, fit, tips: Some(ours.tips_with(theirs)) }
    }

    /// The median distance in CIELAB between the mean colours of sides in one photo.
    fn variety(&self, line: impl Fn(SideId) -> Vec<Colour>) -> f32 {
        let mean = |side| to_lab(mean_colour(&line(side)));
        let photo = |side: SideId| self.shapes[side.piece().index()].piece.photo;
        let pairs =
            self.ids().zip(self.ids().skip(9)).filter(|&(a, b)| photo(a) == photo(b)).take(200);
        median(pairs.map(|(a, b)| colour_distance(mean(a), mean(b)))).unwrap_or(0.0)
    }

    /// Whether colour says anything about joins, which it does not on blank pieces.
    pub fn shows_print(&self) -> bool {
        self.colour_weight > 0.0
    }

    pub fn is_straight(&self, side: SideId) -> bool {
        self.sides[side.index()].is_straight
    }

    /// Chooses the pairs that [`Dissimilarity::between`] will fit closely.
    pub fn shortlist(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        for side in
            self.ids().filter(|side| !self.sides[side.index()].is_straight).collect::<Vec<_>>()
        {
            budget.check()?;
            self.close[side.index()] =
                self.likeliest(side, CLOSE_FITS).last().map_or(0.0, |worst| worst.0);
        }
        Ok(())
    }

    /// Colour gets weight if it varies much or agrees with `contacts`, so blank backs get none.
    pub fn weigh_colours(
        &mut self,
        &Approach { method, vision, evidence, .. }: &Approach,
        contacts: &[[SideId; 2]],
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        (self.colours, self.shape_weight, self.colour_weight) = (None, 1.0, 0.0);
        if evidence == Evidence::Shape {
            return Ok(());
        }
        self.rims = self.shapes.iter().map(|shape| Rim::new(shape, vision)).collect();
        let line = |side: SideId, depth: usize| {
            let (shape, stretch) =
                (&self.shapes[side.piece().index()], self.sides[side.index()].stretch);
            let across = |place| {
                let lines: [Colour; LINES] =
                    std::array::from_fn(|more| shape.colour(place, depth + more, vision));
                mean_colour(&lines)
            };
            stretch.inner(WORN_END).spread(POINTS).map(across).collect()
        };
        let colours = (method.measure)(&SidePixels::new(self.sides.len(), 4, &line), budget)?;
        let beaten = contacts.iter().flat_map(|&[side, mate]| {
            let (own, colours) = (colours.between(side, mate), &colours);
            contacts
                .iter()
                .take(32)
                .filter(move |other| other[1] != mate)
                .map(move |other| own < colours.between(side, other[1]))
        });
        let (wins, trials) =
            beaten.fold((2.0, 2.5), |(wins, trials), won| (wins + f32::from(won), trials + 1.0));
        let ramp =
            |value: f32, [low, high]: [f32; 2]| ((value - low) / (high - low)).clamp(0.0, 1.0);
        let variety = self.variety(|side| line(side, 0));
        let trust = ramp(wins / trials, TRUSTED_WINS).max(ramp(variety, TRUSTED_VARIETY));
        (self.shape_weight, self.colour_weight) = match evidence {
            Evidence::Colour => (0.0, 1.0),
            _ if self.are_plain => (1.0, trust),
            _ => (1.0, MOST_COLOUR_WEIGHT * trust),
        };
        self.colours = Some(colours);
        Ok(())
    }

    /// At how many of its two ends the border would stop.
    pub fn broken_borders(&self, side: SideId, mate: SideId) -> usize {
        let beside =
            |side: SideId, by: u32| self.is_straight(SideId(side.0 & !3 | (side.0 + by) & 3));
        [(1, 3), (3, 1)]
            .iter()
            .filter(|&&(own, other)| beside(side, own) != beside(mate, other))
            .count()
    }

    /// A misfit as evidence. Any two straight cuts fit, so theirs counts as no better than chance.
    pub fn telling(&self, misfit: f32) -> f32 {
        if self.are_plain { misfit + PLAIN_MISFIT } else { misfit }
    }

    fn cost(&self, side: SideId, mate: SideId, misfit: f32) -> f32 {
        let [ours, theirs] = [side, mate].map(|side| &self.sides[side.index()]);
        let kink = if self.are_plain { 0.0 } else { ours.kink(theirs) };
        let of_shape = rough_ln(1.0 + self.telling(misfit) / LEAST_MISFIT)
            + KINK_WEIGHT * rough_ln(1.0 + kink / USUAL_KINK)
            + BROKEN_BORDER * self.broken_borders(side, mate) as f32;
        let colour = self.colours.as_ref().map_or(0.0, |colours| colours.between(side, mate));
        self.shape_weight * of_shape + self.colour_weight * colour
    }

    /// The colours along the join, or `None` if colour is not used as evidence.
    pub fn seam(&self, side: SideId, mate: SideId, pose: Pose) -> Option<Seam> {
        let [moving, fixed] = [side, mate]
            .map(|side| self.rims.get(side.piece().index()).filter(|rim| rim.shows_print));
        let stretches = [side, mate].map(|side| self.sides[side.index()].stretch);
        Some(Seam::new([moving?, fixed?], stretches, pose))
    }

    /// As [`Self::seam`], for a contact whose first piece may have had its corners chosen anew.
    pub fn seam_along(&self, contact: &Contact, mate: SideId) -> Option<Seam> {
        let [moving, fixed] =
            contact.pieces.map(|piece| self.rims.get(piece).filter(|rim| rim.shows_print));
        let stretches = [contact.stretch, self.sides[mate.index()].stretch];
        Some(Seam::new([moving?, fixed?], stretches, contact.fit.pose))
    }

    /// The cost after fitting the outlines by ICP, and comparing the colours where they then meet.
    fn close_cost(&self, side: SideId, mate: SideId) -> f32 {
        let fit = self.contact(side, mate).fit;
        let colour_error =
            self.seam(side, mate, fit.pose).map_or(WORST_COLOUR_ERROR, |seam| seam.colour_error());
        self.cost(side, mate, fit.misfit)
            + self.colour_weight * SEAM_WEIGHT * (colour_error - WORST_COLOUR_ERROR).min(0.0)
    }

    /// For a sample of the sides, the mate that is clearly the best.
    pub fn clear_matches(&self, budget: &mut Budget) -> Result<Vec<[SideId; 2]>, Stop> {
        let mut found = Vec::new();
        for side in self
            .ids()
            .step_by((self.sides.len() / SAMPLED_SIDES) | 1)
            .filter(|&side| !self.is_straight(side))
        {
            budget.check()?;
            let rate = |(_, mate)| (self.close_cost(side, mate), mate);
            let mut rated: Vec<_> =
                self.likeliest(side, CLOSE_FITS / 2).into_iter().map(rate).collect();
            rated.sort_by(|a, b| a.0.total_cmp(&b.0));
            if let [(best, mate), (second, _), ..] = rated[..] {
                found.push((second - best, [side, mate]));
            }
        }
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.truncate(
            found.partition_point(|one| one.0 > LIKELY_LEAD).max(found.len() / ONE_LIKELY_IN),
        );
        Ok(found.into_iter().map(|(_, join)| join).collect())
    }
}

impl Dissimilarity for Sides<'_> {
    fn between(&self, side: SideId, mate: SideId) -> f32 {
        if self.is_straight(side) || self.is_straight(mate) || side.piece() == mate.piece() {
            return IMPOSSIBLE;
        }
        let (side, mate) = (side.min(mate), side.max(mate));
        let rough = self.rough(side, mate);
        let is_close = self.shape_weight > 0.0
            && rough <= self.close[side.index()].max(self.close[mate.index()]);
        if is_close { self.close_cost(side, mate) } else { rough }
    }
}
