use std::{
    fs::File,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use serde_json::json;

use super::{
    input::read_level,
    known::{KnownTable, files_in, table_in},
};
use crate::{
    command::{Exit, print, seed_or_fresh, up_to},
    input::{parse_count, parse_duration},
    output::{Outputs, make_folder, write_together},
    puzzles::sokobond::{
        format,
        generate::{Formula, Generated, Method, Recipe, generate},
        level::{LONGEST_SIDE, Modifier},
        random_play::{MOST_BONDING, Play},
        spoiler::WON_BY,
    },
    search::Deadline,
};

#[derive(Args)]
#[command(
    after_help = "Example:\n  puzzlebench sokobond generate --seed 1 --count 5 --molecule CO2 --mechanics doubler --out my-levels"
)]
pub(crate) struct Arguments {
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
    /// Fit this many atoms to a game of random moves, so that no solver filters the levels
    #[arg(long, value_name = "ATOMS", value_parser = clap::value_parser!(u8).range(2..=MOST_BONDING as i64),
        conflicts_with_all = ["molecule", "min_states", "max_states"])]
    by_play: Option<u8>,
    /// With --by-play: the atoms make several molecules
    #[arg(long, requires = "by_play")]
    several: bool,
    /// What each level has; the answer that is found depends on every modifier named
    #[arg(long, value_delimiter = ',')]
    mechanics: Vec<Mechanic>,
    /// The least length of the shortest answer, or with --by-play of the random one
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
    /// Stop after this long, such as 10s or 5m, and keep what was found
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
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
    let states = arguments.max_states.map(|most| arguments.min_states.unwrap_or(0)..=most);
    ensure!(
        states.as_ref().is_none_or(|range| !range.is_empty()),
        "--min-states is above --max-states"
    );
    let recipe = Recipe {
        rows,
        columns,
        modifiers: kinds
            .filter(|(mechanic, _)| mechanics.contains(mechanic))
            .map(|(_, modifier)| modifier)
            .collect(),
        extra_helium: mechanics.contains(&Mechanic::Helium),
        least_moves: arguments.min_moves,
        method: match arguments.by_play {
            Some(atoms) => {
                Method::Playing(Play { atoms: atoms.into(), several: arguments.several })
            }
            None => Method::Solving { formulas: arguments.molecule, states },
        },
    };
    let deadline = Deadline::after(arguments.time_limit);
    if let Some(folder) = &out {
        make_folder(folder)?;
        let table = table_in(folder);
        Outputs::default().claim(&table)?;
        KnownTable::read(&table)?;
    }
    let files = out.iter().flat_map(|folder| files_in(folder));
    let existing: Vec<_> = files.flat_map(|file| read_level(&file)).collect();
    let (seed, mut made) = (seed_or_fresh(arguments.seed), Vec::new());
    for generated in
        generate(&recipe, seed, arguments.tries.saturating_mul(count as u64), deadline, &existing)
            .take(count)
    {
        let (text, moves) = (text_of(&generated), generated.moves.len());
        let length =
            format!("{}{moves} moves", if generated.is_shortest { "" } else { "at most " });
        let file = out.as_ref().map(|folder| save(folder, seed, &text, &generated)).transpose()?;
        if !arguments.json {
            print(match &file {
                Some(file) => format!("{}: {length}", file.display()),
                None => format!("# seed {seed}, level {}: {length}\n{text}", made.len() + 1),
            })?;
        }
        made.push(json!({ "level": text, "shortest": generated.is_shortest.then_some(moves), "bfs_states": generated.bfs_states, "file": file.as_deref().map(Path::to_string_lossy) }));
    }
    if arguments.json {
        print(json!({ "seed": seed, "levels": made }).to_string())?;
    }
    if made.len() < count && deadline.has_passed() {
        eprintln!("found only {} of {count} levels within the time limit", made.len());
    } else if made.len() < count {
        eprintln!(
            "found only {} of {count} levels; raise --tries, or check that the mechanics can make the molecule",
            made.len()
        );
    }
    Ok(Exit::done_if(made.len() == count))
}

/// A level that no solver has won carries the answer that it was built from.
fn text_of(Generated { level, moves, is_shortest, .. }: &Generated) -> String {
    let answer: String = moves.iter().map(|direction| direction.letter()).collect();
    let title = if *is_shortest { String::new() } else { format!("{WON_BY}{answer}\n") };
    title + &format::write(level, &level.drawn)
}

/// Writes the level under a name that is free, and adds it to the folder's known answers.
fn save(folder: &Path, seed: u64, text: &str, generated: &Generated) -> Result<PathBuf> {
    // Several generators may fill one folder. Not every file system has locks.
    let _turn = File::open(folder).inspect(|folder| drop(folder.lock()));
    let name = (1..)
        .map(|number| format!("s{seed}-{number}.txt"))
        .find(|name| folder.join(name).symlink_metadata().is_err())
        .unwrap_or_default();
    let table = table_in(folder);
    let known = KnownTable::read(&table)?.with_row(&name, generated);
    let (mut outputs, path) = (Outputs::default(), folder.join(name));
    let (level, table) = (outputs.claim_new(&path)?, outputs.claim(&table)?);
    write_together(&[(&level, text.as_bytes()), (&table, &known[..])]).map(|()| path)
}
