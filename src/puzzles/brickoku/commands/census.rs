use std::time::Duration;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::{
    command::{CommandLimits, Exit, machine_memory, print, up_to},
    input::{Bytes, parse_duration},
    puzzles::brickoku::census::{LARGEST_CENSUS, census},
    search::{Limits, Status},
};

#[derive(Args)]
#[command(after_help = "Example:\n  puzzlebench brickoku census 5 --check-solver")]
pub(crate) struct Arguments {
    /// The number of bricks, up to 9; each one more takes some 20 times as long
    #[arg(value_name = "N", value_parser = up_to(LARGEST_CENSUS))]
    bricks: usize,
    /// Also count the models of each puzzle with the solver, and exit 1 if any count differs
    #[arg(long)]
    check_solver: bool,
    /// Give up after this long, such as 10s or 5m
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let memory = machine_memory().map_or(Bytes::mib(1024), |total| Bytes(total.0 / 5));
    let Arguments { bricks, check_solver, time_limit: time, json } = *arguments;
    let limits = CommandLimits::new(Limits { time, ..Limits::default() });
    let census = match limits.run(move || census(bricks, memory, check_solver)) {
        Ok(census) => census,
        Err(stop) => {
            let status = Status::from(stop);
            print(if json { json!({ "status": status }).to_string() } else { status.to_string() })?;
            return Ok(Exit::Negative);
        }
    };
    if arguments.json {
        print(json!(census).to_string())?;
    } else {
        let rows = [
            ("models", Some(census.models)),
            ("models up to quarter turns", Some(census.models_up_to_turns)),
            ("different puzzles", Some(census.puzzles)),
            ("puzzles with one model", Some(census.puzzles_with_one_model)),
            ("puzzles that the solver counts otherwise", census.disagreements),
        ];
        let line = |&(name, count): &(&str, Option<u64>)| Some(format!("{name}: {}\n", count?));
        print(rows.iter().filter_map(line).collect::<String>())?;
    }
    Ok(Exit::done_if(census.disagreements.unwrap_or(0) == 0))
}
