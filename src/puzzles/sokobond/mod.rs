//! Sokobond: steer one atom so that all of them bond into a molecule.
//!
//! To add a heuristic, write a function of a [`View`] or a [`HeuristicComponent`], and pass it to
//! [`Sokobond::with_heuristic`].

pub(crate) mod analyse;
mod analysis;
pub(crate) mod commands;
mod component;
mod drawing;
pub(crate) mod format;
#[cfg(feature = "games")]
mod game;
pub(crate) mod generate;
mod heuristics;
pub(crate) mod level;
mod packed;
pub(crate) mod random_play;
pub(crate) mod rules;
mod solve;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
pub(crate) mod variant;
mod view;

pub use analysis::{GoalAtom, GoalShape};
pub use component::{HeuristicComponent, PackedLevel, Rating, SokobondHeuristic};
use level::Level;
pub use level::{Cell, Element, Mechanics, Modifier};
pub(crate) use solve::{finding_any, proving_shortest};
use variant::Rules;
pub use view::{Atom, MoleculeId, View};

use crate::{
    catalog::Settings,
    domain::{
        Ask, Attempt, Better, ChartSpec, Domain, DomainInfo, HeuristicInfo, Illustration, Metric,
        Metrics, NO_HEURISTIC, Posed, Question, Solver, Task, Verified,
    },
    input::InputError,
    search::{Algorithm, AlgorithmInfo, AlgorithmSink, Budget, Params, each_algorithm},
};

pub mod bitboard;

const CLASSIC: &[&str] = &["manhattan", "prioritise-electrons", "minimise-electrons"];

const QUESTIONS: &[Question] = &[
    Question {
        text: "Which search is best for a shortest answer?",
        ask: Ask::BestProved,
        evidence: &["performance", "instances"],
    },
    Question {
        text: "Which search is best for any answer?",
        ask: Ask::Best,
        evidence: &["cactus-nodes", "length"],
    },
    Question {
        text: "Which of the classic heuristics helps A* most?",
        ask: Ask::Heuristics { algorithm: "astar", among: CLASSIC, unaided: "zero" },
        evidence: &["cactus-nodes-astar", "heat-nodes", "length"],
    },
    Question {
        text: "Which of the classic heuristics helps greedy search most?",
        ask: Ask::Heuristics { algorithm: "greedy", among: CLASSIC, unaided: "zero" },
        evidence: &["cactus-nodes-greedy", "heat-nodes", "length"],
    },
];

const METRICS: [Metric; 7] = {
    let [a, b, c, d, e, f] = analyse::METRICS;
    [Metric::new("atoms", "atoms in the level", Better::Neither), a, b, c, d, e, f]
};

const INFO: DomainInfo = DomainInfo::new("sokobond", "states expanded")
    .with_cost("moves")
    .with_metrics(&METRICS)
    .with_measurement_table("analysis")
    .with_idle_test(|name, setup| {
        (["prune", "mirrors"].contains(&name) && setup.algorithm == analyse::INFO.name)
            .then_some("to an analysis")
    })
    .with_settings::<solve::Pruning>()
    .with_variant_settings::<Rules>()
    .with_variants_changing_answers()
    .with_charts(&[
        ChartSpec::against("effort-by-atoms", "Effort against atoms", "expanded", "atoms"),
        analyse::ESTIMATES,
        analyse::TOTALS,
    ])
    .with_questions(QUESTIONS)
    .with_largest_file(format::LARGEST_FILE)
    .with_answer_letters("ULDR");

/// The Sokobond domain, with its algorithms and heuristics.
pub struct Sokobond {
    algorithms: Vec<(AlgorithmInfo, solve::Solve)>,
    heuristics: Vec<SokobondHeuristic>,
}

impl Sokobond {
    /// With everything that is built in.
    pub fn new() -> Self {
        let mut domain = Self { algorithms: Vec::new(), heuristics: heuristics::BUILTIN.to_vec() };
        each_algorithm(&mut domain);
        domain.algorithms.push((analyse::INFO, analyse::in_batch));
        domain
    }

    /// Adds a heuristic, or replaces the one of the same name.
    #[must_use]
    pub fn with_heuristic(mut self, heuristic: SokobondHeuristic) -> Self {
        self.heuristics.retain(|known| known.info.name != heuristic.info.name);
        self.heuristics.push(heuristic);
        self
    }

    /// Adds an algorithm, or replaces the one of the same name.
    #[must_use]
    pub fn with_algorithm<A: Algorithm>(mut self) -> Self {
        self.add::<A>();
        self
    }

    fn heuristic_of(&self, solver: &Solver) -> Result<&SokobondHeuristic, InputError> {
        let name = if solver.heuristic == NO_HEURISTIC { "zero" } else { &solver.heuristic };
        self.heuristics.iter().find(|known| known.info.name == name).ok_or_else(|| solver.unknown())
    }
}

impl Default for Sokobond {
    fn default() -> Self {
        Self::new()
    }
}

impl AlgorithmSink for Sokobond {
    fn add<A: Algorithm>(&mut self) {
        self.algorithms.retain(|(known, _)| known.name != A::INFO.name);
        self.algorithms.push((A::INFO, solve::solve::<A>));
    }
}

impl Domain for Sokobond {
    fn info(&self) -> DomainInfo {
        INFO
    }

    fn algorithms(&self) -> Vec<AlgorithmInfo> {
        self.algorithms.iter().map(|(info, _)| *info).collect()
    }

    fn heuristics(&self) -> Vec<HeuristicInfo> {
        self.heuristics.iter().map(|heuristic| heuristic.info).collect()
    }

    fn pose(&self, source: &[u8], variant: &Params, _: u64) -> Result<Box<dyn Posed>, InputError> {
        Ok(Box::new(format::read(source)?.under(Rules::from_params(variant))))
    }

    fn solve(&self, task: &Task<'_>, budget: &mut Budget) -> Result<Attempt, InputError> {
        let algorithm = self.algorithms.iter().find(|(info, _)| info.name == task.solver.algorithm);
        let (_, solve) = algorithm.ok_or_else(|| task.solver.unknown())?;
        let heuristic = self.heuristic_of(&task.solver)?;
        let level = format::read(task.puzzle)?.under(Rules::from_params(&task.variant));
        Ok(solve(&level, heuristic, task, budget))
    }
}

impl Posed for Level {
    fn puzzle(&self) -> Vec<u8> {
        format::write(self, &self.drawn).into_bytes()
    }

    fn check(&self, answer: &str) -> Result<Verified, String> {
        let moves = rules::read_moves(answer)?;
        Level::check(self, &moves).map(|()| Verified::costing(moves.len() as u64))
    }

    fn illustrate(&self, answer: Option<&str>) -> Option<Illustration> {
        drawing::replay(self, &rules::read_moves(answer.unwrap_or("")).ok()?)
    }

    fn facts(&self) -> Metrics {
        Metrics::from([("atoms".into(), self.drawn.atoms.len() as f64)])
    }
}
