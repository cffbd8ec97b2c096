//! The registered algorithms and heuristics.

use super::{analyse, component::SokobondHeuristic, heuristics, solve};
use crate::{
    catalog::{AlgorithmInfo, Components, HeuristicInfo, NO_HEURISTIC},
    domain::Solver,
    input::InputError,
    search::{Algorithm, AlgorithmSink, each_algorithm},
};

/// The Sokobond domain, with its algorithms and heuristics.
pub struct Sokobond {
    pub(super) algorithms: Components<AlgorithmInfo, solve::Solve>,
    pub(super) heuristics: Components<HeuristicInfo, SokobondHeuristic>,
}

impl Sokobond {
    /// With everything that is built in.
    pub fn new() -> Self {
        let mut domain =
            Self { algorithms: Components::default(), heuristics: Components::default() };
        each_algorithm(&mut domain);
        domain.algorithms.add(analyse::INFO, analyse::in_batch);
        heuristics::BUILTIN.iter().map(|it| it.built_in()).fold(domain, Self::with_heuristic)
    }

    pub(super) fn heuristic_of(&self, solver: &Solver) -> Result<SokobondHeuristic, InputError> {
        match (&solver.script, solver.heuristic.as_str()) {
            (Some(script), _) => Ok(SokobondHeuristic::of_script(script)),
            (None, NO_HEURISTIC) => self.heuristics.get("zero"),
            (None, name) => self.heuristics.get(name),
        }
    }

    /// Adds a heuristic, or replaces the one of the same name.
    #[must_use]
    pub fn with_heuristic(mut self, heuristic: SokobondHeuristic) -> Self {
        self.heuristics.add(heuristic.info, heuristic);
        self
    }

    /// Adds an algorithm, or replaces the one of the same name.
    #[must_use]
    pub fn with_algorithm<A: Algorithm>(mut self) -> Self {
        self.add::<A>();
        self
    }
}

impl Default for Sokobond {
    fn default() -> Self {
        Self::new()
    }
}

impl AlgorithmSink for Sokobond {
    fn add<A: Algorithm>(&mut self) {
        self.algorithms.add(A::INFO, solve::solve::<A>);
    }
}
