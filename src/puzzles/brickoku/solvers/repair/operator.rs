//! The repair operator of the large neighbourhood search, which extends states past their flaws.
//!
//! A *flaw* is a site that no remaining shape fits. It lowers the score until it is repaired.

use super::fixed::FixedBricks;
use crate::{
    puzzles::brickoku::solvers::{
        evaluation::{LOGARITHMS, WEIGHT, Weights},
        shapes::ShapeId,
        state::{Builder, Expander, State},
    },
    search::tuned::Bits,
};

crate::settings! {
    /// The evaluation weights for dense models. They were fitted together with `Rounds`.
    pub(in crate::puzzles::brickoku) struct DenseWeights {
        /// weight of each join of a placed brick
        brick_join: i32 = 124, within WEIGHT;
        /// weight of a quarter of the square of a placed brick's joins
        brick_joins_squared: i32 = -76, within WEIGHT;
        /// weight of a placed brick with a single join
        brick_one_join: i32 = 156, within WEIGHT;
        /// weight of a placed brick with joins on both faces
        brick_both_faces: i32 = 356, within WEIGHT;
        /// weight of each position in use on a placed brick
        brick_position: i32 = -85, within WEIGHT;
        /// weight of the logarithm of the copies that were left of a placed brick
        brick_ln_copies: i32 = 119, within WEIGHT;
        /// weight of each site that some shape fits
        site: i32 = -600, within WEIGHT;
        /// weight of one over the shapes that fit a site
        site_inverse_shapes: i32 = -225, within WEIGHT;
        /// weight of each join that a site needs beyond its first
        site_further_join: i32 = -268, within WEIGHT;
        /// weight of the logarithm of the shapes that would close a cycle from a site
        site_ln_closers: i32 = 229, within WEIGHT;
        /// weight of each site that nothing fits
        flaw: i32 = -563, within WEIGHT;
        /// weight of each join of such a site
        flaw_join: i32 = -1483, within WEIGHT;
        /// weight of each cycle that is still to be closed
        cycle_left: i32 = -2648, within WEIGHT;
        /// weight of the square of those cycles, over the bricks left
        cycles_squared: i32 = -524, within WEIGHT;
        /// weight of the logarithm of the number of open sites
        ln_sites: i32 = 479, within WEIGHT;
        /// weight of the square of the open sites, over the bricks left
        sites_squared: i32 = -52, within WEIGHT;
        /// branching order: weight of each join that a site needs; the lowest sum goes first
        ease_join: i32 = -586, within WEIGHT;
        /// branching order: weight of every eight open sites that are older than a site
        ease_youth: i32 = 3, within WEIGHT;
        /// branching order: weight of each direction in which a site could close a cycle
        ease_closing: i32 = -18, within WEIGHT;
    }
}

impl DenseWeights {
    /// The weights of placed bricks, in the form that the builder takes.
    pub(in super::super) fn of_bricks(self) -> Weights {
        let mut weights = Weights::default();
        weights.brick_join = self.brick_join;
        weights.brick_joins_squared = self.brick_joins_squared;
        weights.brick_one_join = self.brick_one_join;
        weights.brick_both_faces = self.brick_both_faces;
        weights.brick_position = self.brick_position;
        weights.brick_ln_copies = self.brick_ln_copies;
        weights
    }
}

/// Keeps the terms that are divided by the bricks left from growing steeply at the very end.
const SPARE_BRICKS: i64 = 4;
/// Scores are clamped to this, so that adding noise cannot overflow.
const MOST_SCORE: i64 = 1 << 30;

pub(super) struct RepairOperator<'a, const W: usize> {
    pub builder: Builder<'a, W>,
    /// The bricks that the destroy step kept, which states do not list.
    pub fixed: FixedBricks,
    weights: DenseWeights,
    /// The score of a site, by the shapes that fit it and by those that would close a cycle.
    by_choices: Vec<i32>,
    by_closers: Vec<i32>,
    logarithms: &'static [i32],
}

impl<'a, const W: usize> RepairOperator<'a, W> {
    pub fn new(builder: Builder<'a, W>, weights: DenseWeights) -> Self {
        let counts = 0..=builder.shapes.list.len();
        let by_choices = |count: usize| {
            weights.site - weights.site_further_join
                + weights.site_inverse_shapes / count.max(1) as i32
        };
        let by_closers = |count: usize| weights.site_ln_closers * LOGARITHMS[count + 1] / 64;
        Self {
            builder,
            fixed: FixedBricks::new(),
            weights,
            by_choices: counts.clone().map(by_choices).collect(),
            by_closers: counts.map(by_closers).collect(),
            logarithms: &LOGARITHMS,
        }
    }

    /// Rates the state and picks its next site. False if it has closed with bricks left over.
    #[inline(always)]
    pub fn evaluate(&self, state: &mut State<W>) -> bool {
        let (weights, shapes) = (&self.weights, &self.builder.shapes);
        let (mut score, mut most_urgent) = (state.placed_score, i64::MAX);
        for (index, site) in (0..).zip(&state.sites) {
            let fitting = state.available & shapes.meeting(site.constraints);
            let (count, joins) = (fitting.count() as usize, site.constraints.needed().count());
            if count == 0 {
                score += weights.flaw + weights.flaw_join * joins;
                continue;
            }
            score += self.by_choices[count] + weights.site_further_join * joins;
            let mut ease =
                self.logarithms[count] + weights.ease_join * joins + weights.ease_youth * index / 8;
            if state.counts.cycles > 0 {
                let closing = site.constraints.closing();
                let closers = fitting & !shapes.within(site.constraints.allowed().without(closing));
                score += self.by_closers[closers.count() as usize];
                ease += weights.ease_closing * closing.count();
            }
            most_urgent = most_urgent.min(i64::from(ease) << 16 | i64::from(index));
        }
        if state.is_finished() {
            return state.counts.bricks == 0;
        }
        state.next = most_urgent as u16 as usize;
        state.choices = match state.sites.get(state.next) {
            Some(site) => state.available & shapes.meeting(site.constraints),
            None => Bits::EMPTY,
        };
        let (cycles, sites) = (i64::from(state.counts.cycles), state.sites.len());
        let squares = i64::from(weights.cycles_squared) * cycles.pow(2)
            + i64::from(weights.sites_squared) * sites.pow(2) as i64;
        let rest = i64::from(weights.cycle_left) * cycles
            + i64::from(weights.ln_sites * self.logarithms[sites] / 64)
            + squares / (i64::from(state.counts.bricks) + sites as i64 + SPARE_BRICKS);
        state.score = (i64::from(score) + rest).clamp(-MOST_SCORE, MOST_SCORE) as i32;
        true
    }
}

impl<const W: usize> Expander<W> for RepairOperator<'_, W> {
    fn extend(&self, parent: &State<W>, shape: ShapeId, child: &mut State<W>) -> bool {
        self.builder.cpu.run::<W, _>(
            #[inline(always)]
            |_| {
                child.copy_from(parent);
                self.builder.fill(child, parent.next, shape);
                for site in &mut child.sites[parent.sites.len() - 1..] {
                    site.constraints = site.constraints.barring(self.fixed.barred_from(site.spot));
                }
                !child.counts.infeasible && self.evaluate(child)
            },
        )
    }
}
