mod analyse;
mod generate;
mod input;
mod known;
#[cfg(feature = "games")]
mod play;
mod solve;

use std::path::PathBuf;

use anyhow::{Error, Result};
use clap::Parser;
use input::{RuleFlags, read_level};
use serde_json::json;

use super::{format, rules::read_moves, script::position_json, solvers::Sokobond};
use crate::command::{Exit, print};

/// Solve, check, analyse, show, generate and play Sokobond levels
#[derive(Parser)]
#[command(defer = true, after_help = "Example:\n  puzzlebench sokobond solve level.txt")]
pub(crate) enum Command {
    /// Find the fewest moves that win a level
    Solve(solve::Arguments),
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
        Command::Solve(arguments) => solve::run(domain, &arguments),
        Command::Check { file, moves, json, rules } => {
            let (level, moves) =
                (rules.apply(read_level(&file)?), read_moves(&moves).map_err(Error::msg)?);
            let (fault, contested) = (level.check(&moves).err(), level.contested_moves(&moves));
            let note = solve::about_contests(&level, &contested)
                .map(|note| format!("\n{note}"))
                .unwrap_or_default();
            print(match &fault {
                _ if json => {
                    json!({ "valid": fault.is_none(), "cost": moves.len(), "detail": fault, "contested_moves": contested })
                        .to_string()
                }
                Some(cause) => format!("invalid: {cause}{note}"),
                None => format!("valid: won in {} moves{note}", moves.len()),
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
