//! The energy for annealing: how far a model's histogram of patterns is from the puzzle's.
//!
//! Each pattern has a penalty for too many or too few copies. It also has a Lagrange multiplier,
//! its *price*, which rises while there are too many copies and falls while there are too few. The
//! multipliers lift the search out of the local minima in which plain annealing stays.
//!
//! Most patterns are wanted once or never, so their counts say little about which way to go. The
//! counts of *half patterns*, the neighbours on one side of a brick, are larger and have prices too.

use arrayvec::ArrayVec;

use super::lattice::{Lattice, PATTERNS, Pattern};

crate::settings! {
    pub(in crate::puzzles::brickoku) struct Energy {
        /// the cost, in temperatures, of one copy too many of a number that is wanted once
        surplus: f64 = 1.8, within 0.01..=20.0;
        /// a copy too few costs this many times as much
        lack: f64 = 0.5, within 0.01..=20.0;
        /// a copy of a number that is not wanted at all costs this many times as much
        stranger: f64 = 0.6, within 0.01..=20.0;
        /// the cost grows with this power of the copies too many or too few
        error_power: f64 = 0.4, within 0.1..=2.0;
        /// the cost falls with this power of the copies wanted
        copies_power: f64 = 0.37, within 0.0..=2.0;
        /// each join of a number multiplies its cost by this
        join_factor: f64 = 1.0, within 0.5..=1.5;
        /// the step size of the Lagrange multipliers, in temperatures
        price_step: f64 = 0.04, within 0.0..=2.0;
        /// the share by which a multiplier decays in each step
        price_decay: f64 = 0.004, within 0.0001..=1.0;
        /// the step size of the multipliers of half patterns, in temperatures
        side_step: f64 = 0.03, within 0.0..=2.0;
        /// the share by which the multiplier of a half pattern decays in each step
        side_decay: f64 = 0.003, within 0.0001..=1.0;
    }
}

/// Energies are whole numbers of this fraction of the temperature.
pub(super) const UNITS_PER_TEMPERATURE: f64 = 4096.0;

const MOST_COST: f64 = 1e7;

/// Beyond this many copies too few or too many, each further one costs the same.
const REACH: i32 = 8;
/// Empty places are counted too, from this index on and at no cost, which avoids a branch.
pub(super) const EMPTY: usize = PATTERNS;

/// The states of a place: its pattern, plus [`EMPTY`] if it holds no brick.
const STATES: usize = 2 * PATTERNS;

#[derive(Clone, Copy, Default)]
struct Bin {
    /// The copies of the pattern beyond those wanted. It is negative if some are missing.
    excess: i32,
    /// The sum of the prices of the pattern and of its halves.
    price: i32,
    /// What one more copy costs, for each excess from `-REACH` on.
    next_copy: [i32; 2 * REACH as usize],
}

impl Bin {
    #[inline(always)]
    fn cost_after(&self, excess: i32) -> i32 {
        self.next_copy[(excess.clamp(-REACH, REACH - 1) + REACH) as usize] + self.price
    }
}

/// A price for each part of a partition of the patterns.
#[derive(Clone)]
struct Prices {
    /// The part that each pattern belongs to.
    part: [u8; PATTERNS],
    of_part: Vec<f32>,
    step: f32,
    decay: f32,
}

impl Prices {
    /// Tells patterns apart by the neighbours in `mask` alone.
    fn new(mask: usize, step: f64, decay: f64) -> Self {
        let bits = || (0..Pattern::BITS).filter(|bit| mask >> bit & 1 == 1);
        let part = |pattern: usize| bits().fold(0, |part, bit| 2 * part + (pattern >> bit & 1));
        Self {
            part: std::array::from_fn(|pattern| part(pattern) as u8),
            of_part: vec![0.0; 1 << mask.count_ones()],
            step: (step * UNITS_PER_TEMPERATURE) as f32,
            decay: decay as f32,
        }
    }

    /// Takes a subgradient step, given the patterns whose excess is not zero.
    fn update(&mut self, wrong: &[(Pattern, i32)]) {
        let mut excesses = [0_i32; PATTERNS];
        for &(pattern, excess) in wrong {
            excesses[usize::from(self.part[usize::from(pattern)])] += excess;
        }
        for (price, excess) in self.of_part.iter_mut().zip(&excesses) {
            *price += self.step * excess.signum() as f32 - self.decay * *price;
        }
    }
}

/// The patterns of a model, which starts with no bricks.
#[derive(Clone)]
pub(super) struct Histogram {
    bins: Box<[Bin; STATES]>,
    /// For each state, what one more copy costs and what one less saves, as of [`Self::refresh`].
    margins: Box<[[i32; 2]; STATES]>,
    prices: Vec<Prices>,
}

impl Histogram {
    pub fn new(lattice: &Lattice, energy: Energy) -> Self {
        let mut bins = Box::new([Bin::default(); STATES]);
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
                (scale * weight * errors[excess.unsigned_abs() as usize]).min(MOST_COST) as i32
            };
            bin.excess = -i32::from(wanted);
            bin.next_copy =
                std::array::from_fn(|at| cost(at as i32 - REACH + 1) - cost(at as i32 - REACH));
        }
        let whole = Prices::new(PATTERNS - 1, energy.price_step, energy.price_decay);
        let halves = lattice.sides().map(|it| Prices::new(it, energy.side_step, energy.side_decay));
        let prices = halves.chain([whole]).collect();
        let mut histogram = Self { bins, margins: Box::new([[0; 2]; STATES]), prices };
        (0..PATTERNS).for_each(|pattern| histogram.refresh(pattern));
        histogram
    }

    /// A place goes from one state to another. Returns the rise in energy.
    #[inline(always)]
    pub fn change(&mut self, from: usize, to: usize) -> i32 {
        let left = &mut self.bins[from % STATES];
        left.excess -= 1;
        let saved = left.cost_after(left.excess);
        let entered = &mut self.bins[to % STATES];
        entered.excess += 1;
        entered.cost_after(entered.excess - 1) - saved
    }

    /// What [`Self::change`] would return if no other place changed with this one.
    #[inline(always)]
    pub fn estimate(&self, from: usize, to: usize) -> i32 {
        self.margins[to % STATES][0] - self.margins[from % STATES][1]
    }

    /// Brings the estimates for a state up to date after a change that is kept.
    #[inline(always)]
    pub fn refresh(&mut self, state: usize) {
        let bin = &self.bins[state % STATES];
        self.margins[state % STATES] = [bin.cost_after(bin.excess), bin.cost_after(bin.excess - 1)];
    }

    #[inline(always)]
    pub fn is_as_wanted(&self) -> bool {
        self.bins[..PATTERNS].iter().rev().all(|bin| bin.excess == 0)
    }

    /// Updates the multipliers. Returns the error: the copies too many and too few of all patterns.
    pub fn move_prices(&mut self) -> u32 {
        let excesses = (0..=Pattern::MAX).zip(self.bins.iter().map(|bin| bin.excess));
        let wrong: ArrayVec<_, PATTERNS> = excesses.filter(|&(_, excess)| excess != 0).collect();
        let mut totals = [0.0; PATTERNS];
        for prices in &mut self.prices {
            prices.update(&wrong);
            for (total, &part) in totals.iter_mut().zip(&prices.part) {
                *total += prices.of_part[usize::from(part)];
            }
        }
        for (pattern, total) in totals.into_iter().enumerate() {
            // The bound keeps the sum over the nine places of a flip within an `i32`.
            self.bins[pattern].price = total.clamp(-MOST_COST as f32, MOST_COST as f32) as i32;
            self.refresh(pattern);
        }
        wrong.iter().map(|(_, excess)| excess.unsigned_abs()).sum()
    }
}
