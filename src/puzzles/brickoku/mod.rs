//! Brickoku: rebuild a model of 2×2 bricks from one number a brick.

mod backtracking;
pub(crate) mod census;
pub(crate) mod commands;
pub(crate) mod drawing;
#[cfg(feature = "games")]
mod game;
pub(crate) mod generate;
mod heuristics;
mod job;
pub(crate) mod model;
pub(crate) mod number;
mod partial;
pub(crate) mod plans;
mod problem;
pub(crate) mod puzzle;
pub(crate) mod rating;
pub(crate) mod read;
#[cfg(feature = "export")]
pub(crate) mod sheet;
pub(crate) mod solvers;
#[cfg(test)]
mod tests;
mod view;

use std::ops::ControlFlow;

pub use heuristics::Heuristic;
use job::{BuildHeuristic, Job, Solve, specialist};
pub(crate) use model::spell_model;
use model::{Brick, Model};
pub use number::Face;
use number::Number;
use puzzle::imbalance;
pub use puzzle::{Kind, Puzzle};
pub use view::{PlacedBrick, View};

use crate::{
    domain::{
        Ask, Attempt, Better, ChartSpec, Domain, DomainInfo, HeuristicInfo, Illustration, Instance,
        Metric, Metrics, NO_HEURISTIC, Posed, Question, Task, Verified,
    },
    input::{InputError, decode},
    search::{
        Algorithm, AlgorithmInfo, AlgorithmSink, Budget, Params, Status, Stop, each_algorithm,
    },
};

const INFO: DomainInfo = DomainInfo::new("brickoku", "partial models expanded")
    .with_metrics(&[
        Metric::new("bricks", "bricks in the model", Better::Neither),
        Metric::new("cycles", "cycles in the model", Better::Neither),
        Metric::new("joins_a_brick", "joins a brick", Better::Neither),
        Metric::new("one_model", "share of puzzles with one model", Better::Neither),
    ])
    .with_measurement_table("uniqueness")
    .with_questions(&[Question {
        text: "How far does each Brickoku solver get?",
        ask: Ask::Reach { size: "bricks" },
        evidence: &["solved-by-bricks", "performance"],
    }])
    .with_charts(&[
        ChartSpec::against("effort-by-bricks", "Effort against bricks", "expanded", "bricks"),
        ChartSpec::against("solved-by-bricks", "Share solved against bricks", "solved", "bricks"),
        ChartSpec::against("effort-by-cycles", "Effort against cycles", "expanded", "cycles")
            .in_bands(),
        ChartSpec::against(
            "effort-by-joins",
            "Effort against density",
            "expanded",
            "joins_a_brick",
        )
        .in_bands(),
        ChartSpec::against(
            "solved-by-joins",
            "Share solved against density",
            "solved",
            "joins_a_brick",
        )
        .in_bands(),
        ChartSpec::against(
            "unique-by-bricks",
            "Puzzles with one model against bricks",
            "one_model",
            "bricks",
        ),
    ]);

/// The Brickoku domain, with its algorithms and heuristics.
pub struct Brickoku {
    algorithms: Vec<(AlgorithmInfo, Solve)>,
    heuristics: Vec<(HeuristicInfo, BuildHeuristic)>,
}

impl Brickoku {
    /// With everything that is built in.
    pub fn new() -> Self {
        let algorithms = vec![
            specialist::<backtracking::Backtracking>(),
            specialist::<solvers::Lookahead>(),
            specialist::<solvers::Restarts>(),
            specialist::<solvers::WideningBeam>(),
            specialist::<solvers::RuinAndRebuild>(),
            specialist::<solvers::Repair>(),
            specialist::<solvers::Annealing>(),
            specialist::<solvers::Portfolio>(),
            specialist::<rating::Uniqueness>(),
        ];
        let mut domain = Self { algorithms, heuristics: Vec::new() };
        each_algorithm(&mut domain);
        domain
            .with_heuristic::<heuristics::BricksLeft>()
            .with_heuristic::<heuristics::OpenJoins>()
            .with_heuristic::<heuristics::OpenPlaces>()
    }

    /// Adds an algorithm, or replaces the one of the same name.
    #[must_use]
    pub fn with_algorithm<A: Algorithm>(mut self) -> Self {
        self.add::<A>();
        self
    }

    /// Adds a heuristic for the generic searches, or replaces the one of the same name.
    #[must_use]
    pub fn with_heuristic<H: Heuristic>(mut self) -> Self {
        self.heuristics.retain(|(known, _)| known.name() != H::INFO.name());
        self.heuristics.push((H::INFO.with_settings::<H>(), job::build_heuristic::<H>));
        self
    }
}

impl Default for Brickoku {
    fn default() -> Self {
        Self::new()
    }
}

impl AlgorithmSink for Brickoku {
    fn add<A: Algorithm>(&mut self) {
        self.algorithms.retain(|(known, _)| known.name() != A::INFO.name());
        let contestants = self.algorithms.partition_point(|(known, _)| !known.given_truth);
        self.algorithms.insert(contestants, (A::INFO, problem::solve::<A>));
    }
}

impl Domain for Brickoku {
    fn info(&self) -> DomainInfo {
        INFO
    }

    fn algorithms(&self) -> Vec<AlgorithmInfo> {
        self.algorithms.iter().map(|(info, _)| *info).collect()
    }

    fn heuristics(&self) -> Vec<HeuristicInfo> {
        self.heuristics.iter().map(|(info, _)| *info).collect()
    }

    fn instances(&self, file: Vec<u8>) -> Result<Vec<Instance>, InputError> {
        read::split_corpus(&file)
    }

    fn pose(&self, source: &[u8], _: &Params, _: u64) -> Result<Box<dyn Posed>, InputError> {
        Ok(Box::new(Numbers(read::read_puzzle(&decode(source)?)?)))
    }

    fn solve(&self, task: &Task<'_>, budget: &mut Budget) -> Result<Attempt, InputError> {
        let numbers = read::read_puzzle(&decode(task.puzzle)?)?;
        if let Some(reason) = imbalance(&numbers) {
            return Ok(Attempt { detail: Some(reason), ..Attempt::ended(Status::Unsolvable) });
        }
        let solver = &task.solver;
        let (info, solve) = (self.algorithms.iter())
            .find(|(info, _)| info.name() == solver.algorithm)
            .ok_or_else(|| solver.unknown())?;
        let build_heuristic = if info.uses_heuristic && solver.heuristic != NO_HEURISTIC {
            let named = self.heuristics.iter().find(|(info, _)| info.name() == solver.heuristic);
            named.ok_or_else(|| solver.unknown())?.1
        } else {
            job::build_heuristic::<heuristics::BricksLeft>
        };
        solve(&Job { puzzle: &Puzzle::new(&numbers), task, build_heuristic }, budget)
    }
}

/// Hands every model of the sorted `numbers` to `found`, once.
pub(crate) fn each_model(
    numbers: &[Number],
    budget: &mut Budget,
    mut found: impl FnMut(&[Brick]),
) -> Result<(), Stop> {
    if imbalance(numbers).is_some() {
        return Ok(());
    }
    solvers::each_model(&Puzzle::new(numbers), budget, &mut |bricks| {
        found(bricks);
        ControlFlow::Continue(())
    })
}

/// A puzzle's numbers, sorted, so that their order tells nothing about the model.
struct Numbers(Vec<Number>);

impl Posed for Numbers {
    fn puzzle(&self) -> Vec<u8> {
        format!("{}\n", number::spell(&self.0)).into_bytes()
    }

    fn check(&self, answer: &str) -> Result<Verified, String> {
        let model: Model = read::read_model(answer).map_err(|error| error.to_string())?;
        if model.numbers() == self.0 {
            Ok(Verified::default())
        } else {
            Err(format!("this model has other numbers: {}", number::spell(&model.numbers())))
        }
    }

    fn illustrate(&self, answer: Option<&str>) -> Option<Illustration> {
        Some(drawing::isometric(&read::read_model(answer?).ok()?, false))
    }

    fn facts(&self) -> Metrics {
        let bricks = self.0.len() as f64;
        Metrics::from([
            ("bricks".into(), bricks),
            ("cycles".into(), puzzle::cycles(&self.0) as f64),
            ("joins_a_brick".into(), puzzle::joins(&self.0) as f64 / bricks),
        ])
    }
}
