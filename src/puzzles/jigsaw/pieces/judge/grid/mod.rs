//! Decides which joins of a grid are sure, by loop consistency, leads and estimated odds.

mod whole;

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::odds::{Features, LogOdds, SideCounts};
use crate::puzzles::jigsaw::{
    costs::Costs,
    layout::{Layout, PieceId, SideId, Turns},
    pieces::{
        assembly::{Join, JoinSet},
        geometry::{Pose, median},
        matching::{
            seam::{Seam, Veto},
            sides::{LEAST_MISFIT, Sides},
        },
    },
};

/// A join is plausible if its misfit is within this multiple of the usual one, and these bounds.
const TOLERANCE: f32 = 6.0;
const PLAUSIBLE: [f32; 2] = [0.008 * 0.008, 0.022 * 0.022];
/// A join is clear if it leads its best rival by this much. Leads are capped at the second value.
const CLEAR_LEAD: f32 = 0.7;
const LONGEST_LEAD: f32 = 5.0;
/// The most that the poses around a loop of four may differ from the identity.
const LOOP_ERROR: f32 = 0.16;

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
