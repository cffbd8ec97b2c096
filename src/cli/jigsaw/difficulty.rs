use std::{path::PathBuf, sync::Arc};

use anyhow::{Result, ensure};
use clap::Args;
use image::RgbImage;
use serde_json::{Value, json};

use super::{
    drawings::draw_within,
    files::{PictureFile, Places},
    inputs::{Input, paths_of, pictures_in},
    rate_pieces,
    ratings::{Rating, Ratings, Trial},
    tile_size,
};
use crate::{
    cli::{
        Exit,
        allowance::Allowance,
        options::{LimitFlags, up_to},
        print,
    },
    input::InputError,
    output::make_folder,
    puzzles::{
        Posed,
        jigsaw::{
            Jigsaw, best_solver,
            layout::Frame,
            method::Method,
            tiles::{
                self, Shuffled, marking,
                sheet::{MOST_TILES, SMALLEST_TILE},
            },
            variant::Variant,
            vision::Vision,
        },
    },
    search::{Status, Stop},
};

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
    #[arg(long, value_name = "MODE", value_parser = Vision::spelled)]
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
        let usual = Variant::default();
        let fitting = self.pieces.map(|pieces| {
            let Frame { rows, columns } = Frame::of_about(pieces, picture.dimensions());
            let size = (picture.width() / columns as u32).min(picture.height() / rows as u32);
            size.clamp(SMALLEST_TILE as u32, usual.tile)
        });
        let tile = self.tile.or(fitting).unwrap_or(usual.tile);
        Variant { tile, pieces: self.pieces.unwrap_or(0), rotations: self.rotations, ..usual }
    }
}

pub(super) fn run(jigsaw: &Jigsaw, arguments: &Arguments) -> Result<Exit> {
    if arguments.tile.is_none() && arguments.pieces.is_none() {
        return rate_pieces::run(jigsaw, arguments);
    }
    let method = jigsaw.method(&best_solver(false), 1)?;
    let (allowance, inputs) = (arguments.limits.allowance(), pictures_in(&arguments.pictures)?);
    let paths = paths_of(&inputs);
    let is_one = arguments.pictures == paths && paths.len() == 1;
    let (mut entries, mut all_rated, mut unreadable) = (Vec::new(), true, 0);
    let mut heat_files = heat_files(&paths, is_one, arguments)?.into_iter();
    for input in &inputs {
        let heat_file = heat_files.next();
        let rated =
            rate(input, &method, arguments, allowance).map_err(|error| error.in_file(input));
        let (ratings, heat_map) = match rated {
            Err(error) if !is_one => {
                eprintln!("{}", error.annotated());
                unreadable += 1;
                continue;
            }
            other => other?,
        };
        let heat_path = match heat_map.zip(heat_file) {
            Some((map, file)) => {
                draw_within(allowance, move || Ok(vec![file.holding(map)?]))?.pop()
            }
            None => None,
        };
        all_rated &= ratings.status == Status::Solved;
        if !arguments.json {
            let drawn =
                heat_path.map(|path| format!("\nheat map: {}", path.display())).unwrap_or_default();
            let gap = if entries.is_empty() { "" } else { "\n" };
            print(format!("{gap}{input}: {}{drawn}", ratings.lines().join("\n")))?;
        }
        let mut entry = ratings.json();
        entry["picture"] = input.path.to_string_lossy().into();
        entry["page"] = input.page.map(|page| page + 1).into();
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

/// One for each picture, or none at all.
fn heat_files(paths: &[PathBuf], is_one: bool, arguments: &Arguments) -> Result<Vec<PictureFile>> {
    let mut places = Places::sparing(paths, None);
    match arguments.out.as_deref() {
        chosen if is_one => {
            places.for_main(chosen, arguments.json, &paths[0], "heat").map(Vec::from_iter)
        }
        Some(folder) => make_folder(folder).and_then(|()| places.for_each(folder, "heat")),
        None if arguments.json => Ok(Vec::new()),
        None => places.for_each("".as_ref(), "heat"),
    }
}

/// Why a picture's rating ended early.
enum Halt {
    Limit(Stop),
    Input(InputError),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Limit(stop)
    }
}

impl From<InputError> for Halt {
    fn from(error: InputError) -> Self {
        Self::Input(error)
    }
}

/// The modes that could be rated within the limits, and the heat map.
fn rate(
    input: &Input,
    method: &Method,
    arguments: &Arguments,
    allowance: Allowance,
) -> Result<(Ratings, Option<RgbImage>), InputError> {
    let (mut ratings, mut heat_map) =
        (Ratings::new(arguments.vision.unwrap_or(Vision::Colour)), None);
    match rate_modes(input.clone(), method, arguments, allowance, &mut ratings, &mut heat_map) {
        Ok(()) => {}
        Err(Halt::Limit(stop)) => ratings.status = stop.into(),
        Err(Halt::Input(error)) => return Err(error),
    }
    Ok((ratings, heat_map))
}

/// Each mode gets the node limit for its rating, and again for the solver. The time is for all.
fn rate_modes(
    input: Input,
    method: &Method,
    arguments: &Arguments,
    allowance: Allowance,
    ratings: &mut Ratings,
    heat_map: &mut Option<RgbImage>,
) -> Result<(), Halt> {
    let picture = Arc::new(allowance.run(move || input.load(|picture| Ok(picture.into_rgb8())))??);
    for vision in arguments.modes(&Vision::ALL[..5]) {
        let (variant, picture) =
            (Variant { vision, ..arguments.variant(&picture) }, picture.clone());
        let posed =
            allowance.run(move || Shuffled::new(RgbImage::clone(&picture), &variant, 0))??;
        let Shuffled { sheet, truth, rules, .. } = &posed;
        ratings.pieces = Some(sheet.tiles.len());
        let (difficulty, spots) =
            tiles::rate(sheet, truth, rules.with_turns, &mut allowance.budget())?;
        if vision == arguments.vision.unwrap_or(Vision::Colour) {
            *heat_map = Some(marking::heat_map(sheet, truth, &spots, &difficulty.by_place));
        }
        let mut budget = allowance.budget();
        let attempt = tiles::solve(sheet, *rules, method, &mut budget);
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
        if attempt.status == Status::TimeLimit {
            return Err(Stop::Time.into());
        }
    }
    Ok(())
}
