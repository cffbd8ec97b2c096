//! The energy for annealing: how far a model's histogram of patterns is from the puzzle's.
//!
//! Each pattern has a penalty for too many or too few copies. It also has a Lagrange multiplier,
//! its *price*, which rises while there are too many copies and falls while there are too few. The
//! multipliers lift the search out of the local minima in which plain annealing stays.

use super::lattice::{Lattice, PATTERNS};

crate::settings! {
    pub(in crate::puzzles::brickoku) struct Energy {
        /// the cost, in temperatures, of one copy too many of a number that is wanted once
        surplus: f64 = 1.7, within 0.01..=20.0;
        /// a copy too few costs this many times as much
        lack: f64 = 0.5, within 0.01..=20.0;
        /// a copy of a number that is not wanted at all costs this many times as much
        stranger: f64 = 0.18, within 0.01..=20.0;
        /// the cost grows with this power of the copies too many or too few
        error_power: f64 = 0.23, within 0.1..=2.0;
        /// the cost falls with this power of the copies wanted
        copies_power: f64 = 0.37, within 0.0..=2.0;
        /// each join of a number multiplies its cost by this
        join_factor: f64 = 0.89, within 0.5..=1.5;
        /// the step size of the Lagrange multipliers, in temperatures
        price_step: f64 = 0.05, within 0.0..=2.0;
        /// the share by which a multiplier decays in each step
        price_decay: f64 = 0.0016, within 0.0001..=1.0;
    }
}

/// Energies are whole numbers of this fraction of the temperature.
pub(super) const UNITS_PER_TEMPERATURE: f64 = 4096.0;

/// Beyond this many copies too few or too many, each further one costs the same.
const REACH: i32 = 8;
/// Empty places are counted too, from this index on and at no cost, which avoids a branch.
pub(super) const EMPTY: usize = PATTERNS;

#[derive(Clone, Copy, Default)]
struct Bin {
    /// The copies of the pattern beyond those wanted. It is negative if some are missing.
    excess: i32,
    price: i32,
    /// What one more copy costs, for each excess from `-REACH` on.
    next_copy: [i32; 2 * REACH as usize],
}

impl Bin {
    #[inline(always)]
    fn of_next_copy(&self) -> i32 {
        self.next_copy[(self.excess.clamp(-REACH, REACH - 1) + REACH) as usize] + self.price
    }
}

/// The patterns of a model, which starts with no bricks.
#[derive(Clone)]
pub(super) struct Histogram {
    bins: Box<[Bin; 2 * PATTERNS]>,
    /// The patterns that the lattice has.
    patterns: usize,
    energy: Energy,
}

impl Histogram {
    pub fn new(lattice: &Lattice, energy: Energy) -> Self {
        let mut bins = Box::new([Bin::default(); 2 * PATTERNS]);
        let errors = Vec::from_iter((0..=REACH).map(|n| libm::pow(n.into(), energy.error_power)));
        for ((pattern, bin), wanted) in bins.iter_mut().enumerate().zip(lattice.wanted) {
            let joins = f64::from(pattern.count_ones()) - lattice.steps.len() as f64 / 2.0;
            let scale =
                UNITS_PER_TEMPERATURE * energy.surplus * libm::pow(energy.join_factor, joins)
                    / libm::pow(f64::from(wanted + 1) / 2.0, energy.copies_power);
            let cost = |excess: i32| {
                let weight = match (excess, wanted) {
                    (..0, _) => energy.lack,
                    (_, 0) => energy.stranger,
                    _ => 1.0,
                };
                (scale * weight * errors[excess.unsigned_abs() as usize]).min(1e7) as i32
            };
            bin.excess = -i32::from(wanted);
            bin.next_copy =
                std::array::from_fn(|at| cost(at as i32 - REACH + 1) - cost(at as i32 - REACH));
        }
        Self { bins, patterns: 1 << lattice.steps.len(), energy }
    }

    /// A place goes from one pattern to another. Returns the rise in energy.
    #[inline(always)]
    pub fn change(&mut self, from: usize, to: usize) -> i32 {
        let left = &mut self.bins[from % (2 * PATTERNS)];
        left.excess -= 1;
        let saved = left.of_next_copy();
        let entered = &mut self.bins[to % (2 * PATTERNS)];
        let spent = entered.of_next_copy();
        entered.excess += 1;
        spent - saved
    }

    #[inline(always)]
    pub fn is_as_wanted(&self) -> bool {
        self.bins[..self.patterns].iter().rev().all(|bin| bin.excess == 0)
    }

    pub fn move_prices(&mut self) {
        let step = (self.energy.price_step * UNITS_PER_TEMPERATURE) as i32;
        for bin in &mut self.bins[..self.patterns] {
            let lost = (f64::from(bin.price) * self.energy.price_decay) as i32;
            bin.price += step * bin.excess.signum() - lost;
        }
    }
}
