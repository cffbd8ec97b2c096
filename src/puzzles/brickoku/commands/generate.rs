use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::RwLock,
    time::Duration,
};

use anyhow::{Error, Result, ensure};
use clap::Args;
use serde_json::{Value, json};

use super::model_text::{as_json, as_text};
use crate::{
    charts::pdf_of,
    command::{Exit, missing_feature, print, seed_or_fresh, up_to},
    domain::Illustration,
    input::{parse_count, parse_duration},
    output::{Destination, Outputs},
    puzzles::brickoku::{
        generate::{Family, Recipe},
        model::{MOST_BRICKS, Model},
        number::spell,
        rating::{Difficulty, difficulty, is_proved_unique},
        sheet::{self, MOST_ON_A_SHEET},
    },
    search::{Deadline, seeded},
};

/// Models are drawn in groups of this size, so that the result does not depend on the threads.
const DRAWN_TOGETHER: u64 = 64;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  puzzlebench brickoku generate --seed 7 --bricks 20 --unique\n  puzzlebench brickoku generate --family tower --bricks 60 --count 10 --numbers-only"
)]
pub(crate) struct Arguments {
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
    /// How many different puzzles
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = up_to(100_000))]
    count: usize,
    /// Only puzzles that are proved to have exactly one model; these are rare above 30 bricks
    #[arg(long)]
    unique: bool,
    /// Give up after drawing this many models for each one wanted, or this many repeats in a row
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
        arguments.sheet.as_ref().map(|path| claim_sheet(path, bricks.max(count))).transpose()?;
    let seed = seed_or_fresh(arguments.seed);
    let (models, reason) = different_puzzles(arguments, recipe, seed);
    let rated = || models.iter().filter_map(|(model, rating)| Some((model, rating.as_ref()?)));
    if let Some(file) = sheet.filter(|_| !models.is_empty()) {
        let graded = Vec::from_iter(rated().map(|(model, rating)| (model, rating.grade)));
        file.write(pdf_of(sheet::sheet(&graded, unique, seed).iter().map(Illustration::to_svg))?)?;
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
    if models.len() < count {
        eprintln!("found only {} of {count} puzzles {reason}", models.len());
    }
    Ok(Exit::done_if(models.len() == count))
}

/// This comes before any puzzle is generated, since finding unique ones can take long.
fn claim_sheet(path: &Path, bricks_or_puzzles: usize) -> Result<Destination> {
    ensure!(cfg!(feature = "export"), missing_feature("export"));
    let is_pdf = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pdf"));
    ensure!(is_pdf, "{}: the name must end in .pdf", path.display());
    ensure!(
        bricks_or_puzzles <= MOST_ON_A_SHEET,
        "a sheet has up to {MOST_ON_A_SHEET} puzzles, of up to {MOST_ON_A_SHEET} bricks each"
    );
    Outputs::default().claim(path)
}

/// The first models of the seed whose numbers differ, rated unless only the numbers are wanted.
/// With them comes the end of the message that says why, should they be too few.
fn different_puzzles(
    arguments: &Arguments,
    recipe: Recipe,
    seed: u64,
) -> (Vec<(Model, Option<Difficulty>)>, &'static str) {
    let Arguments { bricks, count, unique, tries, numbers_only, .. } = *arguments;
    let (deadline, wanted) = (Deadline::after(arguments.time_limit), count as u64);
    let seen = RwLock::new(HashSet::new());
    let draw = |stream: u64| {
        let model = recipe.model(bricks, &mut seeded(seed, stream));
        let numbers = model.numbers();
        // A repeat is dropped below, so it needs no proof and no rating.
        if seen.read().expect("no holder panics").contains(&numbers) {
            return Some((model, None));
        }
        (!unique || is_proved_unique(&numbers, deadline))
            .then(|| (model, (!numbers_only).then(|| difficulty(&numbers, deadline))))
    };
    // The first draws are often enough, and then no more are rated than are printed.
    let spare = wanted.saturating_mul(tries.saturating_sub(1));
    let together = if unique { DRAWN_TOGETHER } else { DRAWN_TOGETHER.min(wanted) };
    let further = deadline.draws(spare, together, |stream| draw(wanted + stream));
    let (mut models, mut repeats) = (Vec::new(), 0);
    for (model, rating) in deadline.draws(wanted, DRAWN_TOGETHER, draw).chain(further) {
        if seen.write().expect("no holder panics").insert(model.numbers()) {
            models.push((model, rating));
            repeats = 0;
        } else {
            repeats += 1;
        }
        if models.len() == count || repeats >= tries.max(1) {
            let reason =
                "that differ: this family has few of this size; change --bricks or --density";
            return (models, reason);
        }
    }
    let reason = match unique {
        _ if deadline.has_passed() => "within the time limit",
        true => "with one model; raise --tries or lower --bricks",
        false => "that differ; raise --tries",
    };
    (models, reason)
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
