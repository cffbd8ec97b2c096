//! The cost of joining two sides of four-sided pieces, by shape and by colour.

use super::{corners::corners, side::Side};
use crate::{
    puzzles::jigsaw::{
        colour::{Colour, colour_distance, to_lab},
        costs::{Dissimilarity, rough_ln},
        layout::SideId,
        measures::SidePixels,
        method::Evidence,
        pieces::{
            approach::Approach,
            curve::Stretch,
            geometry::median,
            matching::{
                fit::{Fit, Slack, fit},
                lens::{Contact, Shape},
            },
        },
    },
    search::{Budget, Stop},
};

/// Each side is fitted closely to this many of the others. The rest are judged by their sketches.
const CLOSE_FITS: usize = 40;
/// No outline is better than this, so no misfit counts as less.
pub(crate) const LEAST_MISFIT: f32 = 0.0015 * 0.0015;
/// In natural logarithms above the usual misfit of a side's best mate.
const ODD_MISMATCH: f32 = 1.5;
const IMPOSSIBLE: f32 = 20.0;
/// For a join at which the border would end.
const BROKEN_BORDER: f32 = 2.5;
const MOST_COLOUR_WEIGHT: f32 = 0.8;

pub(crate) struct Sides<'a> {
    shapes: &'a [Shape<'a>],
    sides: Vec<Side>,
    /// The median of how unlike a rectangle the pieces are.
    pub oddness: f32,
    slack: Slack,
    /// For each side, the misfit of a sketch up to which it is fitted closely.
    close: Vec<f32>,
    colours: Option<Box<dyn Dissimilarity>>,
    shape_weight: f32,
    colour_weight: f32,
}

impl<'a> Sides<'a> {
    pub fn new(shapes: &'a [Shape<'a>], slack: Slack) -> Self {
        let best = |shape: &Shape| {
            let (four, fault) = corners(&shape.outline)[0];
            (Side::between(&shape.outline, four), fault)
        };
        let (sides, faults): (Vec<[Side; 4]>, Vec<f32>) = shapes.iter().map(best).unzip();
        let sides = sides.into_flattened();
        let (oddness, close) = (median(faults).unwrap_or(0.0), vec![0.0; sides.len()]);
        Self {
            shapes,
            sides,
            oddness,
            slack,
            close,
            colours: None,
            shape_weight: 1.0,
            colour_weight: 0.0,
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = SideId> + Clone + use<> {
        (0..self.sides.len() as u32).map(SideId)
    }

    fn rough(&self, side: SideId, mate: SideId) -> f32 {
        self.sides[side.index()].forward.misfit(&self.sides[mate.index()].backward, self.slack)
    }

    /// The `count` sides whose sketches suit this one best, in no order but with the worst last.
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

    pub fn fit(&self, side: SideId, mate: SideId) -> Fit {
        let [ours, theirs] = [side, mate].map(|side| &self.sides[side.index()]);
        let [moving, fixed] = [side, mate].map(|side| &self.shapes[side.piece().index()].outline);
        let inner =
            |side: &Side| Stretch { first: side.stretch.at(0.03), last: side.stretch.at(0.97) };
        let mut fit = fit(
            moving,
            inner(ours),
            fixed,
            inner(theirs),
            ours.forward.pose(&theirs.backward),
            self.slack,
        );
        let middle = ours.tips[0].toward(ours.tips[1], 0.5);
        for (own, other) in [(0, 1), (1, 0)] {
            let tip = middle.toward(ours.tips[own], 1.0 + fit.growth);
            fit.misfit += 0.012 * (fit.pose.apply(tip) - theirs.tips[other]).squared().min(0.02);
        }
        fit
    }

    pub fn contact(&self, side: SideId, mate: SideId) -> Contact {
        let [ours, theirs] = [side, mate].map(|side| &self.sides[side.index()]);
        Contact {
            pieces: [side, mate].map(|side| side.piece().index()),
            stretch: ours.stretch,
            fit: self.fit(side, mate),
            tips: Some([[ours.tips[0], theirs.tips[1]], [ours.tips[1], theirs.tips[0]]]),
        }
    }

    /// The median distance in CIELAB between the mean colours of sides in one photo.
    fn variety(&self, line: impl Fn(SideId) -> Vec<Colour>) -> f32 {
        let mean = |side| {
            let line = line(side);
            to_lab(
                [0, 1, 2]
                    .map(|n| line.iter().map(|colour| colour[n]).sum::<f32>() / line.len() as f32),
            )
        };
        let photo = |side: SideId| self.shapes[side.piece().index()].piece.photo;
        let pairs =
            self.ids().zip(self.ids().skip(9)).filter(|&(a, b)| photo(a) == photo(b)).take(200);
        median(pairs.map(|(a, b)| colour_distance(mean(a), mean(b)))).unwrap_or(0.0)
    }

    /// Where a piece has a side that suits no other, chooses the corners whose sides suit best.
    pub fn mend_corners(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        let mismatch = |sides: &[Side], piece: usize, side: &Side| {
            let others = sides[..4 * piece].iter().chain(&sides[4 * piece + 4..]);
            let least = others
                .map(|other| side.forward.misfit(&other.backward, Slack::TIGHT))
                .fold(1.0, f32::min);
            (!side.is_straight).then(|| rough_ln(least + LEAST_MISFIT))
        };
        let mut present = Vec::new();
        for (number, side) in self.sides.iter().enumerate() {
            budget.check()?;
            present.push(mismatch(&self.sides, number / 4, side));
        }
        let usual = median(present.iter().flatten().copied()).unwrap_or(0.0);
        let is_odd = |piece: &usize| {
            present[4 * piece..][..4].iter().flatten().any(|&own| own > usual + ODD_MISMATCH)
        };
        for piece in (0..self.shapes.len()).filter(is_odd) {
            budget.check()?;
            let outline = &self.shapes[piece].outline;
            let rated = corners(outline).into_iter().map(|(four, fault)| {
                let sides = Side::between(outline, four);
                let total: f32 = sides
                    .iter()
                    .map(|side| mismatch(&self.sides, piece, side).unwrap_or(usual + 1.0))
                    .sum();
                (total + 2.0 * fault, sides)
            });
            if let Some((_, sides)) = rated.min_by(|a, b| a.0.total_cmp(&b.0)) {
                self.sides.splice(4 * piece..4 * piece + 4, sides);
            }
        }
        Ok(())
    }

    /// A side that only waves is no border if another side waves just like it.
    pub fn find_gentle_sides(&mut self) {
        for number in 0..self.sides.len() {
            let side = &self.sides[number];
            let close = (0.5 * side.forward.bend()).powi(2);
            let suits = |other: &Side| {
                side.forward.misfit(&other.backward, Slack::TIGHT) + 4.0 * LEAST_MISFIT < close
            };
            self.sides[number].is_straight = side.is_straight && !self.sides.iter().any(suits);
        }
    }

    pub fn is_straight(&self, side: SideId) -> bool {
        self.sides[side.index()].is_straight
    }

    /// Readies [`Dissimilarity::between`] for all pairs.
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
        let line = |side: SideId, depth: usize| {
            let (shape, stretch) =
                (&self.shapes[side.piece().index()], self.sides[side.index()].stretch);
            let inner = Stretch { first: stretch.at(0.02), last: stretch.at(0.98) };
            inner.spread(32).map(|place| shape.colour(place, depth, vision)).collect()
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
        let agreement: f32 = (wins / trials - 0.65) / 0.25;
        let trust = agreement.max((self.variety(|side| line(side, 0)) - 8.0) / 8.0).clamp(0.0, 1.0);
        (self.shape_weight, self.colour_weight) = match evidence {
            Evidence::Colour => (0.0, 1.0),
            _ => (1.0, MOST_COLOUR_WEIGHT * trust),
        };
        self.colours = Some(colours);
        Ok(())
    }

    fn cost(&self, side: SideId, mate: SideId, misfit: f32) -> f32 {
        let beside =
            |side: SideId, by: u32| self.is_straight(SideId(side.0 & !3 | (side.0 + by) & 3));
        let broken = [(1, 3), (3, 1)]
            .iter()
            .filter(|&&(own, other)| beside(side, own) != beside(mate, other));
        let colour = self.colours.as_ref().map_or(0.0, |colours| colours.between(side, mate));
        self.shape_weight
            * (rough_ln(misfit / LEAST_MISFIT + 1.0) + BROKEN_BORDER * broken.count() as f32)
            + self.colour_weight * colour
    }

    /// For a sample of the sides, the mate that is clearly the best.
    pub fn clear_matches(&self, budget: &mut Budget) -> Result<Vec<[SideId; 2]>, Stop> {
        let mut found = Vec::new();
        for side in
            self.ids().step_by((self.sides.len() / 600) | 1).filter(|&side| !self.is_straight(side))
        {
            budget.check()?;
            let rate = |(_, mate)| (self.cost(side, mate, self.fit(side, mate).misfit), mate);
            let mut rated: Vec<_> =
                self.likeliest(side, CLOSE_FITS / 2).into_iter().map(rate).collect();
            rated.sort_by(|a, b| a.0.total_cmp(&b.0));
            if let [(best, mate), (second, _), ..] = rated[..] {
                found.push((second - best, [side, mate]));
            }
        }
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.truncate(found.partition_point(|one| one.0 > 0.6).max(found.len() / 3));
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
        self.cost(side, mate, if is_close { self.fit(side, mate).misfit } else { rough })
    }
}
