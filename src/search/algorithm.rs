//! The interface of search algorithms: what they are given, and how they can end.

use super::{Budget, Heuristic, Problem, Stop};
use crate::catalog::{AlgorithmInfo, Params, Settings};

/// A search that works on any [`Problem`].
pub trait Algorithm: 'static {
    /// Its name and properties.
    const INFO: AlgorithmInfo;

    /// Searches until it has an outcome.
    ///
    /// # Errors
    /// The budget ran out first.
    fn search<P: Problem>(
        search: &Search<'_, P>,
        budget: &mut Budget,
    ) -> Result<Outcome<P::State>, Stop>;
}

/// Makes a heuristic for each thread that needs one.
pub type HeuristicSource<'a, S> = dyn Fn() -> Box<dyn Heuristic<S> + 'a> + Sync + 'a;

/// What an algorithm is given.
#[non_exhaustive]
pub struct Search<'a, P: Problem> {
    /// The puzzle.
    pub problem: &'a P,
    /// The chosen heuristic.
    pub heuristic: &'a HeuristicSource<'a, P::State>,
    /// The chosen values, which [`Self::settings`] reads.
    pub params: &'a Params,
    /// How many threads it may use.
    pub threads: usize,
    /// The seed for any random choice.
    pub seed: u64,
}

impl<'a, P: Problem> Search<'a, P> {
    /// A search on one thread, with seed 0.
    pub fn new(
        problem: &'a P,
        heuristic: &'a HeuristicSource<'a, P::State>,
        params: &'a Params,
    ) -> Self {
        Self { problem, heuristic, params, threads: 1, seed: 0 }
    }

    /// The settings that [`AlgorithmInfo::with_settings`] declared.
    pub fn settings<S: Settings>(&self) -> S {
        S::from_params(self.params)
    }
}

/// How a search ended, when no limit stopped it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome<S> {
    /// The states from the initial one to a goal, both included, each a move or a leap from the last.
    Solved(Vec<S>),
    /// The same for the best answer of a search that could have found a shorter one, with the limit
    /// that stopped it, if one did.
    Unproved(Vec<S>, Option<Stop>),
    /// Every reachable state was seen, and none is a goal.
    Unsolvable,
    /// No goal was found, but some states were left out.
    Incomplete,
}
