use anyhow::{Error, Result};
use clap::Args;
use serde_json::json;

use super::model_text::{coordinates, read_input};
use crate::{
    command::{Exit, SolveResult, SolverFlags, print},
    domain::{Attempt, Domain, Posed, Solver, Task},
    puzzles::brickoku::{
        enumerate::each_model,
        model::{Brick, Model, spell_model},
        number::{Number, spell},
        puzzle::imbalance,
        read::{read_model, read_single_puzzle},
        solvers::BEST,
    },
    search::{Budget, Params, Status},
};

#[derive(Args)]
#[command(
    after_help = "Example:\n  puzzlebench brickoku solve 122 2769 2769 2809 3369 3369 3449 4009 4049 6016"
)]
pub(crate) struct Arguments {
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

const MOST_LISTED: u64 = 100_000;

pub(super) fn run(domain: &dyn Domain, arguments: &Arguments) -> Result<Exit> {
    let Arguments { count, list, seed, ref flags, .. } = *arguments;
    let numbers = read_input(&arguments.numbers, read_single_puzzle)?;
    let puzzle = spell(&numbers);
    let (result, counted) = if count || list {
        let posed = domain.pose(puzzle.as_bytes(), &Params::default(), 0)?;
        let (result, counted) = count_models(&*posed, &numbers, list, flags)?;
        (result, Some(counted))
    } else {
        let algorithm = if flags.heuristic.is_some() { "greedy" } else { BEST };
        let solver = flags.solver(domain, Solver::new(algorithm, Some("open-joins")))?;
        (flags.solve(domain, &Task { seed, ..Task::new(puzzle.as_bytes(), solver) })?, None)
    };
    let models = Vec::from_iter(result.attempt.solution().map(read_model).transpose()?);
    let mut fields = json!({ "bricks": models.first().map(coordinates) });
    let mut lines: Vec<String> = models.iter().filter(|_| !list).map(Model::to_string).collect();
    let Some(Counted { total, listed }) = counted else {
        return result.print(flags.json, fields, &lines);
    };
    let exact = result.attempt.status.is_settled();
    (fields["models"], fields["lower_bound"]) = (total.into(), (!exact).into());
    lines.push(format!("models: {}{total}", if exact { "" } else { "at least " }));
    if !list {
        return result.print(flags.json, fields, &lines);
    } else if total > MOST_LISTED {
        eprintln!("note: only the first {MOST_LISTED} models are listed");
    }
    print(around(listed, &result.describe(flags.json, fields, &lines), flags.json))?;
    Ok(result.exit())
}

/// Puts the rest of the output around the list, which may be too large to copy.
fn around(mut listed: String, rest: &str, as_json: bool) -> String {
    if as_json {
        listed.insert_str(0, r#"{"list":["#);
        listed + "]," + &rest[1..]
    } else {
        let (status, figures) = rest.split_at(rest.find('\n').unwrap_or(0));
        listed.insert_str(0, status);
        listed + figures
    }
}

#[derive(Default)]
struct Counted {
    total: u64,
    /// Ready to print. Models are checked and spelled as they are found, so that the limits cover it.
    listed: String,
}

impl Counted {
    fn list(&mut self, bricks: &[Brick], numbers: &[Number], as_json: bool) -> Result<(), String> {
        let model = Model::new(bricks)?;
        if model.numbers() != numbers {
            return Err(format!("the model {model} has other numbers"));
        }
        self.listed += &match (as_json, self.listed.is_empty()) {
            (true, true) => json!(coordinates(&model)).to_string(),
            (true, false) => format!(",{}", json!(coordinates(&model))),
            (false, _) => format!("\n{model}"),
        };
        Ok(())
    }
}

fn count_models(
    posed: &dyn Posed,
    numbers: &[Number],
    list: bool,
    flags: &SolverFlags,
) -> Result<(SolveResult, Counted)> {
    let (mut budget, mut counted) =
        (Budget::new(flags.limits.for_one_solver()), Counted::default());
    let (mut first, mut checked) = (None, Ok(()));
    let ended = each_model(numbers, &mut budget, |bricks| {
        counted.total += 1;
        first.get_or_insert_with(|| spell_model(bricks));
        if list && counted.total <= MOST_LISTED && checked.is_ok() {
            checked = counted.list(bricks, numbers, flags.json);
        }
    });
    checked.map_err(Error::msg)?;
    let mut attempt = match first {
        Some(answer) => Attempt::solved(answer, false),
        None => Attempt { detail: imbalance(numbers), ..Attempt::ended(Status::Unsolvable) },
    };
    attempt.status = ended.map_or_else(Status::from, |()| attempt.status);
    Ok((SolveResult::checked(posed, attempt, &Solver::new("lookahead", None), &budget), counted))
}
