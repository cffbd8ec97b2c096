//! Which joins of a layout can be trusted.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::puzzles::jigsaw::{
    costs::Costs,
    layout::{Frame, Layout, PieceId, SideId, Turns},
    pieces::{
        assembly::{Join, Joining},
        geometry::Pose,
        matching::sides::Sides,
    },
};

/// A plausible join outside any loop is sure if no rival comes nearer to its cost than this.
const CLEAR_LEAD: f32 = 0.7;
/// Going round a loop of four may lead no farther from the start.
const LOOP_ERROR: f32 = 0.16;
/// A layout that fills its frame is taken as a whole if this share of it holds together.
const CONVINCING_SHARE: f32 = 0.7;

type Joins = BTreeMap<[SideId; 2], Join>;

fn key([side, mate]: [SideId; 2]) -> [SideId; 2] {
    [side.min(mate), side.max(mate)]
}

pub(crate) struct Judge<'a> {
    pub sides: &'a Sides<'a>,
    pub costs: &'a Costs<'a>,
    /// Up to this misfit, a join is plausible.
    pub tolerance: f32,
    /// Up to this one, it can be sure without a loop.
    pub snug: f32,
}

impl Judge<'_> {
    /// How much cheaper the join is than any other of either side with one that is not `taken`.
    fn lead(&self, [side, mate]: [SideId; 2], taken: &FxHashSet<SideId>) -> f32 {
        let rival = |of: SideId, but: SideId| {
            let mates = self.costs.mates(of);
            let open = mates.iter().find(|other| other.1 != but && !taken.contains(&other.1));
            open.or(mates.last()).map_or(f32::MAX, |other| other.0)
        };
        (rival(side, mate).min(rival(mate, side)) - self.costs.between(side, mate)).min(5.0)
    }

    /// Marks the joins that are sure, and says how many are.
    fn mark(&self, layout: &Layout, joins: &mut Joins, taken: &FxHashSet<SideId>) -> usize {
        let is_plausible = |ends: [SideId; 2], join: &Join| {
            join.contact.fit.misfit <= self.tolerance
                && !ends.iter().any(|&side| self.sides.is_straight(side))
        };
        let closes = |block: &[[SideId; 2]; 4]| {
            let step = |ends: [SideId; 2]| {
                let pose = joins[&key(ends)].contact.fit.pose;
                if key(ends) == ends { pose } else { pose.inverse() }
            };
            let round = block.map(step).into_iter().fold(Pose::STILL, Pose::then);
            block.iter().all(|&ends| is_plausible(ends, &joins[&key(ends)]))
                && round.shift.length().max(round.turn.angle().abs()) < LOOP_ERROR
                && block.iter().map(|&ends| self.lead(ends, taken)).sum::<f32>() > 0.0
        };
        let looped: FxHashSet<_> = layout.loops().filter(closes).flatten().map(key).collect();
        for (&ends, join) in joins.iter_mut() {
            let is_snug = join.contact.fit.misfit <= self.snug;
            let stands_alone =
                is_plausible(ends, join) && is_snug && self.lead(ends, taken) > CLEAR_LEAD;
            join.sure |= looped.contains(&ends) || stands_alone;
        }
        joins.values().filter(|join| join.sure).count()
    }

    /// All joins, and the parts that the sure ones hold together, the largest first.
    fn sure_parts(&self, layout: &Layout) -> (Joins, Vec<Layout>) {
        let join = |ends: [SideId; 2]| Join {
            contact: self.sides.contact(ends[0], ends[1]),
            sides: Some(ends),
            sure: false,
        };
        let mut joins: Joins =
            layout.touching_sides().map(key).map(|ends| (ends, join(ends))).collect();
        self.mark(layout, &mut joins, &FxHashSet::default());
        let parts = layout.parts(|ends| joins[&key(ends)].sure);
        (joins, parts)
    }

    pub fn is_convincing(&self, layout: &Layout) -> bool {
        let largest = self.sure_parts(layout).1.first().map_or(0, |part| part.0.len());
        largest as f32 >= CONVINCING_SHARE * layout.0.len() as f32
    }

    /// Adds the parts of `layout` that sure joins hold together, and gives their pieces.
    pub fn keep(
        &self,
        layout: &Layout,
        frame: Option<Frame>,
        joining: &mut Joining,
    ) -> FxHashSet<PieceId> {
        let (mut joins, mut parts) = self.sure_parts(layout);
        let mut sure = 0;
        let fills = frame.is_some_and(|frame| frame.area() == layout.0.len());
        if fills && self.is_convincing(layout) {
            parts = vec![layout.clone()];
            // With no piece missing, a side that is surely taken is no rival.
            loop {
                let taken = joins
                    .iter()
                    .filter(|(_, join)| join.sure)
                    .flat_map(|(ends, _)| *ends)
                    .collect();
                let now = self.mark(layout, &mut joins, &taken);
                if std::mem::replace(&mut sure, now) == now {
                    break;
                }
            }
        }
        parts.retain(|part| part.0.len() > 1);
        for part in &parts {
            joining.joins.extend(part.touching_sides().filter_map(|ends| joins.remove(&key(ends))));
            joining.spots.extend(
                part.turned(Turns::NONE).0.into_iter().map(|(spot, at)| (at.piece.index(), spot)),
            );
        }
        parts.iter().flat_map(|part| part.0.values().map(|at| at.piece)).collect()
    }
}
