mod analyse;
mod generate;
mod input;
mod known;
#[cfg(feature = "games")]
mod play;

use std::path::PathBuf;

use anyhow::{Error, Result};
use clap::Parser;
use input::{RuleFlags, read_level};
use serde_json::json;

use super::{
    format,
    level::Level,
    rules::read_moves,
    script::position_json,
    solve::{finding_any, proving_shortest},
    solvers::Sokobond,
};
use crate::{
    command::{Exit, SolverFlags, print, up_to},
    domain::{Domain, Posed, Task},
};

/// Solve, check, analyse, show, generate and play Sokobond levels
#[derive(Parser)]
#[command(defer = true, after_help = "Example:\n  puzzlebench sokobond solve level.txt")]
pub(crate) enum Command {
    /// Find the fewest moves that win a level
    #[command(
        after_help = "Example:\n  puzzlebench sokobond solve level.txt --algorithm astar --heuristic manhattan"
    )]
    Solve {
        /// A level in any of the four formats, or - for standard input
        file: PathBuf,
        /// Settle for any answer, which is much quicker on hard levels
        #[arg(long)]
        any: bool,
        /// Threads for batch-astar, the default algorithm
        #[arg(long, value_name = "N", default_value_t = 1, value_parser = up_to(256))]
        threads: usize,
        #[command(flatten)]
        flags: SolverFlags,
        #[command(flatten)]
        rules: RuleFlags,
    },
    /// Say whether some moves win a level
    #[command(after_help = "Example:\n  puzzlebench sokobond check level.txt UURD")]
    Check {
        file: PathBuf,
        /// The letters U, L, R and D
        moves: String,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        rules: RuleFlags,
    },
    /// Print a level in the spaced format
    #[command(after_help = "Example:\n  puzzlebench sokobond show level.txt UU")]
    Show {
        file: PathBuf,
        /// Show it after these moves, with each bond as its order
        moves: Option<String>,
        /// Print the state as one JSON object, with what a Python heuristic sees
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        rules: RuleFlags,
    },
    /// Compare heuristics with the true distance to a win, in every state of a level
    Analyse(analyse::Arguments),
    /// Make new levels that can be won
    Generate(generate::Arguments),
    /// Play levels in the terminal, with hints from any solver
    #[cfg(feature = "games")]
    Play(play::Arguments),
    /// Not in this build: it needs the feature `games`
    #[cfg(not(feature = "games"))]
    Play(crate::command::IgnoredArguments),
}

pub(crate) fn run(domain: &Sokobond, command: Command) -> Result<Exit> {
    match command {
        Command::Solve { file, any, threads, flags, rules } => {
            solve(domain, &rules.apply(read_level(&file)?), any, threads, &flags)
        }
        Command::Check { file, moves, json, rules } => {
            let (level, moves) =
                (rules.apply(read_level(&file)?), read_moves(&moves).map_err(Error::msg)?);
            let fault = level.check(&moves).err();
            print(match &fault {
                _ if json => {
                    json!({ "valid": fault.is_none(), "cost": moves.len(), "detail": fault })
                        .to_string()
                }
                Some(cause) => format!("invalid: {cause}"),
                None => format!("valid: won in {} moves", moves.len()),
            })?;
            Ok(Exit::done_if(fault.is_none()))
        }
        Command::Show { file, moves, json, rules } => {
            let level = rules.apply(read_level(&file)?);
            let replayed = moves
                .map(|moves| level.replay(&read_moves(&moves)?))
                .transpose()
                .map_err(Error::msg)?;
            print(match replayed {
                replayed if json => {
                    position_json(&level, &replayed.unwrap_or(level.start())).to_string()
                }
                replayed => format::write(&level, replayed.as_ref().unwrap_or(&level.drawn)),
            })?;
            Ok(Exit::Done)
        }
        Command::Analyse(arguments) => analyse::run(domain, &arguments),
        #[cfg(feature = "games")]
        Command::Play(arguments) => play::run(domain, &arguments),
        #[cfg(not(feature = "games"))]
        Command::Play(_) => Err(crate::command::missing_feature("games")),
        Command::Generate(arguments) => generate::run(arguments),
    }
}

fn solve(
    domain: &dyn Domain,
    level: &Level,
    any: bool,
    threads: usize,
    flags: &SolverFlags,
) -> Result<Exit> {
    let puzzle = level.puzzle();
    let solver = flags.solver(domain, if any { finding_any() } else { proving_shortest() })?;
    let result = flags
        .solve(domain, &Task { threads, variant: level.variant(), ..Task::new(&puzzle, solver) })?;
    let moves = result.attempt.solution().map(str::to_owned);
    let optimal = result.attempt.optimal;
    let proof = match optimal {
        true if result.attempt.unconfirmed => {
            "shortest only if the heuristic is admissible, as it claims"
        }
        true => "proved shortest",
        false => "not proved shortest",
    };
    let lines =
        moves.iter().flat_map(|moves| [moves.clone(), format!("{} moves, {proof}", moves.len())]);
    let fields =
        json!({ "solution": moves, "cost": moves.as_ref().map(String::len), "optimal": optimal });
    result.print(flags.json, fields, &lines.collect::<Vec<_>>())
}
