use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};
use clap::{Args, Subcommand};
use image::RgbImage;
use serde_json::{Value, json};

use super::{
    Exit,
    options::{LimitFlags, seed_or_fresh},
    print,
    solving::{SolverFlags, Solving},
};
use crate::{
    input::{InputError, read_bytes},
    puzzles::{
        Attempt, Registry, Solver, Task,
        jigsaw::{
            ROTATIONS, TILE, difficulty,
            layout::{Layout, Oriented, Spot},
            picture, read_answer,
            sheet::{LARGEST_TILE, SMALLEST_TILE, Sheet},
            vision::Vision,
        },
        seeded,
    },
    search::{Budget, Status},
};

#[derive(Args, Clone, Copy)]
pub(super) struct Tiling {
    /// The side of a tile, in pixels
    #[arg(long, value_name = "PX", value_parser = clap::value_parser!(u32).range(SMALLEST_TILE as i64..=LARGEST_TILE as i64))]
    tile: u32,
    /// Tiles are turned as well as shuffled
    #[arg(long)]
    rotations: bool,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Put a picture of shuffled tiles together
    #[command(
        after_help = "Example:\n  puzzlebench jigsaw solve sheet.png --tile 28 --out solved.png"
    )]
    Solve {
        sheet: PathBuf,
        #[command(flatten)]
        tiling: Tiling,
        /// Write the assembled picture here
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        #[command(flatten)]
        flags: SolverFlags,
    },
    /// Cut a picture into tiles and shuffle them
    #[command(
        after_help = "Example:\n  puzzlebench jigsaw cut photo.jpg --tile 28 --out sheet.png"
    )]
    Cut {
        picture: PathBuf,
        #[command(flatten)]
        tiling: Tiling,
        /// [default: from the clock]
        #[arg(long)]
        seed: Option<u64>,
        /// Write the sheet of tiles here; JPEG would blur their edges
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// Write the true placement here, as CSV
        #[arg(long, value_name = "FILE")]
        truth: Option<PathBuf>,
    },
    /// Rate how hard a picture is as a jigsaw
    #[command(
        after_help = "Example:\n  puzzlebench jigsaw difficulty photo.jpg --tile 28 --vision deuteranopia"
    )]
    Difficulty {
        picture: PathBuf,
        #[command(flatten)]
        tiling: Tiling,
        /// colour, protanopia, deuteranopia, tritanopia, grey, or shape for no picture at all
        #[arg(long, value_name = "MODE", default_value = "colour")]
        vision: Vision,
        #[command(flatten)]
        limits: LimitFlags,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
}

fn cut(path: &Path, tile: u32, vision: Vision) -> Result<Sheet, InputError> {
    let read = || {
        let mut picture = picture::decode(&read_bytes(path, picture::LARGEST_FILE)?)?;
        vision.apply(&mut picture);
        Sheet::cut(&picture, tile)
    };
    read().map_err(|error| error.in_file(path.display()))
}

fn save(picture: &RgbImage, path: &Path) -> Result<()> {
    picture.save(path).with_context(|| format!("cannot write {}", path.display()))
}

pub(super) fn run(registry: &Registry, command: Command) -> Result<Exit> {
    match command {
        Command::Solve { sheet, tiling, out, flags } => {
            solve(registry, &sheet, tiling, out.as_deref(), &flags)
        }
        Command::Cut { picture, tiling, seed, out, truth } => {
            let seed = seed_or_fresh(seed);
            let (sheet, layout) = cut(&picture, tiling.tile, Vision::Colour)?
                .shuffled(tiling.rotations, &mut seeded(seed, 0));
            save(&sheet.picture(), &out)?;
            if let Some(path) = truth {
                let table =
                    format!("piece,row,column,turns\n{}", layout.to_string().replace(' ', ","));
                std::fs::write(&path, table)
                    .with_context(|| format!("cannot write {}", path.display()))?;
            }
            print(format!(
                "{}: {} rows of {} tiles, seed {seed}",
                out.display(),
                sheet.frame.rows,
                sheet.frame.columns
            ))?;
            Ok(Exit::Done)
        }
        Command::Difficulty { picture, tiling, vision, limits, json } => {
            let (sheet, mut budget) =
                (cut(&picture, tiling.tile, vision)?, Budget::new(limits.for_one_solver()));
            let rated = difficulty::rate(&sheet, tiling.rotations, &mut budget);
            let (attempts, each) =
                rated.ok().map(|rated| (rated.attempts, rated.attempts_per_piece)).unzip();
            let (pieces, vision) = (sheet.tiles.len(), vision.name());
            let line = rated.map(|rated| {
                let (attempts, each) = (rated.attempts, rated.attempts_per_piece);
                format!("{pieces} pieces, {vision}: {attempts:.0} attempts, {each:.2} a piece")
            });
            let attempt = Attempt::ended(rated.map_or_else(Status::from, |_| Status::Solved));
            let fields = json!({ "attempts": attempts, "attempts_per_piece": each, "pieces": pieces, "vision": vision });
            match line {
                Ok(line) if !json => print(line).map(|()| Exit::Done),
                _ => Solving::new(attempt, &Solver::new("reference-player", None), &budget).print(
                    json,
                    fields,
                    &[],
                ),
            }
        }
    }
}

fn solve(
    registry: &Registry,
    path: &Path,
    tiling: Tiling,
    out: Option<&Path>,
    flags: &SolverFlags,
) -> Result<Exit> {
    let (domain, bytes) =
        (registry.domain("jigsaw").map_err(Error::msg)?, read_bytes(path, picture::LARGEST_FILE)?);
    let sheet = picture::decode(&bytes).and_then(|picture| Sheet::of_tiles(&picture, tiling.tile));
    let sheet = sheet.map_err(|error| error.in_file(path.display()))?;
    let mut task =
        Task::new(&bytes, flags.solver(domain, Solver::new("kruskal", Some("mahalanobis")))?);
    task.variant.set(&TILE, &tiling.tile.to_string()).map_err(Error::msg)?;
    task.variant.set(&ROTATIONS, &tiling.rotations.to_string()).map_err(Error::msg)?;
    let mut solving = flags.solve(domain, &task)?;
    let complete = solving.checked(|answer| read_answer(&sheet, answer, tiling.rotations));
    if let Some((layout, out)) = complete.as_ref().zip(out) {
        save(&sheet.arranged(layout).picture(), out)?;
    }
    let so_far = || {
        Layout::read(solving.attempt.answer.as_deref()?, sheet.tiles.len(), tiling.rotations).ok()
    };
    let layout = complete.or_else(so_far).unwrap_or_default();
    let mut placed: Vec<_> = layout.0.iter().collect();
    let rows = placed.chunk_by(|a, b| a.0.row == b.0.row).map(|row| {
        let turns = |count: u8| if tiling.rotations { format!("/{count}") } else { String::new() };
        row.iter()
            .map(|(_, at)| format!("{:>4}{}", at.piece.0, turns(at.turns.count())))
            .collect::<Vec<_>>()
            .join(" ")
    });
    let lines: Vec<String> = rows.collect();
    placed.sort_by_key(|(_, at)| at.piece);
    let entry = |(spot, at): &(&_, &_)| placement_entry(spot, at);
    let fields = json!({ "rows": sheet.frame.rows, "columns": sheet.frame.columns, "placement": placed.iter().map(entry).collect::<Value>() });
    solving.print(flags.json, fields, &lines)
}

fn placement_entry(spot: &Spot, at: &Oriented) -> Value {
    json!({ "piece": at.piece.0, "row": spot.row, "column": spot.column, "turns": at.turns.count() })
}
