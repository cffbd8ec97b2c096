//! What it costs to join two sides, and each side's likeliest mates.
//!
//! For the assemblers a cost is a logarithm: a difference of 1 means a mismatch e times as large.

use rayon::prelude::*;

use super::layout::{SideId, Turns};
use crate::search::{Budget, Stop};

/// A symmetric cost.
pub(super) trait Dissimilarity: Sync {
    fn between(&self, side: SideId, mate: SideId) -> f32;

    /// Fills `out` with a row for each of `mates` and a column for each of `sides`.
    fn block(&self, sides: &[SideId], mates: &[SideId], out: &mut [f32]) {
        for (&mate, row) in mates.iter().zip(out.chunks_mut(sides.len())) {
            row.iter_mut().zip(sides).for_each(|(cost, &side)| *cost = self.between(side, mate));
        }
    }

    /// Whether the side is seen to lie on the puzzle's border.
    fn is_straight(&self, _side: SideId) -> bool {
        false
    }
}

/// The mates that are kept for each side.
const SHORTLIST: usize = 16;
/// A mate this far down the list is good by chance alone.
const CHANCE_RANK: usize = 10;
/// A larger puzzle keeps no table, and compares two sides again when asked.
const MOST_TABLE_ENTRIES: usize = 16 << 20;
/// This many sides stay in the fastest cache while all their mates stream past.
const STRIPE: usize = 24;
/// A bad join counts for little more than this, since a picture may have an edge just there.
const WORST_GAIN: f32 = -1.0;

pub(super) type Mate = (f32, SideId);

pub(super) struct Costs<'a> {
    pub pieces: usize,
    pub with_turns: bool,
    pub compare: &'a dyn Dissimilarity,
    /// A row for each side, with a column for each side that could touch it.
    table: Option<Vec<f32>>,
    shortlists: Vec<[Mate; SHORTLIST]>,
    /// For each side, the cost of a mate that is good by chance alone.
    chance: Vec<f32>,
}

impl<'a> Costs<'a> {
    /// Compares all pairs. The result does not depend on `threads`.
    pub fn new(
        pieces: usize,
        with_turns: bool,
        compare: &'a dyn Dissimilarity,
        threads: usize,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let shortlists = vec![[(f32::INFINITY, SideId(0)); SHORTLIST]; 4 * pieces];
        let mut costs =
            Self { pieces, with_turns, compare, table: None, shortlists, chance: vec![] };
        let entries = 4 * pieces * costs.width();
        costs.table = (entries <= MOST_TABLE_ENTRIES).then(|| vec![0.0; entries]);
        let all: Vec<SideId> = costs.sides().collect();
        let facing = Turns::ALL
            .map(|way| all.iter().copied().filter(|side| side.side() == way).collect::<Vec<_>>());
        let stripes: Vec<(&[SideId], &[SideId])> = if with_turns {
            all.chunks(STRIPE).map(|sides| (sides, &all[sides[0].index()..])).collect()
        } else {
            let stripes =
                |way: usize| facing[way].chunks(STRIPE).zip([&facing[way + 2][..]].repeat(pieces));
            stripes(0).chain(stripes(1)).collect()
        };
        let mut buffers = vec![Vec::new(); if threads > 1 { 4 * threads } else { 1 }];
        let fill = |(buffer, (sides, mates)): (&mut Vec<f32>, &(&[SideId], &[SideId]))| {
            buffer.resize(sides.len() * mates.len(), 0.0);
            compare.block(sides, mates, buffer);
        };
        for stripes in stripes.chunks(buffers.len()) {
            budget.check()?;
            if threads > 1 {
                buffers.par_iter_mut().zip(stripes).for_each(fill);
            } else {
                buffers.iter_mut().zip(stripes).for_each(fill);
            }
            for (buffer, (sides, mates)) in buffers.iter().zip(stripes) {
                costs.record(sides, mates, buffer);
            }
        }
        costs.chance = costs
            .sides()
            .map(|side| costs.mates(side).iter().take(CHANCE_RANK).next_back().map_or(0.0, |m| m.0))
            .collect();
        Ok(costs)
    }

    fn record(&mut self, sides: &[SideId], mates: &[SideId], block: &[f32]) {
        for (&mate, row) in mates.iter().zip(block.chunks(sides.len())) {
            for (&side, &cost) in sides.iter().zip(row) {
                if side.piece() == mate.piece() || (self.with_turns && mate < side) {
                    continue;
                }
                for (from, to) in [(side, mate), (mate, side)] {
                    let index = self.index(from, to);
                    if let Some(table) = &mut self.table {
                        table[index] = cost;
                    }
                    let list = &mut self.shortlists[from.index()];
                    if cost < list[SHORTLIST - 1].0 {
                        let place = list.partition_point(|known| known.0 <= cost);
                        list.copy_within(place..SHORTLIST - 1, place + 1);
                        list[place] = (cost, to);
                    }
                }
            }
        }
    }

    pub fn sides(&self) -> impl ExactSizeIterator<Item = SideId> + Clone + use<> {
        (0..4 * self.pieces as u32).map(SideId)
    }

    /// The cheapest mates of a side, the best first.
    pub fn mates(&self, side: SideId) -> &[Mate] {
        let list = &self.shortlists[side.index()];
        &list[..list.partition_point(|mate| mate.0.is_finite())]
    }

    #[inline]
    pub fn between(&self, side: SideId, mate: SideId) -> f32 {
        match &self.table {
            Some(table) => table[self.index(side, mate)],
            None => self.compare.between(side, mate),
        }
    }

    /// How much better than chance the join is.
    #[inline]
    pub fn gain(&self, side: SideId, mate: SideId) -> f32 {
        self.gain_at(self.between(side, mate), side, mate)
    }

    #[inline]
    pub fn gain_at(&self, cost: f32, side: SideId, mate: SideId) -> f32 {
        let gain = 0.5 * (self.chance[side.index()] + self.chance[mate.index()]) - cost;
        gain.max(WORST_GAIN + (gain - WORST_GAIN).max(-10.0) / 8.0)
    }

    /// How much cheaper the join is than any other of either side. Above 0, they are *best buddies*.
    pub fn lead(&self, side: SideId, mate: SideId) -> f32 {
        let rival = |of: SideId, but: SideId| {
            let other = self.mates(of).iter().find(|other| other.1 != but);
            other.map_or(f32::MAX, |other| other.0)
        };
        rival(side, mate).min(rival(mate, side)) - self.between(side, mate)
    }

    fn width(&self) -> usize {
        self.pieces * Turns::allowed(self.with_turns).len()
    }

    #[inline]
    fn index(&self, side: SideId, mate: SideId) -> usize {
        side.index() * self.width()
            + if self.with_turns { mate.index() } else { mate.piece().index() }
    }
}

/// A logarithm that is exact at powers of two and straight between them, and quick in vector lanes.
#[inline(always)]
pub(super) fn rough_ln(value: f32) -> f32 {
    const EACH_STEP: f32 = std::f32::consts::LN_2 / (1 << 23) as f32;
    (value.to_bits() as i32 - 1.0_f32.to_bits() as i32) as f32 * EACH_STEP
}
