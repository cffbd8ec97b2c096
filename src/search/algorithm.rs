use super::{Budget, Heuristic, ParamSpec, Params, Problem, Stop};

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
    /// Values for [`AlgorithmInfo::with_params`].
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
}

/// How a search ended, when no limit stopped it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome<S> {
    /// The states from the initial one to a goal, both included.
    Solved(Vec<S>),
    /// Every reachable state was seen, and none is a goal.
    Unsolvable,
    /// No goal was found, but some states were left out.
    Incomplete,
}

/// What an algorithm promises about the length of its answers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Guarantee {
    /// Nothing.
    None,
    /// They are shortest.
    Shortest,
    /// They are shortest if the heuristic never overestimates.
    ShortestIfAdmissible,
}

/// The description of an algorithm, from which the matrix of runs is built.
#[derive(Debug, Clone, Copy)]
pub struct AlgorithmInfo {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) uses_heuristic: bool,
    pub(crate) guarantee: Guarantee,
    pub(crate) params: &'static [ParamSpec],
    pub(crate) given_truth: bool,
    pub(crate) one_thread: bool,
}

impl AlgorithmInfo {
    /// An algorithm with no heuristic, no parameters and no guarantee.
    pub const fn new(name: &'static str, about: &'static str) -> Self {
        let guarantee = Guarantee::None;
        Self {
            name,
            about,
            uses_heuristic: false,
            guarantee,
            params: &[],
            given_truth: false,
            one_thread: false,
        }
    }

    /// It runs once for each heuristic.
    #[must_use]
    pub const fn informed(mut self) -> Self {
        self.uses_heuristic = true;
        self
    }

    /// It makes this promise.
    #[must_use]
    pub const fn with_guarantee(mut self, guarantee: Guarantee) -> Self {
        self.guarantee = guarantee;
        self
    }

    /// It takes these parameters.
    #[must_use]
    pub const fn with_params(mut self, params: &'static [ParamSpec]) -> Self {
        self.params = params;
        self
    }

    /// It uses one thread, however many it is given. A run that asks for more gets a warning.
    #[must_use]
    pub const fn on_one_thread(mut self) -> Self {
        self.one_thread = true;
        self
    }

    /// It measures the instance and is no contestant, so it may see the true answer.
    pub(crate) const fn given_truth(mut self) -> Self {
        self.given_truth = true;
        self
    }

    /// As in a [`Solver`](crate::puzzles::Solver) and in the results.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Whether an answer is proved shortest, given whether the heuristic is admissible.
    pub fn proves_shortest(&self, admissible: bool) -> bool {
        match self.guarantee {
            Guarantee::None => false,
            Guarantee::Shortest => true,
            Guarantee::ShortestIfAdmissible => admissible,
        }
    }
}
