//! Brickoku: rebuild a model of 2×2 bricks from one number a brick.

mod backtracking;
pub(crate) mod census;
pub(crate) mod drawing;
pub(crate) mod generate;
mod heuristics;
pub(crate) mod model;
pub(crate) mod number;
mod partial;
pub(crate) mod plans;
mod problem;
pub(crate) mod puzzle;
pub(crate) mod rating;
pub(crate) mod read;
pub(crate) mod single;
pub(crate) mod solvers;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use model::{Brick, Model};
use number::Number;
use puzzle::{Puzzle, imbalance};

use super::{
    Attempt, Better, ChartSpec, Domain, DomainInfo, HeuristicInfo, Illustration, Instance, Metric,
    Metrics, NO_HEURISTIC, Posed, Task, Verified,
};
use crate::{
    input::{InputError, decode},
    search::{
        Algorithm, AlgorithmInfo, AlgorithmSink, Budget, Params, Status, Stop, each_algorithm,
    },
};

const INFO: DomainInfo = DomainInfo::new("brickoku", "partial models expanded")
    .with_metrics(&[
        Metric::new("bricks", "bricks in the model", Better::Neither),
        Metric::new("one_model", "share of puzzles with one model", Better::Neither),
    ])
    .with_measurement_table("uniqueness")
    .with_charts(&[
        ChartSpec::against("effort-by-bricks", "Effort against bricks", "expanded", "bricks"),
        ChartSpec::against("solved-by-bricks", "Share solved against bricks", "solved", "bricks"),
        ChartSpec::against(
            "unique-by-bricks",
            "Puzzles with one model against bricks",
            "one_model",
            "bricks",
        ),
    ]);

/// The Brickoku domain, with its algorithms and heuristics.
pub struct Brickoku {
    searches: Vec<(AlgorithmInfo, problem::Solve)>,
}

impl Brickoku {
    /// With everything that is built in.
    pub fn new() -> Self {
        let mut domain = Self { searches: Vec::new() };
        each_algorithm(&mut domain);
        domain
    }

    /// Adds an algorithm, or replaces the generic one of the same name.
    #[must_use]
    pub fn with_algorithm<A: Algorithm>(mut self) -> Self {
        self.add::<A>();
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
        self.searches.retain(|(known, _)| known.name != A::INFO.name);
        self.searches.push((A::INFO, problem::solve::<A>));
    }
}

impl Domain for Brickoku {
    fn info(&self) -> DomainInfo {
        INFO
    }

    fn algorithms(&self) -> Vec<AlgorithmInfo> {
        [backtracking::INFO]
            .into_iter()
            .chain(solvers::BUILTIN.iter().map(|(info, _)| *info))
            .chain(self.searches.iter().map(|(info, _)| *info))
            .chain([rating::UNIQUENESS])
            .collect()
    }

    fn heuristics(&self) -> Vec<HeuristicInfo> {
        heuristics::BUILTIN.iter().map(|heuristic| heuristic.info).collect()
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
        let (puzzle, solver) = (Puzzle::new(&numbers), &task.solver);
        if solver.algorithm == backtracking::INFO.name {
            let mut attempt = Attempt::ended(Status::Unsolvable);
            let ended = backtracking::each_model(&puzzle, budget, &mut |bricks| {
                attempt = Attempt::solved(spell_model(bricks), false);
                ControlFlow::Break(())
            });
            return Ok(ended.map_or_else(|stop| Attempt::ended(stop.into()), |()| attempt));
        }
        if solver.algorithm == rating::UNIQUENESS.name {
            let attempt = rating::uniqueness(&puzzle, budget);
            return Ok(attempt.unwrap_or_else(|stop| Attempt::ended(stop.into())));
        }
        if let Some((_, method)) =
            solvers::BUILTIN.iter().find(|(info, _)| info.name == solver.algorithm)
        {
            return Ok(match solvers::solve(&puzzle, *method, &solver.params, task.seed, budget) {
                Ok(Some(bricks)) => Attempt::solved(spell_model(&bricks), false),
                Ok(None) => Attempt::ended(Status::Unsolvable),
                Err(stop) => Attempt::ended(stop.into()),
            });
        }
        let named = |known: &&heuristics::BrickokuHeuristic| {
            [known.info.name, NO_HEURISTIC].contains(&solver.heuristic.as_str())
        };
        let search = self.searches.iter().find(|(info, _)| info.name == solver.algorithm);
        let ((_, solve), heuristic) =
            search.zip(heuristics::BUILTIN.iter().find(named)).ok_or_else(|| solver.unknown())?;
        solve(&puzzle, heuristic, task, budget)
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

/// An answer, as it was built. The check moves it to the origin, or says what is wrong with it.
pub(crate) fn spell_model(bricks: &[Brick]) -> String {
    bricks.iter().map(Brick::to_string).collect::<Vec<_>>().join(" ")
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
        Metrics::from([("bricks".into(), self.0.len() as f64)])
    }
}
