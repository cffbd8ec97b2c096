//! Brickoku: rebuild a model of 2×2 bricks from one number per brick.

mod backtracking;
mod census;
mod commands;
mod drawing;
mod enumerate;
#[cfg(feature = "games")]
mod game;
mod generate;
mod heuristics;
mod job;
mod model;
mod number;
mod partial;
mod plans;
mod problem;
mod puzzle;
mod rating;
mod read;
mod script;
mod sheet;
mod solvers;
#[cfg(test)]
mod tests;
mod view;

pub use heuristics::Heuristic;
use job::{BuildHeuristic, Chosen, Job, Solve, add_specialist};
use model::Model;
pub use number::Face;
use number::Number;
use puzzle::imbalance;
pub use puzzle::{Kind, Puzzle};
pub use view::{PlacedBrick, View};

use clap::{ArgMatches, CommandFactory, FromArgMatches};

use crate::{
    catalog::Components,
    domain::{
        Ask, Attempt, Better, ChartSpec, Domain, DomainInfo, Exit, HeuristicInfo, Illustration,
        Instance, Metric, Metrics, NO_HEURISTIC, Posed, Question, Task, Verified,
    },
    input::{InputError, decode},
    search::{Algorithm, AlgorithmInfo, AlgorithmSink, Budget, Params, Status, each_algorithm},
};

const JOINS: &str = "joins_a_brick";

/// A line chart against a metric that has too many values to give each one a point.
const fn binned(
    file: &'static str,
    title: &'static str,
    y: &'static str,
    x: &'static str,
) -> ChartSpec {
    ChartSpec { band: true, ..ChartSpec::against(file, title, y, x) }
}

const INFO: DomainInfo = DomainInfo::new("brickoku", "partial models expanded")
    .with_scripts(script::INTERFACE)
    .with_metrics(&[
        Metric::new("bricks", "bricks in the model", Better::Neither),
        Metric::new("cycles", "cycles in the model", Better::Neither),
        Metric::new(JOINS, "joins per brick", Better::Neither),
        Metric::new("one_model", "share of puzzles with one model", Better::Neither),
    ])
    .with_measurement_table("uniqueness")
    .with_features(&["distinct_numbers"])
    .with_default_solver(|| crate::domain::Solver::new(solvers::BEST, None))
    .with_questions(&[
        Question {
            id: "default",
            text: "How far does the default Brickoku solver get?",
            ask: Ask::DefaultSolver { size: Some("bricks"), least_score: 0.0 },
            evidence: &["solved-by-bricks"],
        },
        Question {
            id: "best",
            text: "Which Brickoku solver is best?",
            ask: Ask::Best,
            evidence: &["performance"],
        },
    ])
    .with_charts(&[
        ChartSpec::against("effort-by-bricks", "Effort against bricks", "expanded", "bricks")
            .on_request(),
        ChartSpec::against("solved-by-bricks", "Share solved against bricks", "solved", "bricks"),
        binned("effort-by-cycles", "Effort against cycles", "expanded", "cycles"),
        binned("effort-by-joins", "Effort against density", "expanded", JOINS),
        binned("solved-by-joins", "Share solved against density", "solved", JOINS),
        ChartSpec::against(
            "unique-by-bricks",
            "Puzzles with one model against bricks",
            "one_model",
            "bricks",
        ),
    ]);

/// The Brickoku domain, with its algorithms and heuristics.
pub struct Brickoku {
    algorithms: Components<AlgorithmInfo, Solve>,
    heuristics: Components<HeuristicInfo, BuildHeuristic>,
}

impl Brickoku {
    /// With everything that is built in.
    pub fn new() -> Self {
        let mut domain =
            Self { algorithms: Components::default(), heuristics: Components::default() };

        add_specialist::<backtracking::Backtracking>(&mut domain.algorithms);
        add_specialist::<solvers::Lookahead>(&mut domain.algorithms);
        add_specialist::<solvers::Restarts>(&mut domain.algorithms);
        add_specialist::<solvers::WideningBeam>(&mut domain.algorithms);
        add_specialist::<solvers::RuinAndRebuild>(&mut domain.algorithms);
        add_specialist::<solvers::Repair>(&mut domain.algorithms);
        add_specialist::<solvers::Annealing>(&mut domain.algorithms);
        add_specialist::<solvers::Portfolio>(&mut domain.algorithms);
        each_algorithm(&mut domain);
        add_specialist::<rating::Uniqueness>(&mut domain.algorithms);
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
        self.heuristics.add(H::INFO.with_settings::<H>(), job::build_heuristic::<H>);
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
        self.algorithms.add(A::INFO, problem::solve::<A>);
    }
}

impl Domain for Brickoku {
    fn info(&self) -> DomainInfo {
        INFO
    }

    fn algorithms(&self) -> Vec<AlgorithmInfo> {
        self.algorithms.infos()
    }

    fn heuristics(&self) -> Vec<HeuristicInfo> {
        self.heuristics.infos()
    }

    fn instances(&self, file: Vec<u8>) -> Result<Vec<Instance>, InputError> {
        read::split_corpus(&file)
    }

    fn check_original(&self, source: &[u8]) -> Result<(), String> {
        let checked = decode(source).and_then(|text| read::require_bare_numbers(&text));
        checked.map_err(|error| error.cause().into())
    }

    fn features(&self, source: &[u8]) -> Result<Vec<String>, InputError> {
        Ok(vec![Puzzle::new(&read::read_puzzle(&decode(source)?)?).kinds().len().to_string()])
    }

    fn pose(&self, source: &[u8], _: &Params, _: u64) -> Result<Box<dyn Posed>, InputError> {
        Ok(Box::new(Numbers(read::read_puzzle(&decode(source)?)?)))
    }

    fn solve(&self, task: &Task<'_>, budget: &mut Budget) -> Result<Attempt, InputError> {
        let numbers = read::read_puzzle(&decode(task.puzzle)?)?;
        if let Some(reason) = imbalance(&numbers) {
            return Ok(Attempt { detail: Some(reason), ..Attempt::ended(Status::Unsolvable) });
        }
        let solve = self.algorithms.get(&task.solver.algorithm)?;
        let heuristic = match (&task.solver.script, task.solver.heuristic.as_str()) {
            (Some(script), _) => Chosen::Script(script),
            (None, NO_HEURISTIC) => {
                Chosen::Compiled(job::build_heuristic::<heuristics::BricksLeft>)
            }
            (None, name) => Chosen::Compiled(self.heuristics.get(name)?),
        };
        solve(&Job { puzzle: &Puzzle::new(&numbers), task, heuristic }, budget)
    }

    fn command(&self) -> Option<clap::Command> {
        Some(commands::Command::command())
    }

    fn run_command(&self, arguments: &ArgMatches) -> anyhow::Result<Exit> {
        commands::run(self, commands::Command::from_arg_matches(arguments)?)
    }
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
        match answer {
            Some(answer) => drawing::answer(&read::read_bricks(answer)?, &self.0),
            None => Some(drawing::cards(&self.0)),
        }
    }

    fn facts(&self) -> Metrics {
        let bricks = self.0.len() as f64;
        Metrics::from([
            ("bricks".into(), bricks),
            ("cycles".into(), puzzle::cycles(&self.0) as f64),
            (JOINS.into(), puzzle::joins(&self.0) as f64 / bricks),
        ])
    }
}
