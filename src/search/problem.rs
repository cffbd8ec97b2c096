//! The interfaces of a search problem with unit costs, its states and its heuristics.

use std::{fmt::Debug, hash::Hash};

/// A state in a few machine words. Implemented for `[u64; N]`.
pub trait PackedState: Copy + Eq + Hash + Debug + Send + Sync + 'static {
    /// A hash that is the same on every machine, with all 64 bits well mixed.
    fn fingerprint(&self) -> u64;
}

impl<const N: usize> PackedState for [u64; N] {
    #[inline(always)]
    fn fingerprint(&self) -> u64 {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let folded = self.iter().fold(0x2545_f491_4f6c_dd1d_u64, |hash, word| {
            let product = u128::from(hash ^ word) * u128::from(ODD);
            product as u64 ^ (product >> 64) as u64
        });
        let mixed = folded.wrapping_mul(0xd6e8_feb8_6659_fd93);
        mixed ^ (mixed >> 32)
    }
}

/// A puzzle as a graph of states in which every move costs 1.
pub trait Problem: Sync {
    /// Equal situations must pack to equal states, or duplicates go unnoticed.
    type State: PackedState;

    /// Where the search starts.
    fn initial(&self) -> Self::State;

    /// Whether `state` is an answer.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// Appends the states one move away to `out`, always in the same order.
    fn successors(&self, state: &Self::State, out: &mut Vec<Self::State>);

    /// Appends the states one macro-move (*leap*) away to `out`, and their lengths to `moves`. A
    /// leap passes over states that are not worth storing, none of them a goal. Leaps must reach a
    /// goal in as few moves as single moves do. By default, every move is a leap.
    fn leaps(&self, state: &Self::State, out: &mut Vec<Self::State>, moves: &mut Vec<u32>) {
        self.successors(state, out);
        moves.resize(out.len(), 1);
    }

    /// Whether leaps are likely to save time on this instance.
    fn favours_leaps(&self) -> bool {
        true
    }

    /// How many parts of the goal are not reached yet, for searches that share their effort among
    /// stages of progress. It is no bound on moves.
    fn goals_left(&self, _state: &Self::State) -> u32 {
        0
    }

    /// Sorts states by the kind of progress that they have made, from coarse to fine, for searches
    /// that share their effort among kinds. By default all states are of one kind.
    fn niches(&self, _state: &Self::State) -> [u64; 2] {
        [0; 2]
    }
}

/// A guess at the moves left. Lower is better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Estimate(pub u32);

impl Estimate {
    /// Worse than any ordinary estimate: the state is tried last, but it is not dropped.
    pub const WORST: Self = Self(1 << 30);

    /// No goal can be reached from the state, so a search drops it. The value is one that neither
    /// saturating arithmetic nor `u32::MAX` gives by accident.
    pub const DEAD_END: Self = Self(0xffff_dead);

    /// As a number, which is infinite for a dead end.
    pub fn value(self) -> f64 {
        if self == Self::DEAD_END { f64::INFINITY } else { self.0.into() }
    }

    /// The least whole estimate that covers `value`. Moves are whole, so a lower bound stays one.
    pub fn covering(value: f64) -> Self {
        let whole = Self((value - ROUNDING_ERROR).ceil() as u32).min(Self::WORST);
        if value == f64::INFINITY { Self::DEAD_END } else { whole }
    }
}

/// Estimates that differ by less than this differ only by floating-point rounding.
pub(super) const ROUNDING_ERROR: f64 = 1e-9;

/// Rates states. It may keep scratch space, as each thread has its own.
pub trait Heuristic<S>: Send {
    /// The estimate for `state`, which must depend on nothing else.
    fn estimate(&mut self, state: &S) -> Estimate;

    /// The same before it is rounded.
    fn value(&mut self, state: &S) -> f64 {
        self.estimate(state).value()
    }

    /// Whether another process computes it. Its values may then be any numbers, and it is much
    /// quicker for states that were [prepared](Self::prepare) together.
    fn is_remote(&self) -> bool {
        false
    }

    /// Rates states in one batch, and keeps each value until it is asked for.
    fn prepare(&mut self, _states: &[S]) {}

    /// Whether `state` can be rated without asking another process.
    fn is_prepared(&self, _state: &S) -> bool {
        true
    }
}

impl<S, F: FnMut(&S) -> Estimate + Send> Heuristic<S> for F {
    fn estimate(&mut self, state: &S) -> Estimate {
        self(state)
    }
}
