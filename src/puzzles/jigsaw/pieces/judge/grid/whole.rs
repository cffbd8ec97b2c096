//! Judges a full frame. No piece is missing from it, so a side's best mate will do.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::{CLEAR_LEAD, Joins, Judge, Set, add, is_closed, key};
use crate::{
    puzzles::jigsaw::{
        layout::{Frame, Layout, PieceId, SideId, Turns},
        pieces::{
            assembly::{Join, JoinSet, most_extras},
            geometry::quantile,
            judge::{arrangements::Arrangements, contraction, holes, odds::LogOdds},
        },
    },
    search::{Budget, Stop},
};

/// A layout that fills its frame is taken as a whole if this share of it holds together.
const CONVINCING_SHARE: f32 = 0.7;
/// It also needs this share of the sides around it to be straight.
const CONVINCING_BORDER: f32 = 0.9;
/// A few border pieces can form a false frame. So up to this size, all joins but the weakest share
/// must have the odds below.
const SMALL_FRAME: usize = 20;
const WEAKER_SHARE: f32 = 0.25;
const CONVINCING_ODDS: LogOdds = LogOdds(-2.0);
/// A join whose print agrees weighs this much more, since glare makes true ones disagree.
const AGREEING_WEIGHT: f32 = 1.0;
/// Between straight cuts, a join weighs what its odds are above the first value, and two parts need
/// the second in all. So one join must be likely, and two or three together need only be plausible.
const WEIGHTLESS_ODDS: LogOdds = LogOdds(-4.0);
const HOLDING_WEIGHT: f32 = 5.0;

impl Judge<'_> {
    /// The joins of a layout from which no piece is missing, with its last holes filled.
    pub(super) fn whole(&self, layout: &mut Layout) -> Joins {
        let marked = |layout: &Layout| {
            let (mut joins, mut sure) = (self.sure_parts(layout, Set::Whole).0, 0);
            // A side that is surely taken is no rival.
            loop {
                let taken = joins
                    .iter()
                    .filter(|(_, join)| join.sure)
                    .flat_map(|(ends, _)| *ends)
                    .collect();
                let now = self.mark(layout, &mut joins, Set::Whole, &taken);
                if std::mem::replace(&mut sure, now) == now {
                    return joins;
                }
            }
        };
        let before = marked(layout);
        let mut settled = layout.parts(|ends| before[&key(ends)].sure).swap_remove(0);
        let filled = holes::fill(layout, &settled, self.costs);
        let mut joins = if filled.is_empty() { before } else { marked(layout) };
        for spot in filled {
            let own = layout.0[&spot];
            let around =
                Turns::ALL.map(|way| Some(own.join_with(*settled.0.get(&spot.toward(way))?, way)));
            self.hold(own.piece, around, &mut joins);
            settled.0.insert(spot, own);
        }
        self.doubt_misshapen(layout, &mut joins);
        self.doubt_by_print(&mut joins);
        joins
    }

    /// Fits a piece into its hole, and makes the best of its joins there sure.
    fn hold(&self, piece: PieceId, around: [Option<[SideId; 2]>; 4], joins: &mut Joins) {
        let contacts = self.sides.in_hole(piece, around.map(|ends| Some(ends?[1])));
        let least = contacts.iter().map(|contact| contact.fit.misfit).fold(f32::MAX, f32::min);
        for (ends, contact) in around.into_iter().flatten().zip(contacts) {
            let sure = contact.fit.misfit == least || joins[&key(ends)].sure;
            joins.insert(key(ends), Join { contact, sides: Some(ends), sure });
        }
    }

    /// Casts doubt on the joins of each piece that is wrong on most sides, since a stray piece in the
    /// place of a lost one may fit on one by chance. A faulty outline is as wrong, but its print agrees.
    fn doubt_misshapen(&self, layout: &Layout, joins: &mut Joins) {
        let mut strays = FxHashSet::default();
        for (spot, at) in &layout.0 {
            let (mut misshapen, mut joined, mut seams) = (0, 0, Vec::new());
            for way in Turns::ALL {
                let Some(&other) = layout.0.get(&spot.toward(way)) else {
                    let is_border =
                        self.sides.are_plain || self.sides.is_straight(at.side_facing(way));
                    misshapen += usize::from(!is_border);
                    continue;
                };
                let join = &joins[&key(at.join_with(other, way))];
                joined += 1;
                misshapen += usize::from(join.contact.fit.misfit > self.tolerance);
                seams.extend(self.seam(join));
            }
            if 2 * misshapen > joined && !(self.sides.shows_print() && self.veto.agrees(&seams)) {
                strays.insert(at.piece);
            }
        }
        for (ends, join) in joins {
            join.sure &= !ends.iter().any(|side| strays.contains(&side.piece()));
        }
    }

    /// Casts doubt on the joins between parts that the print does not hold together. An edge in the
    /// picture may run along a cut, but hardly all the way round a part. Straight cuts fill a frame in
    /// any order, so there the print must speak for the joins, and not just allow them.
    fn doubt_by_print(&self, joins: &mut Joins) {
        let weight = |ends, join| match self.sides.are_plain {
            true => (self.odds(ends, join).0 - WEIGHTLESS_ODDS.0).max(0.0),
            false => match self.seam(join).map_or(0.0, |seam| self.veto.agreement(&seam)) {
                agreement @ 0.0.. => agreement + AGREEING_WEIGHT,
                disagreement => disagreement,
            },
        };
        let least = if self.sides.are_plain { HOLDING_WEIGHT } else { 0.0 };
        let weights = joins.iter().map(|(&ends, join)| (join.pieces(), weight(ends, join)));
        let part_of = contraction::parts(self.sides.shapes.len(), weights, least);
        for join in joins.values_mut() {
            let [own, other] = join.pieces().map(|piece| part_of[piece]);
            join.sure &= own == other;
        }
    }

    /// Whether the layout is a full rectangle with a straight border, and leaves few pieces out.
    fn is_frame(&self, layout: &Layout) -> bool {
        let (placed, all) = (layout.0.len(), self.sides.shapes.len());
        let outward = layout.0.iter().flat_map(|(spot, at)| {
            let ways =
                Turns::ALL.into_iter().filter(|&way| !layout.0.contains_key(&spot.toward(way)));
            ways.map(|way| at.side_facing(way))
        });
        let straight = outward.clone().filter(|&side| self.sides.is_straight(side)).count();
        layout.extent().area() == placed
            && match self.sides.are_plain {
                true => placed == all,
                false => {
                    all - placed <= most_extras(placed)
                        && straight as f32 >= CONVINCING_BORDER * outward.count() as f32
                }
            }
    }

    /// Whether the layout is the whole puzzle.
    pub fn is_convincing(&self, layout: &Layout) -> bool {
        if !self.is_frame(layout) {
            return false;
        }
        let (joins, parts) = self.sure_parts(layout, Set::Whole);
        let largest = parts.first().map_or(0, |part| part.0.len());
        let odds =
            quantile(joins.iter().map(|(&ends, join)| self.odds(ends, join).0), WEAKER_SHARE);
        let needs_odds = layout.0.len() <= SMALL_FRAME || self.sides.are_plain;
        largest as f32 >= CONVINCING_SHARE * layout.0.len() as f32
            && (!needs_odds || odds.is_some_and(|odds| LogOdds(odds) > CONVINCING_ODDS))
    }

    /// The extent of the largest part of a layout that holds together.
    pub fn sure_extent(&self, layout: &Layout) -> Option<Frame> {
        self.sure_parts(layout, Set::Whole).1.first().map(Layout::extent)
    }

    /// Fills a small frame, if one way to do so is clearly the best. Where all knobs are alike, no
    /// single join is clear, and yet only one arrangement fits. Gives the pieces that were placed.
    pub fn arrange(
        &self,
        frame: Frame,
        join_set: &mut JoinSet,
        budget: &mut Budget,
    ) -> Result<Option<FxHashSet<PieceId>>, Stop> {
        let arrangements = Arrangements::new(self.costs, frame, !self.sides.are_plain, budget)?;
        let Some(layout) = arrangements.best().filter(|best| self.is_frame(best)) else {
            return Ok(None);
        };
        let (mut joins, mut odds) = (self.joins(layout), Vec::new());
        for (&ends, join) in &mut joins {
            let lead = arrangements.lead(ends);
            join.sure = lead > CLEAR_LEAD && self.is_plausible(ends, join);
            odds.push(self.odds_at(lead, ends, join).0);
        }
        self.doubt_misshapen(layout, &mut joins);
        self.doubt_by_print(&mut joins);
        let is_convincing = layout.parts(|ends| joins[&key(ends)].sure).len() == 1
            && layout.loops().all(|block| is_closed(&block, &joins))
            && quantile(odds, WEAKER_SHARE).is_some_and(|odds| LogOdds(odds) > CONVINCING_ODDS);
        Ok(is_convincing.then(|| {
            join_set.is_framed = true;
            add(joins, vec![layout.clone()], join_set)
        }))
    }

    /// Adds a full frame, if most of its pieces are `in_place`, and says whether it did. Where single
    /// joins have close rivals, the four of a piece together may still have none.
    pub fn keep_by_places(
        &self,
        layout: &Layout,
        in_place: &BTreeSet<PieceId>,
        join_set: &mut JoinSet,
    ) -> bool {
        if !self.is_frame(layout) {
            return false;
        }
        let mut joins = self.joins(layout);
        let fits = |ends: [SideId; 2]| self.is_plausible(ends, &joins[&key(ends)]);
        let holds = |ends: [SideId; 2]| {
            ends.iter().all(|side| in_place.contains(&side.piece()))
                && self.costs.gain(ends[0], ends[1]) > 0.0
                && fits(ends)
        };
        let largest = layout.parts(holds).first().map_or(0, |part| part.0.len());
        if (largest as f32) < CONVINCING_SHARE * layout.0.len() as f32 {
            return false;
        }
        // A run of pieces in another's place is not undone by any single exchange, but closes no loop.
        let closes =
            |block: &[[SideId; 2]; 4]| block.iter().all(|&it| fits(it)) && is_closed(block, &joins);
        let looped = layout.loops().filter(closes).flatten();
        let sure: FxHashSet<_> = looped.filter(|&ends| holds(ends)).map(key).collect();
        joins.iter_mut().for_each(|(ends, join)| join.sure = sure.contains(ends));
        join_set.is_framed = true;
        add(joins, vec![layout.clone()], join_set);
        true
    }
}
