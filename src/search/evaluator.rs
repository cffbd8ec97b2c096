//! A heuristic as a search uses it: with its evaluations and dead ends counted.

use super::{Budget, Counter, DEAD_ENDS, Estimate, Heuristic, Problem, Search};

/// The counter of the states that a heuristic was asked about.
pub const EVALUATIONS: &str = "evaluations";
/// The counter of the expanded states that a shorter way put back into the queue.
pub const REOPENED: &str = "reopened";
/// The counter of A*'s expansions before the f-value rose for the last time.
pub const BEFORE_LAST_LAYER: &str = "expanded_before_last_layer";

/// A count that is kept without atomic operations, and reaches its [`Counter`] when it is dropped.
pub struct LocalCounter {
    count: u64,
    shared: Counter,
}

impl LocalCounter {
    /// For one of the counters that all searches share, such as [`REOPENED`].
    pub fn new(name: &'static str, budget: &mut Budget) -> Self {
        Self { count: 0, shared: budget.search_counter(name) }
    }

    /// Raises the count.
    #[inline(always)]
    pub fn add(&mut self, amount: u64) {
        self.count += amount;
    }
}

impl Drop for LocalCounter {
    fn drop(&mut self) {
        self.shared.add(self.count);
    }
}

/// Rates states for one thread of a search. A dead end has no rating, and is to be dropped.
pub struct Evaluator<'a, P: Problem> {
    problem: &'a P,
    heuristic: Box<dyn Heuristic<P::State> + 'a>,
    is_remote: bool,
    evaluations: LocalCounter,
    dead_ends: LocalCounter,
}

impl<'a, P: Problem> Evaluator<'a, P> {
    /// With the search's heuristic.
    pub fn new(search: &Search<'a, P>, budget: &mut Budget) -> Self {
        let heuristic = (search.heuristic)();
        Self {
            problem: search.problem,
            is_remote: heuristic.is_remote(),
            heuristic,
            evaluations: LocalCounter::new(EVALUATIONS, budget),
            dead_ends: LocalCounter::new(DEAD_ENDS, budget),
        }
    }

    /// The state's estimate, in whole moves.
    #[inline(always)]
    pub fn estimate(&mut self, state: &P::State) -> Option<Estimate> {
        self.evaluations.add(1);
        match self.heuristic.estimate(state) {
            Estimate::DEAD_END => self.spares(state).then_some(Estimate(0)),
            estimate => Some(estimate),
        }
    }

    /// The state's estimate, with any fraction that it has.
    #[inline(always)]
    pub fn value(&mut self, state: &P::State) -> Option<f64> {
        self.evaluations.add(1);
        match self.heuristic.value(state) {
            f64::INFINITY => self.spares(state).then_some(0.0),
            value => Some(value),
        }
    }

    /// Counts an evaluation whose value the search has kept from an earlier one.
    pub fn count_repeated(&mut self) {
        self.evaluations.add(1);
    }

    /// A goal is no dead end, whatever a heuristic says, as when it takes the least of no distances.
    #[cold]
    fn spares(&mut self, state: &P::State) -> bool {
        let is_goal = self.problem.is_goal(state);
        self.dead_ends.add(u64::from(!is_goal));
        is_goal
    }

    /// See [`Heuristic::is_remote`].
    #[inline(always)]
    pub fn is_remote(&self) -> bool {
        self.is_remote
    }

    /// See [`Heuristic::is_prepared`].
    pub fn is_prepared(&self, state: &P::State) -> bool {
        self.heuristic.is_prepared(state)
    }

    /// Has a remote heuristic rate `states` in one batch. For any other, they are not even listed.
    #[inline(always)]
    pub fn prepare(&mut self, states: impl Iterator<Item = P::State>) {
        if self.is_remote {
            self.heuristic.prepare(&Vec::from_iter(states));
        }
    }
}

/// A whole number that sorts as `value` does.
#[inline(always)]
pub fn rank_of(value: f64) -> u64 {
    // Adding zero makes a negative zero positive.
    let bits = (value + 0.0).to_bits();
    if bits >> 63 == 1 { !bits } else { bits | 1 << 63 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_sort_as_their_values() {
        let values = [f64::MIN, -2.5, -1e-300, 0.0, 0.1, 0.1 + 1e-16, 1.0, 3e9, f64::MAX];
        assert!(values.map(rank_of).is_sorted_by(|a, b| a < b));
        assert_eq!(rank_of(-0.0), rank_of(0.0));
    }

    #[test]
    fn a_fraction_rounds_up_but_a_rounding_error_does_not() {
        let whole = [-3.0, 0.2, 0.1 * 3.0 * 10.0, 1e300, f64::INFINITY].map(Estimate::covering);
        let expected = [Estimate(0), Estimate(1), Estimate(3), Estimate::WORST, Estimate::DEAD_END];
        assert_eq!(whole, expected);
    }
}
