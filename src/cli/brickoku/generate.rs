use std::{path::PathBuf, time::Duration};

use anyhow::{Error, Result};
use clap::Args;
use serde_json::{Value, json};

use super::{as_json, as_text, sheet::Sheet};
use crate::{
    cli::{
        Exit,
        options::{seed_or_fresh, up_to},
        print,
    },
    input::{parse_count, parse_duration},
    puzzles::{
        Deadline,
        brickoku::{
            generate::{Family, Recipe},
            model::{MOST_BRICKS, Model},
            number::spell,
            rating::{Difficulty, difficulty, is_proved_unique},
        },
        seeded,
    },
};

/// Models are drawn in groups of this size, so that the result does not depend on the threads.
const DRAWN_TOGETHER: u64 = 64;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  puzzlebench brickoku generate --seed 7 --bricks 20 --unique\n  puzzlebench brickoku generate --family tower --bricks 60 --count 10 --numbers-only"
)]
pub(in crate::cli) struct Arguments {
    /// [default: from the clock]
    #[arg(long)]
    seed: Option<u64>,
    /// The bricks in each model
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = up_to(MOST_BRICKS))]
    bricks: usize,
    /// The kind of model: free, packed, holed, wall, tower, arch or stairs
    #[arg(long, value_name = "NAME", default_value_t = Family::Free)]
    family: Family,
    /// For packed, the share of its box that is filled [default: 0.6]. For holed [default: 0.8] and
    /// the buildings [default: 0.9], the share of their bricks that is kept
    #[arg(long, value_name = "SHARE")]
    density: Option<f64>,
    /// How many models
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = up_to(100_000))]
    count: usize,
    /// Only puzzles that are proved to have exactly one model; these are rare above 30 bricks
    #[arg(long)]
    unique: bool,
    /// With --unique, give up after drawing this many models for each one wanted
    #[arg(long, value_name = "N", default_value = "1000", value_parser = parse_count)]
    tries: u64,
    /// Stop after this long, such as 10s or 5m, and keep what was found
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Also write the puzzles, their rules and their solutions to a .pdf file for printing
    #[arg(long, value_name = "FILE", conflicts_with = "numbers_only")]
    sheet: Option<PathBuf>,
    /// Print only the numbers, one puzzle a line, as a corpus has them
    #[arg(long, conflicts_with = "json")]
    numbers_only: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let Arguments { bricks, count, unique, .. } = *arguments;
    let recipe = Recipe::new(arguments.family, arguments.density).map_err(Error::msg)?;
    let sheet =
        arguments.sheet.as_ref().map(|path| Sheet::claim(path, bricks, count)).transpose()?;
    let seed = seed_or_fresh(arguments.seed);
    let draws = (count as u64).saturating_mul(if unique { arguments.tries } else { 1 });
    let deadline = Deadline::after(arguments.time_limit);
    let draw = |stream: u64| {
        let model = recipe.model(bricks, &mut seeded(seed, stream));
        let numbers = model.numbers();
        (!unique || is_proved_unique(&numbers, deadline))
            .then(|| (model, (!arguments.numbers_only).then(|| difficulty(&numbers, deadline))))
    };
    let models: Vec<_> = deadline.draws(draws, DRAWN_TOGETHER, draw).take(count).collect();
    let rated = || models.iter().filter_map(|(model, rating)| Some((model, rating.as_ref()?)));
    if let Some(sheet) = sheet.filter(|_| !models.is_empty()) {
        let graded = Vec::from_iter(rated().map(|(model, rating)| (model, rating.grade)));
        sheet.write(&graded, unique, seed)?;
    }
    print(if arguments.json {
        let entries: Vec<Value> = rated().map(json_entry).collect();
        json!({ "seed": seed, "models": entries }).to_string()
    } else if arguments.numbers_only {
        let lines: String =
            models.iter().map(|(model, _)| spell(&model.numbers()) + "\n").collect();
        format!("# seed {seed}\n{lines}")
    } else {
        format!("seed: {seed}\n\n{}", rated().map(text_entry).collect::<Vec<_>>().join("\n\n"))
    })?;
    if models.len() < count && deadline.has_passed() {
        eprintln!("found only {} of {count} puzzles within the time limit", models.len());
    } else if models.len() < count {
        eprintln!(
            "found only {} of {count} puzzles with one model; raise --tries or lower --bricks",
            models.len()
        );
    }
    Ok(Exit::done_if(models.len() == count))
}

fn json_entry((model, difficulty): (&Model, &Difficulty)) -> Value {
    let mut entry = as_json(model);
    entry["difficulty"] = json!(difficulty);
    entry
}

fn text_entry(
    (model, Difficulty { grade, expanded, lower_bound }): (&Model, &Difficulty),
) -> String {
    let over = if *lower_bound { "over " } else { "" };
    format!("{}\ndifficulty: {grade} ({over}{expanded} partial models expanded)", as_text(model))
}
