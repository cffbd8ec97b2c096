//! The cost of joining two sides of four-sided pieces, by shape and by colour.

use super::{
    corners::corners,
    side::{Side, WORN_END},
};
use crate::{
    puzzles::jigsaw::{
        colour::{Colour, colour_distance, mean_colour, to_lab},
        costs::{Dissimilarity, rough_ln},
        layout::{PieceId, SideId, Turns},
        measures::SidePixels,
        method::Evidence,
        pieces::{
            approach::Approach,
            geometry::median,
            matching::{
                camera::{BEVEL, Contact, Shape},
                fit::Penalties,
                seam::{Rim, Seam},
            },
        },
    },
    search::{Budget, Stop},
};

/// Each side is fitted by ICP to this many others. The rest get only a Procrustes estimate.
pub(crate) const CLOSE_FITS: usize = 24;
/// No outline is better than this, so no misfit counts as less.
pub(crate) const LEAST_MISFIT: f32 = 0.0015 * 0.0015;

/// With over this share of straight sides, the cuts themselves are straight.
const PLAIN_SHARE: f32 = 0.85;
const PLAIN_MISFIT: f32 = 0.02 * 0.02;
/// Then the print is all the evidence, and it is read nearer to the edge, where it has changed less.
const PLAIN_BEVEL: f32 = BEVEL / 3.0;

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
const MOST_KINK_WEIGHT: f32 = 0.45;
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
/// The same for kinks.
const TRUSTED_KINK_WINS: [f32; 2] = [0.58, 0.7];
/// About this many sides are enough for calibration.
const SAMPLED_SIDES: usize = 600;

/// Rises from 0 at the first bound to 1 at the second.
fn ramp(value: f32, [low, high]: [f32; 2]) -> f32 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

/// How often `cost` prefers a side's likely mate to another side's. With few joins it is near 0.8.
fn share_of_wins(joins: &[[SideId; 2]], cost: impl Fn(SideId, SideId) -> f32) -> f32 {
    let (mut wins, mut trials) = (2.0, 2.5);
    for &[side, mate] in joins {
        let own = cost(side, mate);
        for &[_, other] in joins.iter().take(32).filter(|other| other[1] != mate) {
            (wins, trials) = (wins + f32::from(own < cost(side, other)), trials + 1.0);
        }
    }
    wins / trials
}

pub(crate) struct Sides<'a> {
    pub shapes: &'a [Shape<'a>],
    pub(super) sides: Vec<Side>,
    /// The median deviation of the pieces from a rectangle.
    pub irregularity: f32,
    /// Whether the cuts are straight. Then no border shows, and only the print tells mates apart.
    pub are_plain: bool,
    penalties: Penalties,
    /// As in [`Approach`].
    pub(super) stagger: f32,
    /// For each side, the rough cost up to which it is fitted closely.
    close: Vec<f32>,
    colours: Option<Box<dyn Dissimilarity>>,
    shape_weight: f32,
    kink_weight: f32,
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
            stagger: 0.0,
            close,
            colours: None,
            shape_weight: 1.0,
            kink_weight: 0.0,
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
        let (fit, tips) = ours.fit(theirs, outlines, self.penalties, self.stagger);
        Contact { pieces, stretch: ours.stretch, fit, tips: Some(tips) }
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

    /// Chooses `count` mates for each side that [`Dissimilarity::between`] will fit closely.
    pub fn shortlist(&mut self, count: usize, budget: &mut Budget) -> Result<(), Stop> {
        for side in
            self.ids().filter(|side| !self.sides[side.index()].is_straight).collect::<Vec<_>>()
        {
            budget.check()?;
            self.close[side.index()] =
                self.likeliest(side, count).last().map_or(0.0, |worst| worst.0);
        }
        Ok(())
    }

    /// Kinks get weight if `contacts` show that the cuts run on smoothly. Some makers' cuts do not.
    pub fn weigh_kinks(&mut self, contacts: &[[SideId; 2]]) {
        let kink =
            |side: SideId, mate: SideId| self.sides[side.index()].kink(&self.sides[mate.index()]);
        let trust = ramp(share_of_wins(contacts, kink), TRUSTED_KINK_WINS);
        self.kink_weight = if self.are_plain { 0.0 } else { MOST_KINK_WEIGHT * trust };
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
        let bevel = if self.are_plain { PLAIN_BEVEL } else { BEVEL };
        self.rims = self.shapes.iter().map(|shape| Rim::new(shape, bevel, vision)).collect();
        let line = |side: SideId, depth: usize| {
            let (shape, stretch) =
                (&self.shapes[side.piece().index()], self.sides[side.index()].stretch);
            let across = |place| {
                let lines: [Colour; LINES] =
                    std::array::from_fn(|more| shape.colour(place, bevel, depth + more, vision));
                mean_colour(&lines)
            };
            stretch.inner(WORN_END).spread(POINTS).map(across).collect()
        };
        let colours = (method.measure)(&SidePixels::new(self.sides.len(), 4, &line), budget)?;
        let variety = self.variety(|side| line(side, 0));
        let wins = share_of_wins(contacts, |side, mate| colours.between(side, mate));
        let trust = ramp(wins, TRUSTED_WINS).max(ramp(variety, TRUSTED_VARIETY));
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
        let beside = |side: SideId, by| self.is_straight(side.beside(Turns::new(by)));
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
        let of_shape = rough_ln(1.0 + self.telling(misfit) / LEAST_MISFIT)
            + self.kink_weight * rough_ln(1.0 + ours.kink(theirs) / USUAL_KINK)
            + BROKEN_BORDER * self.broken_borders(side, mate) as f32;
        let colour = self.colours.as_ref().map_or(0.0, |colours| colours.between(side, mate));
        self.shape_weight * of_shape + self.colour_weight * colour
    }

    /// The colours along a contact with the side `mate`, or `None` if colour is not used as evidence.
    pub fn seam(&self, contact: &Contact, mate: SideId) -> Option<Seam<'_>> {
        let [moving, fixed] =
            contact.pieces.map(|piece| self.rims.get(piece).filter(|rim| rim.shows_print));
        let stretches = [contact.stretch, self.sides[mate.index()].stretch];
        Some(Seam::new([moving?, fixed?], stretches, contact.fit.pose))
    }

    /// The cost after fitting the outlines by ICP, and comparing the colours where they then meet.
    fn close_cost(&self, side: SideId, mate: SideId) -> f32 {
        let contact = self.contact(side, mate);
        let colour_error =
            self.seam(&contact, mate).map_or(WORST_COLOUR_ERROR, |seam| seam.colour_error());
        self.cost(side, mate, contact.fit.misfit)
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
