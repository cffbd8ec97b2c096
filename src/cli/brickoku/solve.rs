use anyhow::{Error, Result};
use clap::Args;
use serde_json::json;

use super::{coordinates, read_input};
use crate::{
    cli::{
        Exit,
        solving::{SolverFlags, Solving},
    },
    puzzles::{
        Attempt, Registry, Solver, Task,
        brickoku::{
            each_model,
            model::Model,
            number::{Number, spell},
            puzzle::imbalance,
            read::read_model,
            single::read_single_puzzle,
            solvers::BEST,
            spell_model,
        },
    },
    search::{Budget, Params, Status},
};

/// Rebuild a model from its numbers
#[derive(Args)]
#[command(
    after_help = "Example:\n  puzzlebench brickoku solve 122 2769 2769 2809 3369 3369 3449 4009 4049 6016"
)]
pub(in crate::cli) struct Arguments {
    /// Numbers or bit strings, or a file of them, or - for standard input
    #[arg(required = true, value_name = "NUMBER", allow_negative_numbers = true)]
    numbers: Vec<String>,
    /// Count all models; if a limit stops it, the count is a lower bound
    #[arg(long, conflicts_with_all = ["algorithm", "heuristic", "param"])]
    count: bool,
    /// Count all models and list them, up to 100,000
    #[arg(long, conflicts_with_all = ["algorithm", "heuristic", "param"])]
    list: bool,
    /// The seed of the randomised solvers
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    flags: SolverFlags,
}

const MOST_LISTED: usize = 100_000;

pub(super) fn run(registry: &Registry, arguments: &Arguments) -> Result<Exit> {
    let Arguments { count, list, seed, ref flags, .. } = *arguments;
    let numbers = read_input(&arguments.numbers, read_single_puzzle)?;
    let (domain, puzzle) = (registry.domain("brickoku").map_err(Error::msg)?, spell(&numbers));
    let (mut solving, counted) = if count || list {
        let (solving, counted) = count_models(&numbers, if list { MOST_LISTED } else { 1 }, flags);
        (solving, Some(counted))
    } else {
        let algorithm = if flags.heuristic.is_some() { "greedy" } else { BEST };
        let solver = flags.solver(domain, Solver::new(algorithm, Some("open-joins")))?;
        (flags.solve(domain, &Task { seed, ..Task::new(puzzle.as_bytes(), solver) })?, None)
    };
    let posed = domain.pose(puzzle.as_bytes(), &Params::default(), 0)?;
    let check = |answer: &str| {
        posed.check(answer).and_then(|_| read_model(answer).map_err(|error| error.to_string()))
    };
    let mut models = Vec::from_iter(solving.checked(check));
    let mut fields = json!({ "bricks": models.first().map(coordinates) });
    let Some(Counted { total, first }) = counted else {
        return solving.print(
            flags.json,
            fields,
            &Vec::from_iter(models.iter().map(Model::to_string)),
        );
    };
    if list {
        models =
            first.iter().map(|answer| check(answer).map_err(Error::msg)).collect::<Result<_>>()?;
        fields["list"] = json!(models.iter().map(coordinates).collect::<Vec<_>>());
    }
    let exact = solving.attempt.status.is_settled();
    (fields["models"], fields["lower_bound"]) = (total.into(), (!exact).into());
    let mut lines: Vec<String> = models.iter().map(Model::to_string).collect();
    lines.push(format!("models: {}{total}", if exact { "" } else { "at least " }));
    solving.print(flags.json, fields, &lines)
}

#[derive(Default)]
struct Counted {
    total: u64,
    first: Vec<String>,
}

fn count_models(numbers: &[Number], kept: usize, flags: &SolverFlags) -> (Solving, Counted) {
    let (mut budget, mut counted) =
        (Budget::new(flags.limits.for_one_solver()), Counted::default());
    let ended = each_model(numbers, &mut budget, |bricks| {
        counted.total += 1;
        if counted.first.len() < kept {
            counted.first.push(spell_model(bricks));
        }
    });
    let mut attempt = match counted.first.first() {
        Some(answer) => Attempt::solved(answer.clone(), false),
        None => Attempt { detail: imbalance(numbers), ..Attempt::ended(Status::Unsolvable) },
    };
    attempt.status = ended.map_or_else(Status::from, |()| attempt.status);
    (Solving::new(attempt, &Solver::new("lookahead", None), &budget), counted)
}
