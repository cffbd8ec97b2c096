mod analyse;
mod generate;
mod known;
#[cfg(feature = "games")]
mod play;
mod rules;

use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use clap::Subcommand;
use rules::RuleFlags;
use serde_json::json;

use super::{finding_any, format, level::Level, proving_shortest, rules::read_moves};
#[cfg(not(feature = "games"))]
use crate::command::left_out::play;
use crate::{
    command::{Exit, options::up_to, print, solving::SolverFlags},
    domain::{Posed, Registry, Task},
    input::{InputError, read_bytes},
};

#[derive(Subcommand)]
#[command(defer = true)]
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
        #[command(flatten)]
        rules: RuleFlags,
    },
    /// Set heuristics against the true distance to a win, in every state of a level
    Analyse(analyse::Arguments),
    /// Make new levels that can be won
    Generate(generate::Arguments),
    #[command(about = play::ABOUT)]
    Play(play::Arguments),
}

fn read_level(file: &Path) -> Result<Level, InputError> {
    let path = if file == "-" { crate::sys::files::standard_input() } else { file };
    format::read(&read_bytes(path, format::LARGEST_FILE)?)
        .map_err(|error| error.in_file(file.display()))
}

pub(crate) fn run(registry: &Registry, command: Command) -> Result<Exit> {
    match command {
        Command::Solve { file, any, threads, flags, rules } => {
            solve(registry, &rules.apply(read_level(&file)?), any, threads, &flags)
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
        Command::Show { file, moves, rules } => {
            let level = rules.apply(read_level(&file)?);
            let replayed = moves
                .map(|moves| level.replay(&read_moves(&moves)?))
                .transpose()
                .map_err(Error::msg)?;
            print(format::write(&level, replayed.as_ref().unwrap_or(&level.drawn)))
                .map(|()| Exit::Done)
        }
        Command::Analyse(arguments) => analyse::run(registry, &arguments),
        Command::Play(arguments) => play::run(registry, &arguments),
        Command::Generate(arguments) => generate::run(arguments),
    }
}

fn solve(
    registry: &Registry,
    level: &Level,
    any: bool,
    threads: usize,
    flags: &SolverFlags,
) -> Result<Exit> {
    let (domain, puzzle) = (registry.domain("sokobond").map_err(Error::msg)?, level.puzzle());
    let solver = flags.solver(domain, if any { finding_any() } else { proving_shortest() })?;
    let solving = flags
        .solve(domain, &Task { threads, variant: level.variant(), ..Task::new(&puzzle, solver) })?;
    let moves = solving.attempt.solution().map(str::to_owned);
    let optimal = solving.attempt.optimal;
    let proof = if optimal { "proved shortest" } else { "not proved shortest" };
    let lines =
        moves.iter().flat_map(|moves| [moves.clone(), format!("{} moves, {proof}", moves.len())]);
    let fields =
        json!({ "solution": moves, "cost": moves.as_ref().map(String::len), "optimal": optimal });
    solving.print(flags.json, fields, &lines.collect::<Vec<_>>())
}
