use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use image::RgbImage;
use serde_json::{Value, json};

use super::{
    destination, load, pictures_in, rate_pieces,
    ratings::{Rating, Ratings, Trial},
    save, tile_size,
};
use crate::{
    cli::{
        Exit,
        options::{LimitFlags, up_to},
        print,
    },
    input::InputError,
    puzzles::{
        Posed,
        jigsaw::{
            Method, best_solver,
            layout::Frame,
            tiles::{
                self, Shuffled, marking,
                sheet::{MOST_TILES, SMALLEST_TILE},
            },
            variant::Variant,
            vision::Vision,
        },
    },
    search::{Budget, Params, Status},
};

/// Rate how hard a picture is as a jigsaw, in colour and with less colour vision
#[derive(Args)]
#[command(after_help = "Examples:\n  puzzlebench jigsaw difficulty photo.jpg --tile 28\n  \
                        puzzlebench jigsaw difficulty holiday-pictures --pieces 500")]
pub(in crate::cli) struct Arguments {
    /// Pictures, or folders of them. With neither --tile nor --pieces, photos of one puzzle's pieces
    #[arg(required = true, value_name = "PICTURE")]
    pub(super) pictures: Vec<PathBuf>,
    /// The side of a tile, in pixels
    #[arg(long, value_name = "PX", value_parser = tile_size())]
    tile: Option<u32>,
    /// About this many tiles; a larger picture is scaled down until they have 28 pixels a side
    #[arg(long, value_name = "N", value_parser = up_to(MOST_TILES as usize), conflicts_with = "tile")]
    pieces: Option<usize>,
    /// Tiles are turned as well as shuffled
    #[arg(long)]
    rotations: bool,
    /// Only this mode beside colour: protanopia, deuteranopia, tritanopia, grey, or shape for no picture
    #[arg(long, value_name = "MODE")]
    pub(super) vision: Option<Vision>,
    /// Write the heat map here, or for several pictures into this folder [default: NAME-heat.png, but none with --json]
    #[arg(long, value_name = "PATH")]
    pub(super) out: Option<PathBuf>,
    #[command(flatten)]
    pub(super) limits: LimitFlags,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
}

impl Arguments {
    /// Colour first, since it is the measure of the others.
    pub(super) fn modes(&self, all: &[Vision]) -> Vec<Vision> {
        let mut modes = self.vision.map_or(all.to_vec(), |vision| vec![Vision::Colour, vision]);
        modes.dedup();
        modes
    }

    fn variant(&self, picture: &RgbImage) -> Variant {
        let usual = Variant::new(&Params::default());
        let fitting = self.pieces.map(|pieces| {
            let Frame { rows, columns } = Frame::of_about(pieces, picture.dimensions());
            let size = (picture.width() / columns as u32).min(picture.height() / rows as u32);
            size.clamp(SMALLEST_TILE as u32, usual.tile)
        });
        let tile = self.tile.or(fitting).unwrap_or(usual.tile);
        Variant { tile, pieces: self.pieces, with_turns: self.rotations, ..usual }
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    if arguments.tile.is_none() && arguments.pieces.is_none() {
        return rate_pieces::run(arguments);
    }
    let paths = pictures_in(&arguments.pictures)?;
    let is_one = arguments.pictures.len() == 1 && !arguments.pictures[0].is_dir();
    let (mut entries, mut all_rated, mut unreadable) = (Vec::new(), true, 0);
    for path in &paths {
        let (ratings, heat_map) = match load(path, |picture| rate(&picture.into_rgb8(), arguments))
        {
            Err(error) if !is_one => {
                eprintln!("{}", error.annotated());
                unreadable += 1;
                continue;
            }
            other => other?,
        };
        let heat_path =
            heat_map.map(|map| save_heat_map(map, path, is_one, arguments)).transpose()?.flatten();
        all_rated &= ratings.status == Status::Solved;
        if !arguments.json {
            let drawn =
                heat_path.map(|path| format!("\nheat map: {}", path.display())).unwrap_or_default();
            let gap = if entries.is_empty() { "" } else { "\n" };
            print(format!("{gap}{}: {}{drawn}", path.display(), ratings.lines().join("\n")))?;
        }
        let mut entry = ratings.json();
        entry["picture"] = path.to_string_lossy().into();
        entries.push(entry);
    }
    if arguments.json {
        print(
            if is_one { entries.remove(0) } else { json!({ "pictures": Value::from(entries) }) }
                .to_string(),
        )?;
    }
    ensure!(unreadable == 0, "{unreadable} of {} pictures could not be rated", paths.len());
    Ok(Exit::done_if(all_rated))
}

fn save_heat_map(
    map: RgbImage,
    input: &Path,
    is_one: bool,
    arguments: &Arguments,
) -> Result<Option<PathBuf>> {
    let path = match &arguments.out {
        Some(folder) if !is_one => {
            std::fs::create_dir_all(folder)?;
            destination(None, false, input, "heat").map(|name| folder.join(name))
        }
        chosen => destination(chosen.as_deref(), arguments.json, input, "heat"),
    };
    path.map(|path| save(map, &path).map(|()| path)).transpose()
}

/// Each mode gets the limits for its rating, and again for the solver.
fn rate(
    picture: &RgbImage,
    arguments: &Arguments,
) -> Result<(Ratings, Option<RgbImage>), InputError> {
    let (asked, method) =
        (arguments.vision.unwrap_or(Vision::Colour), Method::new(&best_solver(false), 1)?);
    let (mut ratings, mut heat_map) = (Ratings::new(asked), None);
    for vision in arguments.modes(&Vision::ALL[..5]) {
        let posed =
            Shuffled::new(picture.clone(), &Variant { vision, ..arguments.variant(picture) }, 0)?;
        let Shuffled { sheet, truth, rules, .. } = &posed;
        ratings.pieces = sheet.tiles.len();
        let budget = || Budget::new(arguments.limits.for_one_solver());
        let (difficulty, spots) = match tiles::rate(sheet, truth, rules.with_turns, &mut budget()) {
            Ok(rated) => rated,
            Err(stop) => {
                ratings.status = stop.into();
                break;
            }
        };
        if vision == asked {
            heat_map = Some(marking::heat_map(sheet, truth, &spots, &difficulty.by_place));
        }
        let mut budget = budget();
        let attempt = tiles::solve(sheet, *rules, &method, &mut budget);
        let (counters, seconds) = (budget.counters(), budget.elapsed().as_secs_f64());
        let scores = posed.score_unfinished(&attempt.answer.unwrap_or_default());
        let solver = scores
            .get("neighbour_accuracy")
            .filter(|_| attempt.status == Status::Solved)
            .map(|&accuracy| Trial {
                expanded: counters.expanded,
                seconds,
                neighbour_accuracy: accuracy,
            });
        ratings.modes.push(Rating { vision, difficulty, solver });
    }
    Ok((ratings, heat_map))
}
