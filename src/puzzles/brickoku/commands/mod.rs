mod census;
mod generate;
#[cfg(feature = "games")]
mod play;
#[cfg(feature = "export")]
mod sheet;
mod show;
mod solve;

use std::path::Path;

use anyhow::Result;
use clap::Subcommand;
use serde_json::{Value, json};

use super::{
    model::{Brick, Model},
    number::spell,
    read::{PRINTED_HEADER, PRINTED_LABEL, read_model},
};
#[cfg(not(feature = "games"))]
use crate::command::left_out::play;
#[cfg(not(feature = "export"))]
use crate::command::left_out::sheet;
use crate::{
    command::{Exit, print},
    domain::Registry,
    input::{Bytes, InputError, read_text},
};

#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Rebuild a model from its numbers
    Solve(solve::Arguments),
    /// Make random models, and print them with their numbers
    Generate(generate::Arguments),
    /// Draw a model: plans of its layers, an isometric picture, or a file for brick CAD programs
    Show(show::Arguments),
    /// Enumerate all models of N bricks, and count them and their puzzles
    Census(census::Arguments),
    #[command(about = play::ABOUT)]
    Play(play::Arguments),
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

/// The file that a single argument names, unless it is the input itself.
fn input_file(words: &[String]) -> Option<&Path> {
    let [word] = words else { return None };
    let is_path =
        word.contains(char::is_alphabetic) && !word.starts_with("0b") && !word.contains(' ');
    if word == "-" {
        return Some(crate::sys::files::standard_input());
    }
    Some(Path::new(word)).filter(|path| is_path || (word.parse::<u64>().is_err() && path.exists()))
}

/// Reads the arguments themselves, or the file that a single one names.
fn read_input<T>(
    words: &[String],
    read: fn(&str) -> Result<T, InputError>,
) -> Result<T, InputError> {
    match input_file(words) {
        Some(path) => {
            read(&read_text(path, Bytes::mib(16))?).map_err(|error| error.in_file(&words[0]))
        }
        None => read(&words.join(" ")).map_err(|error| error.in_file("arguments")),
    }
}

pub(crate) fn run(registry: &Registry, command: Command) -> Result<Exit> {
    match command {
        Command::Solve(arguments) => solve::run(registry, &arguments),
        Command::Generate(arguments) => generate::run(&arguments),
        Command::Show(arguments) => show::run(registry, &arguments),
        Command::Play(arguments) => play::run(registry, &arguments),
        Command::Census(arguments) => census::run(&arguments),
        Command::Encode { positions, json } => {
            let model = read_input(&positions, read_model)?;
            print(if json { as_json(&model).to_string() } else { as_text(&model) })?;
            Ok(Exit::Done)
        }
    }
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
        "{PRINTED_HEADER}\n{}{PRINTED_LABEL} {}",
        model.bricks().map(line).collect::<String>(),
        spell(&model.numbers())
    )
}
