//! Decides which joins of a grid are sure, by loop consistency, leads and estimated odds.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::{
    arrangements::Arrangements,
    holes,
    odds::{Features, LogOdds, SideCounts},
};
use crate::puzzles::jigsaw::{
    costs::Costs,
    layout::{Frame, Layout, PieceId, SideId, Turns},
    pieces::{
        assembly::{Join, JoinSet, most_extras},
        geometry::{Pose, median, quantile},
        matching::{
            seam::{Seam, Veto},
            sides::{LEAST_MISFIT, Sides},
        },
    },
};
use crate::search::{Budget, Stop};

/// A join is plausible if its misfit is within this multiple of the usual one, and these bounds.
const TOLERANCE: f32 = 6.0;
const PLAUSIBLE: [f32; 2] = [0.008 * 0.008, 0.022 * 0.022];
/// A join is clear if it leads its best rival by this much. Leads are capped at the second value.
const CLEAR_LEAD: f32 = 0.7;
const LONGEST_LEAD: f32 = 5.0;
/// The most that the poses around a loop of four may differ from the identity.
const LOOP_ERROR: f32 = 0.16;
/// A layout that fills its frame is taken as a whole if this share of it holds together.
const CONVINCING_SHARE: f32 = 0.7;
/// It also needs this share of the sides around it to be straight.
const CONVINCING_BORDER: f32 = 0.9;
/// A few border pieces can form a false frame. So up to this size, all joins but the weakest share
/// must have the odds below.
const SMALL_FRAME: usize = 20;
const WEAKER_SHARE: f32 = 0.25;
const CONVINCING_ODDS: LogOdds = LogOdds(-2.0);

type Joins = BTreeMap<[SideId; 2], Join>;

fn key([side, mate]: [SideId; 2]) -> [SideId; 2] {
    [side.min(mate), side.max(mate)]
}

/// Whether the poses around a block of four lead back to where they began.
fn is_closed(block: &[[SideId; 2]; 4], joins: &Joins) -> bool {
    let step = |ends: [SideId; 2]| {
        let pose = joins[&key(ends)].contact.fit.pose;
        if key(ends) == ends { pose } else { pose.inverse() }
    };
    let round = block.map(step).into_iter().fold(Pose::STILL, Pose::then);
    round.shift.length().max(round.turn.angle().abs()) < LOOP_ERROR
}

/// Whether every side's mate is among the pieces. If so, the best mate will do.
#[derive(Clone, Copy, PartialEq)]
enum Set {
    Whole,
    Partial,
}

pub(crate) struct Judge<'a> {
    sides: &'a Sides<'a>,
    costs: &'a Costs<'a>,
    /// Up to this misfit, a join is plausible.
    tolerance: f32,
    veto: Veto,
    counts: SideCounts,
}

impl<'a> Judge<'a> {
    pub fn new(sides: &'a Sides, costs: &'a Costs) -> Self {
        let open = sides.ids().filter(|&side| !sides.is_straight(side));
        let best = open.clone().filter_map(|side| Some((side, costs.mates(side).first()?.1)));
        let ahead =
            |lead: f32| best.clone().filter(move |&(side, mate)| costs.lead(side, mate) > lead);
        let buddies = ahead(0.0).filter(|(side, mate)| side < mate);
        let contacts: Vec<_> = buddies.map(|(a, b)| (sides.contact(a, b), b)).collect();
        let misfits = contacts.iter().map(|(contact, _)| sides.telling(contact.fit.misfit));
        let usual = median(misfits).unwrap_or(0.0);
        let seams = contacts.iter().filter_map(|(contact, mate)| sides.seam(contact, *mate));
        let veto = Veto::new(seams);
        let tolerance = (TOLERANCE * (usual + LEAST_MISFIT)).clamp(PLAUSIBLE[0], PLAUSIBLE[1]);
        let counts = SideCounts { sides: open.count(), clear: ahead(CLEAR_LEAD).count() };
        Self { sides, costs, tolerance, veto, counts }
    }

    fn odds(&self, [side, mate]: [SideId; 2], join: &Join) -> LogOdds {
        self.odds_at(self.costs.lead(side, mate), [side, mate], join)
    }

    fn odds_at(&self, lead: f32, [side, mate]: [SideId; 2], join: &Join) -> LogOdds {
        let fit = join.contact.fit;
        self.counts.odds(&Features {
            misfit: self.sides.telling(fit.misfit),
            pattern: self.seam(join).map_or(0.0, |seam| seam.pattern()),
            lead,
            broken_borders: self.sides.broken_borders(side, mate),
        })
    }

    fn seam(&self, join: &Join) -> Option<Seam<'_>> {
        self.sides.seam(&join.contact, join.sides?[1])
    }

    fn is_vetoed(&self, join: &Join) -> bool {
        self.veto.applies(self.seam(join).as_ref())
    }

    fn is_plausible(&self, ends: [SideId; 2], join: &Join) -> bool {
        join.contact.fit.misfit <= self.tolerance
            && !ends.iter().any(|&side| self.sides.is_straight(side))
    }

    /// The share of the sides that have one clearly best mate.
    pub fn clear_share(&self) -> f32 {
        self.counts.clear as f32 / self.counts.sides.max(1) as f32
    }

    /// Two true joins and two false ones can close a loop, so it is as good as its two worst.
    fn weaker_half(&self, block: &[[SideId; 2]; 4], joins: &Joins) -> LogOdds {
        let mut odds = block.map(key).map(|ends| self.odds(ends, &joins[&ends]).0);
        odds.sort_by(f32::total_cmp);
        LogOdds(odds[0] + odds[1])
    }

    /// How much cheaper the join is than any other of either side with one that is not `taken`.
    fn lead(&self, [side, mate]: [SideId; 2], taken: &FxHashSet<SideId>) -> f32 {
        let rival = |of: SideId, but: SideId| {
            let mates = self.costs.mates(of);
            let open = mates.iter().find(|other| other.1 != but && !taken.contains(&other.1));
            open.or(mates.last()).map_or(f32::MAX, |other| other.0)
        };
        (rival(side, mate).min(rival(mate, side)) - self.costs.between(side, mate))
            .min(LONGEST_LEAD)
    }

    /// Marks the joins that are sure, and says how many are.
    fn mark(
        &self,
        layout: &Layout,
        joins: &mut Joins,
        set: Set,
        taken: &FxHashSet<SideId>,
    ) -> usize {
        let is_plausible = |ends: [SideId; 2], join: &Join| {
            self.is_plausible(ends, join) && (set == Set::Whole || !self.is_vetoed(join))
        };
        let closes = |block: &[[SideId; 2]; 4]| {
            block.iter().all(|&ends| is_plausible(ends, &joins[&key(ends)]))
                && is_closed(block, joins)
                && block.iter().map(|&ends| self.lead(ends, taken)).sum::<f32>() > 0.0
                && (set == Set::Whole || self.weaker_half(block, joins) > self.counts.sure_loop())
        };
        let looped: FxHashSet<_> = layout.loops().filter(closes).flatten().map(key).collect();
        for (&ends, join) in joins.iter_mut() {
            let stands_alone = is_plausible(ends, join)
                && match set {
                    Set::Whole => self.lead(ends, taken) > CLEAR_LEAD,
                    Set::Partial => {
                        self.lead(ends, taken) > 0.0 && self.odds(ends, join) > self.counts.sure()
                    }
                };
            join.sure |= looped.contains(&ends) || stands_alone;
        }
        joins.values().filter(|join| join.sure).count()
    }

    /// The joins of a layout from which no piece is missing, with its last holes filled.
    fn whole(&self, layout: &mut Layout) -> Joins {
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
        self.doubt_strays(layout, &mut joins);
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
    fn doubt_strays(&self, layout: &Layout, joins: &mut Joins) {
        let mut strays = FxHashSet::default();
        for (spot, at) in &layout.0 {
            let (mut misshapen, mut vetoed, mut joined, mut seams) = (0, 0, 0, Vec::new());
            for way in Turns::ALL {
                let Some(&other) = layout.0.get(&spot.toward(way)) else {
                    let is_border =
                        self.sides.are_plain || self.sides.is_straight(at.side_facing(way));
                    misshapen += usize::from(!is_border);
                    continue;
                };
                let join = &joins[&key(at.join_with(other, way))];
                let seam = self.seam(join);
                joined += 1;
                misshapen += usize::from(join.contact.fit.misfit > self.tolerance);
                vetoed += usize::from(self.veto.applies(seam.as_ref()));
                seams.extend(seam);
            }
            // An edge in the picture may run along a cut, but hardly along all of a piece's.
            let is_wrong = 2 * misshapen > joined || vetoed == joined;
            if is_wrong && !(self.sides.shows_print() && self.veto.agrees(&seams)) {
                strays.insert(at.piece);
            }
        }
        for (ends, join) in joins {
            join.sure &= !ends.iter().any(|side| strays.contains(&side.piece()));
        }
    }

    fn joins(&self, layout: &Layout) -> Joins {
        let join = |ends: [SideId; 2]| Join {
            contact: self.sides.contact(ends[0], ends[1]),
            sides: Some(ends),
            sure: false,
        };
        layout.touching_sides().map(key).map(|ends| (ends, join(ends))).collect()
    }

    /// All joins, and the parts that the sure ones hold together, the largest first.
    fn sure_parts(&self, layout: &Layout, set: Set) -> (Joins, Vec<Layout>) {
        let mut joins = self.joins(layout);
        self.mark(layout, &mut joins, set, &FxHashSet::default());
        let parts = layout.parts(|ends| joins[&key(ends)].sure);
        (joins, parts)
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
        self.doubt_strays(layout, &mut joins);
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
        let mut joins = self.joins(layout);
        let fits = |ends: [SideId; 2]| self.is_plausible(ends, &joins[&key(ends)]);
        let holds = |ends: [SideId; 2]| {
            ends.iter().all(|side| in_place.contains(&side.piece()))
                && self.costs.gain(ends[0], ends[1]) > 0.0
                && fits(ends)
        };
        let largest = layout.parts(holds).first().map_or(0, |part| part.0.len());
        if !self.is_frame(layout) || (largest as f32) < CONVINCING_SHARE * layout.0.len() as f32 {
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

    /// Adds the parts of `layout` that sure joins hold together, and gives their pieces.
    /// `is_whole` is the result of [`Self::is_convincing`].
    pub fn keep(
        &self,
        layout: &Layout,
        is_whole: bool,
        join_set: &mut JoinSet,
    ) -> FxHashSet<PieceId> {
        join_set.is_framed |= is_whole;
        let (joins, parts) = if is_whole {
            let mut filled = layout.clone();
            (self.whole(&mut filled), vec![filled])
        } else {
            let (mut joins, parts) = self.sure_parts(layout, Set::Partial);
            // Other joins have put these pieces side by side, so their rivals do not matter.
            for ends in parts.iter().flat_map(Layout::touching_sides).map(key) {
                joins.entry(ends).and_modify(|join| {
                    join.sure |= self.is_plausible(ends, join) && !self.is_vetoed(join);
                });
            }
            (joins, parts)
        };
        add(joins, parts, join_set)
    }
}

/// Adds the parts of more than one piece with their joins, and gives their pieces.
fn add(mut joins: Joins, mut parts: Vec<Layout>, join_set: &mut JoinSet) -> FxHashSet<PieceId> {
    parts.retain(|part| part.0.len() > 1);
    for part in &parts {
        join_set.joins.extend(part.touching_sides().filter_map(|ends| joins.remove(&key(ends))));
        join_set.spots.extend(
            part.turned(Turns::NONE).0.into_iter().map(|(spot, at)| (at.piece.index(), spot)),
        );
    }
    parts.iter().flat_map(|part| part.0.values().map(|at| at.piece)).collect()
}
