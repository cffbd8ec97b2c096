mod census;
mod generate;
mod model_text;
#[cfg(feature = "games")]
mod play;
mod show;
mod solve;

use anyhow::Result;
use clap::Parser;
use model_text::{as_json, as_text, read_input};

use super::read::read_model;
use crate::{
    command::{Exit, print},
    domain::Domain,
};

/// Solve, count, generate, draw and play Brickoku puzzles
#[derive(Parser)]
#[command(defer = true, after_help = "Example:\n  puzzlebench brickoku generate")]
pub(crate) enum Command {
    /// Rebuild a model from its numbers
    Solve(solve::Arguments),
    /// Make random models, and print them with their numbers
    Generate(generate::Arguments),
    /// Draw a model: plans of its layers, an isometric picture, or a file for brick CAD programs
    Show(show::Arguments),
    /// Enumerate all models of N bricks, and count them and their puzzles
    Census(census::Arguments),
    /// Build a model from its numbers, in the terminal
    #[cfg(feature = "games")]
    Play(play::Arguments),
    /// Not in this build: it needs the feature `games`
    #[cfg(not(feature = "games"))]
    Play(crate::command::IgnoredArguments),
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

pub(crate) fn run(domain: &dyn Domain, command: Command) -> Result<Exit> {
    match command {
        Command::Solve(arguments) => solve::run(domain, &arguments),
        Command::Generate(arguments) => generate::run(&arguments),
        Command::Show(arguments) => show::run(domain, &arguments),
        #[cfg(feature = "games")]
        Command::Play(arguments) => play::run(domain, &arguments),
        #[cfg(not(feature = "games"))]
        Command::Play(_) => Err(crate::command::missing_feature("games")),
        Command::Census(arguments) => census::run(&arguments),
        Command::Encode { positions, json } => {
            let model = read_input(&positions, read_model)?;
            print(if json { as_json(&model).to_string() } else { as_text(&model) })?;
            Ok(Exit::Done)
        }
    }
}
