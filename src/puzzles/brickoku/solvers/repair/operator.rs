//! Grows scaffolds past the sites that nothing fits. Such a site is a *flaw*, for a later round to mend.

use super::fixed::Standing;
use crate::{
    puzzles::brickoku::solvers::{
        evaluation::{LOGARITHMS, WEIGHT, Weights},
        state::{Builder, Grower, Scaffold},
        shapes::ShapeId,
    },
    search::tuned::Bits,
};

crate::settings! {
    /// The promise of a dense model. Its defaults were fitted together with those of the rounds.
    pub(in crate::puzzles::brickoku) struct DenseWeights {
        /// promise for each join of a placed brick
        brick_join: i32 = 124, within WEIGHT;
        /// promise for a quarter of the square of a placed brick's joins
        brick_joins_squared: i32 = -76, within WEIGHT;
        /// promise for a placed brick with a single join
        brick_one_join: i32 = 156, within WEIGHT;
        /// promise for a placed brick with joins on both faces
        brick_both_faces: i32 = 356, within WEIGHT;
        /// promise for each position in use on a placed brick
        brick_position: i32 = -85, within WEIGHT;
        /// promise for the logarithm of the copies that were left of a placed brick
        brick_ln_copies: i32 = 119, within WEIGHT;
        /// promise for each site that some shape fits
        site: i32 = -600, within WEIGHT;
        /// promise for one over the shapes that fit a site
        site_inverse_shapes: i32 = -225, within WEIGHT;
        /// promise for each join that a site needs beyond its first
        site_further_join: i32 = -268, within WEIGHT;
        /// promise for the logarithm of the shapes that would close a cycle from a site
        site_ln_closers: i32 = 229, within WEIGHT;
        /// promise for each site that nothing fits
        flaw: i32 = -563, within WEIGHT;
        /// promise for each join of such a site
        flaw_join: i32 = -1483, within WEIGHT;
        /// promise for each cycle that is still to be closed
        cycle_left: i32 = -2648, within WEIGHT;
        /// promise for the square of those cycles, over the bricks left
        cycles_squared: i32 = -524, within WEIGHT;
        /// promise for the logarithm of the number of open sites
        ln_sites: i32 = 479, within WEIGHT;
        /// promise for the square of the open sites, over the bricks left
        sites_squared: i32 = -52, within WEIGHT;
        /// ease for each join that a site needs; the least easy site is filled next
        ease_join: i32 = -586, within WEIGHT;
        /// ease for every eight open sites that are older than a site
        ease_youth: i32 = 3, within WEIGHT;
        /// ease for each direction in which a site could close a cycle
        ease_closing: i32 = -18, within WEIGHT;
    }
}

impl DenseWeights {
    /// For the builder, which adds up the promise of the placed bricks.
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
/// Promises stay within this, so that noise can be added.
const MOST_PROMISE: i64 = 1 << 30;

pub(super) struct Mender<'a, const W: usize> {
    pub builder: Builder<'a, W>,
    /// The bricks that come before those in a scaffold's own list.
    pub standing: Standing,
    weights: DenseWeights,
    /// The promise of a site, by the shapes that fit it and by those that would close a cycle.
    by_choices: Vec<i32>,
    by_closers: Vec<i32>,
    logarithms: &'static [i32],
}

impl<'a, const W: usize> Mender<'a, W> {
    pub fn new(builder: Builder<'a, W>, weights: DenseWeights) -> Self {
        let counts = 0..=builder.shapes.list.len();
        let by_choices = |count: usize| {
            weights.site - weights.site_further_join
                + weights.site_inverse_shapes / count.max(1) as i32
        };
        let by_closers = |count: usize| weights.site_ln_closers * LOGARITHMS[count + 1] / 64;
        Self {
            builder,
            standing: Standing::new(),
            weights,
            by_choices: counts.clone().map(by_choices).collect(),
            by_closers: counts.map(by_closers).collect(),
            logarithms: &LOGARITHMS,
        }
    }

    /// Rates the scaffold and picks its next site. False if it has closed with bricks left over.
    #[inline(always)]
    pub fn survey(&self, scaffold: &mut Scaffold<W>) -> bool {
        let (weights, shapes) = (&self.weights, &self.builder.shapes);
        let (mut promise, mut most_urgent) = (scaffold.earned, i64::MAX);
        for (index, site) in (0..).zip(&scaffold.sites) {
            let fitting = scaffold.available & shapes.meeting(site.demands);
            let (count, joins) = (fitting.count() as usize, site.demands.needed().count());
            if count == 0 {
                promise += weights.flaw + weights.flaw_join * joins;
                continue;
            }
            promise += self.by_choices[count] + weights.site_further_join * joins;
            let mut ease =
                self.logarithms[count] + weights.ease_join * joins + weights.ease_youth * index / 8;
            if scaffold.ledger.cycles > 0 {
                let closing = site.demands.closing();
                let closers = fitting & !shapes.within(site.demands.allowed().without(closing));
                promise += self.by_closers[closers.count() as usize];
                ease += weights.ease_closing * closing.count();
            }
            most_urgent = most_urgent.min(i64::from(ease) << 16 | i64::from(index));
        }
        if scaffold.is_finished() {
            return scaffold.ledger.bricks == 0;
        }
        scaffold.next = most_urgent as u16 as usize;
        scaffold.choices = match scaffold.sites.get(scaffold.next) {
            Some(site) => scaffold.available & shapes.meeting(site.demands),
            None => Bits::EMPTY,
        };
        let (cycles, sites) = (i64::from(scaffold.ledger.cycles), scaffold.sites.len());
        let squares = i64::from(weights.cycles_squared) * cycles.pow(2)
            + i64::from(weights.sites_squared) * sites.pow(2) as i64;
        let rest = i64::from(weights.cycle_left) * cycles
            + i64::from(weights.ln_sites * self.logarithms[sites] / 64)
            + squares / (i64::from(scaffold.ledger.bricks) + sites as i64 + SPARE_BRICKS);
        scaffold.promise = (i64::from(promise) + rest).clamp(-MOST_PROMISE, MOST_PROMISE) as i32;
        true
    }
}

impl<const W: usize> Grower<W> for Mender<'_, W> {
    fn extend(&self, parent: &Scaffold<W>, shape: ShapeId, child: &mut Scaffold<W>) -> bool {
        self.builder.cpu.run::<W, _>(
            #[inline(always)]
            |_| {
                child.copy_from(parent);
                self.builder.fill(child, parent.next, shape);
                for site in &mut child.sites[parent.sites.len() - 1..] {
                    site.demands = site.demands.barring(self.standing.barred_from(site.spot));
                }
                !child.ledger.overdrawn && self.survey(child)
            },
        )
    }
}
