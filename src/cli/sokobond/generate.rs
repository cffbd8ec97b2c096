use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use serde_json::json;

use super::read_level;
use crate::{
    cli::{
        Exit,
        options::{seed_or_fresh, up_to},
        print,
    },
    input::parse_count,
    puzzles::sokobond::{
        format,
        generate::{Formula, Generated, Recipe, generate},
        level::{LONGEST_SIDE, Modifier},
    },
};

const KNOWN_HEADER: &str = "instance,solvable,shortest,bfs_states\n";

/// Make new levels that can be won
#[derive(Args)]
#[command(
    after_help = "Example:\n  puzzlebench sokobond generate --seed 1 --count 5 --molecule CO2 --mechanics doubler --out my-levels"
)]
pub(in crate::cli) struct Arguments {
    /// [default: from the clock]
    #[arg(long)]
    seed: Option<u64>,
    /// How many levels
    #[arg(long, default_value_t = 1, value_parser = up_to(100_000))]
    count: usize,
    /// The floor inside the outer wall
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "6x6", value_parser = size)]
    size: (i32, i32),
    /// The atoms, such as CH4, or H2O+H2O for several molecules; with more than one, each level has one
    #[arg(long, value_name = "FORMULA", value_delimiter = ',', default_value = "H2O,H2O2,NH3,CH4")]
    molecule: Vec<Formula>,
    /// What each level has; its shortest answer depends on every modifier named
    #[arg(long, value_delimiter = ',')]
    mechanics: Vec<Mechanic>,
    /// The least length of the shortest answer
    #[arg(long, value_name = "N", default_value_t = 10)]
    min_moves: usize,
    /// The fewest states that breadth-first search stores on the way
    #[arg(long, value_name = "N", value_parser = parse_count, requires = "max_states")]
    min_states: Option<u64>,
    /// The most such states
    #[arg(long, value_name = "N", value_parser = parse_count)]
    max_states: Option<u64>,
    /// Give up after drawing this many levels for each one wanted
    #[arg(long, value_name = "N", default_value = "5000", value_parser = parse_count)]
    tries: u64,
    /// Add the levels to this corpus folder, with their known answers, and unlike those in it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Mechanic {
    Splitter,
    Doubler,
    Rotator,
    Helium,
}

fn size(text: &str) -> Result<(i32, i32), String> {
    let side = |text: &str| text.parse().ok().filter(|side| (2..=LONGEST_SIDE).contains(side));
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    side(width)
        .zip(side(height))
        .ok_or(format!("give a size such as 7x6, with each side from 2 to {LONGEST_SIDE}"))
}

pub(super) fn run(arguments: Arguments) -> Result<Exit> {
    let Arguments { count, size: (columns, rows), mechanics, out, .. } = arguments;
    let kinds =
        [Mechanic::Splitter, Mechanic::Doubler, Mechanic::Rotator].into_iter().zip(Modifier::ALL);
    let recipe = Recipe {
        rows,
        columns,
        formulas: arguments.molecule,
        modifiers: kinds
            .filter(|(mechanic, _)| mechanics.contains(mechanic))
            .map(|(_, modifier)| modifier)
            .collect(),
        extra_helium: mechanics.contains(&Mechanic::Helium),
        least_moves: arguments.min_moves,
        states: arguments.max_states.map(|most| arguments.min_states.unwrap_or(0)..=most),
    };
    ensure!(
        recipe.states.as_ref().is_none_or(|range| !range.is_empty()),
        "--min-states is above --max-states"
    );
    let files = out
        .iter()
        .flat_map(fs::read_dir)
        .flatten()
        .flatten()
        .filter(|entry| entry.path().is_file());
    let existing: Vec<_> = files.filter_map(|entry| read_level(&entry.path()).ok()).collect();
    let (seed, mut made) = (seed_or_fresh(arguments.seed), Vec::new());
    for generated in
        generate(&recipe, seed, arguments.tries.saturating_mul(count as u64), &existing).take(count)
    {
        let text = format::write(&generated.level, &generated.level.drawn);
        let file = out.as_ref().map(|folder| save(folder, seed, &text, &generated)).transpose()?;
        if !arguments.json {
            print(match &file {
                Some(file) => format!("{}: {} moves", file.display(), generated.shortest),
                None => format!(
                    "# seed {seed}, level {}: {} moves\n{text}",
                    made.len() + 1,
                    generated.shortest
                ),
            })?;
        }
        made.push(json!({ "level": text, "shortest": generated.shortest, "bfs_states": generated.bfs_states, "file": file }));
    }
    if arguments.json {
        print(json!({ "seed": seed, "levels": made }).to_string())?;
    }
    if made.len() < count {
        eprintln!(
            "found only {} of {count} levels; raise --tries, or check that the mechanics can make the molecule",
            made.len()
        );
    }
    Ok(Exit::done_if(made.len() == count))
}

/// Writes the level under a name that is free, and adds it to the folder's known answers.
fn save(folder: &Path, seed: u64, text: &str, generated: &Generated) -> Result<PathBuf> {
    let write = || -> Result<PathBuf> {
        fs::create_dir_all(folder)?;
        let known_path = folder.join("known.csv");
        let known =
            if known_path.exists() { fs::read_to_string(&known_path)? } else { String::new() };
        ensure!(
            known.is_empty() || known.starts_with(KNOWN_HEADER.trim_end()),
            "its known.csv has other columns"
        );
        let name = (1..)
            .map(|number| format!("s{seed}-{number}.txt"))
            .find(|name| !folder.join(name).exists())
            .unwrap_or_default();
        File::create_new(folder.join(&name))?.write_all(text.as_bytes())?;
        let before = if known.is_empty() {
            KNOWN_HEADER
        } else if known.ends_with('\n') {
            ""
        } else {
            "\n"
        };
        let states = generated.bfs_states.map(|states| states.to_string()).unwrap_or_default();
        writeln!(
            File::options().append(true).create(true).open(known_path)?,
            "{before}{name},yes,{},{states}",
            generated.shortest
        )?;
        Ok(folder.join(name))
    };
    write().with_context(|| format!("cannot add a level to {}", folder.display()))
}
