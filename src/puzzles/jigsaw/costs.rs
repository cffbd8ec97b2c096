//! The matrix of pairwise costs between sides, with a shortlist of each side's best mates.

use rayon::prelude::*;

use super::layout::{SideId, Turns};
use crate::search::{Budget, Stop};

/// How badly two sides fit together. A closure of two sides is one.
pub trait Dissimilarity: Sync {
    /// The same in either order. The assemblers take it for a logarithm: a difference of 1 means a
    /// squared error e times as large.
    fn between(&self, side: SideId, mate: SideId) -> f32;

    /// Fills `out` with a row for each of `mates` and a column for each of `sides`. Override it
    /// where many comparisons at once are quicker.
    fn block(&self, sides: &[SideId], mates: &[SideId], out: &mut [f32]) {
        for (&mate, row) in mates.iter().zip(out.chunks_mut(sides.len())) {
            row.iter_mut().zip(sides).for_each(|(cost, &side)| *cost = self.between(side, mate));
        }
    }
}

impl<F: Fn(SideId, SideId) -> f32 + Sync> Dissimilarity for F {
    fn between(&self, side: SideId, mate: SideId) -> f32 {
        self(side, mate)
    }
}

/// The mates that are kept for each side.
const SHORTLIST: usize = 16;
/// The cost of the mate of this rank stands for that of a chance match.
const CHANCE_RANK: usize = 10;
/// A larger puzzle keeps no table, and compares two sides again when asked.
const MOST_TABLE_ENTRIES: usize = 16 << 20;
/// This many sides stay in the fastest cache while all their mates stream past.
const STRIPE: usize = 24;
/// Gains are softly clipped here, since a true join may lie on an edge in the picture.
const WORST_GAIN: f32 = -1.0;

type Mate = (f32, SideId);

/// All that an [`Assembler`](super::Assembler) knows of a puzzle.
pub struct Costs<'a> {
    /// The number of pieces. They are numbered from 0.
    pub pieces: usize,
    /// Whether pieces may be turned. If not, only sides that face each other have a cost.
    pub with_turns: bool,
    compare: &'a dyn Dissimilarity,
    /// Whether each side is straight. It is empty if the pieces show no border.
    straight: Vec<bool>,
    /// A row for each side, with a column for each side that could touch it.
    table: Option<Vec<f32>>,
    shortlists: Vec<[Mate; SHORTLIST]>,
    /// For each side, the cost of a mate that is good by chance alone.
    chance: Vec<f32>,
}

impl<'a> Costs<'a> {
    /// Compares all pairs of sides. The result does not depend on `threads`.
    pub(super) fn new(
        pieces: usize,
        with_turns: bool,
        compare: &'a dyn Dissimilarity,
        threads: usize,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let shortlists = vec![[(f32::INFINITY, SideId(0)); SHORTLIST]; 4 * pieces];
        let mut costs = Self {
            pieces,
            with_turns,
            compare,
            straight: vec![],
            table: None,
            shortlists,
            chance: vec![],
        };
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

    pub(super) fn with_straight_sides(mut self, is_straight: impl Fn(SideId) -> bool) -> Self {
        self.straight = self.sides().map(is_straight).collect();
        self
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

    /// Whether the side is seen to lie on the puzzle's border. That of a square tile never is.
    pub fn is_straight(&self, side: SideId) -> bool {
        self.straight.get(side.index()) == Some(&true)
    }

    /// Every side of every piece.
    pub fn sides(&self) -> impl ExactSizeIterator<Item = SideId> + Clone + use<> {
        (0..4 * self.pieces as u32).map(SideId)
    }

    /// Up to 16 of the cheapest mates of a side, each with its cost, the best first.
    pub fn mates(&self, side: SideId) -> &[(f32, SideId)] {
        let list = &self.shortlists[side.index()];
        &list[..list.partition_point(|mate| mate.0.is_finite())]
    }

    /// The [`Dissimilarity`] of two sides of different pieces.
    #[inline]
    pub fn between(&self, side: SideId, mate: SideId) -> f32 {
        match &self.table {
            Some(table) => table[self.index(side, mate)],
            None => self.compare.between(side, mate),
        }
    }

    /// How much better than chance the join is. Unlike costs, gains can be summed over
    /// different numbers of joins.
    #[inline]
    pub fn gain(&self, side: SideId, mate: SideId) -> f32 {
        self.gain_at(self.between(side, mate), side, mate)
    }

    /// As [`Self::gain`], with the cost at hand.
    #[inline]
    pub fn gain_at(&self, cost: f32, side: SideId, mate: SideId) -> f32 {
        let gain = self.chance_between(side, mate) - cost;
        gain.max(WORST_GAIN + (gain - WORST_GAIN).max(-10.0) / 8.0)
    }

    /// The cost at which a join of these sides is no better than chance.
    #[inline]
    pub(super) fn chance_between(&self, side: SideId, mate: SideId) -> f32 {
        0.5 * (self.chance[side.index()] + self.chance[mate.index()])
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
/// Unlike [`f32::ln`], it gives the same bits on every machine.
#[inline(always)]
pub fn rough_ln(value: f32) -> f32 {
    const EACH_STEP: f32 = std::f32::consts::LN_2 / (1 << 23) as f32;
    (value.to_bits() as i32 - 1.0_f32.to_bits() as i32) as f32 * EACH_STEP
}
