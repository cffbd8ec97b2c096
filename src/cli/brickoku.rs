use std::path::Path;

use anyhow::{Error, Result};
use clap::Subcommand;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{
    Exit,
    options::{seed_or_fresh, up_to},
    print,
    solving::{SolverFlags, Solving},
};
use crate::{
    input::{Bytes, InputError, read_text},
    puzzles::{
        Attempt, Registry, Solver, Task,
        brickoku::{
            each_model,
            generate::generate,
            model::{Brick, MOST_BRICKS, Model},
            number::{Number, spell},
            read::{read_model, read_puzzle},
        },
        seeded,
    },
    search::{Budget, Params, Status},
};

#[derive(Subcommand)]
pub(super) enum Command {
    /// Rebuild a model from its numbers
    #[command(
        after_help = "Example:\n  puzzlebench brickoku solve 122 2769 2769 2809 3369 3369 3449 4009 4049 6016"
    )]
    Solve {
        /// Numbers or bit strings, or a file of them, or - for standard input
        #[arg(required = true, value_name = "NUMBER")]
        numbers: Vec<String>,
        /// Count all models
        #[arg(long, conflicts_with_all = ["algorithm", "heuristic", "param"])]
        count: bool,
        #[command(flatten)]
        flags: SolverFlags,
    },
    /// Make random models, and print them with their numbers
    #[command(after_help = "Example:\n  puzzlebench brickoku generate --seed 7 --bricks 20")]
    Generate {
        /// [default: from the clock]
        #[arg(long)]
        seed: Option<u64>,
        /// The bricks in each model
        #[arg(long, value_name = "N", default_value_t = 10, value_parser = up_to(MOST_BRICKS))]
        bricks: usize,
        /// How many models
        #[arg(long, value_name = "K", default_value_t = 1, value_parser = up_to(100_000))]
        count: usize,
        /// Print only the numbers, one puzzle a line, as a corpus has them
        #[arg(long, conflicts_with = "json")]
        numbers_only: bool,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Print the numbers and bit strings of a model
    #[command(after_help = "Example:\n  puzzlebench brickoku encode 0,0,0 1,0,1")]
    Encode {
        /// Each brick's x,y,z, or a file of them, or - for standard input
        #[arg(required = true, value_name = "POSITION")]
        positions: Vec<String>,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
}

/// Reads the arguments themselves, or the file that a single one names.
fn read_input<T>(
    words: &[String],
    read: fn(&str) -> Result<T, InputError>,
) -> Result<T, InputError> {
    let is_path = |word: &str| {
        word.contains(char::is_alphabetic) && !word.starts_with("0b") && !word.contains(' ')
    };
    match words {
        [word]
            if word == "-"
                || is_path(word)
                || (word.parse::<u64>().is_err() && Path::new(word).exists()) =>
        {
            let path = Path::new(if word == "-" { "/dev/stdin" } else { word });
            read(&read_text(path, Bytes::mib(16))?).map_err(|error| error.in_file(word))
        }
        _ => read(&words.join(" ")).map_err(|error| error.in_file("arguments")),
    }
}

pub(super) fn run(registry: &Registry, command: Command) -> Result<Exit> {
    match command {
        Command::Solve { numbers, count, flags } => {
            return solve(registry, &read_input(&numbers, read_puzzle)?, count, &flags);
        }
        Command::Generate { seed, bricks, count, numbers_only, json } => {
            let seed = seed_or_fresh(seed);
            let models: Vec<Model> = (0..count as u64)
                .into_par_iter()
                .map(|n| generate(bricks, &mut seeded(seed, n)))
                .collect();
            print(if json {
                json!({ "seed": seed, "models": models.iter().map(as_json).collect::<Value>() })
                    .to_string()
            } else if numbers_only {
                format!(
                    "# seed {seed}\n{}",
                    models.iter().map(|model| spell(&model.numbers()) + "\n").collect::<String>()
                )
            } else {
                format!(
                    "seed: {seed}\n\n{}",
                    models.iter().map(as_text).collect::<Vec<_>>().join("\n\n")
                )
            })?;
        }
        Command::Encode { positions, json } => {
            let model = read_input(&positions, read_model)?;
            print(if json { as_json(&model).to_string() } else { as_text(&model) })?;
        }
    }
    Ok(Exit::Done)
}

fn coordinates(model: &Model) -> Vec<[i32; 3]> {
    model.bricks().map(Brick::coordinates).collect()
}

/// `numbers` and `bit_strings` are in the order of `bricks`.
fn as_json(model: &Model) -> Value {
    let numbers = model.bricks().map(|brick| model.number_of(brick));
    let (values, bits): (Vec<u16>, Vec<String>) =
        numbers.map(|number| (number.value(), number.bit_string())).unzip();
    json!({ "bricks": coordinates(model), "numbers": values, "bit_strings": bits })
}

fn as_text(model: &Model) -> String {
    let line = |brick: Brick| {
        format!(
            "{brick:<13} {:>5}  {}\n",
            model.number_of(brick),
            model.number_of(brick).bit_string()
        )
    };
    format!(
        "position     number  bit string\n{}numbers: {}",
        model.bricks().map(line).collect::<String>(),
        spell(&model.numbers())
    )
}

fn solve(
    registry: &Registry,
    numbers: &[Number],
    count: bool,
    flags: &SolverFlags,
) -> Result<Exit> {
    let (domain, puzzle) = (registry.domain("brickoku").map_err(Error::msg)?, spell(numbers));
    let informed = flags.heuristic.is_some();
    let solver = flags.solver(
        domain,
        Solver::new(if informed { "greedy" } else { "backtracking" }, Some("open-joins")),
    )?;
    let (mut solving, counted) = if count {
        let (solving, models) = count_models(numbers, &solver, flags);
        (solving, Some(models))
    } else {
        (flags.solve(domain, &Task::new(puzzle.as_bytes(), solver))?, None)
    };
    let posed = domain.pose(puzzle.as_bytes(), &Params::default(), 0)?;
    let model = solving.checked(|answer| {
        posed.check(answer).and_then(|_| read_model(answer).map_err(|e| e.to_string()))
    });
    let (mut fields, mut lines) =
        (json!({ "bricks": model.as_ref().map(coordinates) }), Vec::new());
    lines.extend(model.as_ref().map(Model::to_string));
    if let Some(models) = counted {
        let exact = solving.attempt.status.is_settled();
        (fields["models"], fields["lower_bound"]) = (models.into(), (!exact).into());
        lines.push(format!("models: {}{models}", if exact { "" } else { "at least " }));
    }
    solving.print(flags.json, fields, &lines)
}

fn count_models(numbers: &[Number], solver: &Solver, flags: &SolverFlags) -> (Solving, u64) {
    let (mut budget, mut models, mut attempt) =
        (Budget::new(flags.limits.for_one_solver()), 0, Attempt::ended(Status::Unsolvable));
    let ended = each_model(numbers, &mut budget, |bricks| {
        models += 1;
        if models == 1 {
            attempt = Attempt::solved(bricks.iter().map(Brick::to_string).collect(), false);
        }
    });
    attempt.status = ended.map_or_else(Status::from, |()| attempt.status);
    (Solving::new(attempt, solver, &budget), models)
}
