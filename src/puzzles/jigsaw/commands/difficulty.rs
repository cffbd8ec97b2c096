use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::{Value, json};

use super::{
    drawings::draw_within,
    files::{OutputFiles, PictureFile},
    inputs::{Input, paths_of, pictures_in, tile_size},
    ranking::{ChartFiles, Ranking},
    rate_tiles::{Cutting, Rater},
    ratings::Ratings,
};
use crate::{
    command::{Exit, LimitFlags, print, up_to},
    output::make_folder,
    puzzles::jigsaw::{
        pieces::with_legend,
        solvers::{Jigsaw, best_solver},
        tiles::sheet::MOST_TILES,
        vision::Vision,
    },
    search::Status,
};

#[derive(Args)]
#[command(after_help = "Examples:\n  puzzlebench jigsaw difficulty photo.jpg --tile 28\n  \
                        puzzlebench jigsaw difficulty holiday-pictures --pieces 500")]
pub(crate) struct Arguments {
    /// Pictures, or folders of them. With neither --tile nor --pieces, photos of one puzzle's pieces
    #[arg(required = true, value_name = "PICTURE")]
    pub(super) pictures: Vec<PathBuf>,
    /// The side of a tile, in pixels
    #[arg(long, value_name = "PX", value_parser = tile_size())]
    tile: Option<u32>,
    /// About this many tiles, whatever the size of the picture. Shifts the grid, and gives intervals
    #[arg(long, value_name = "N", value_parser = up_to(MOST_TILES as usize), conflicts_with = "tile")]
    pieces: Option<usize>,
    /// Tiles are turned as well as shuffled
    #[arg(long)]
    rotations: bool,
    /// Only this mode beside colour: protanopia, deuteranopia, tritanopia, grey, or shape for no picture
    #[arg(long, value_name = "MODE", value_parser = Vision::spelled)]
    pub(super) vision: Option<Vision>,
    /// Write the heat map here, or for several pictures those and a ranking into this folder [default: NAME-heat.png, but none with --json]
    #[arg(long, value_name = "PATH")]
    pub(super) out: Option<PathBuf>,
    #[command(flatten)]
    pub(super) limits: LimitFlags,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
}

impl Arguments {
    /// How a picture is cut into tiles, or `None` for photos of pieces.
    pub(super) fn cutting(&self) -> Option<Cutting> {
        self.tile.map(Cutting::Tile).or(self.pieces.map(Cutting::Pieces))
    }

    /// Colour first, since it is the baseline for the others.
    pub(super) fn modes(&self, all: &[Vision]) -> Vec<Vision> {
        let mut modes = self.vision.map_or(all.to_vec(), |vision| vec![Vision::Colour, vision]);
        modes.dedup();
        modes
    }
}

pub(super) fn run(jigsaw: &Jigsaw, arguments: &Arguments, cutting: Cutting) -> Result<Exit> {
    let rater = Rater {
        method: jigsaw.method(&best_solver(false), 1)?,
        cutting,
        rotations: arguments.rotations,
        modes: arguments.modes(&Vision::ALL[..5]),
        asked: arguments.vision.unwrap_or(Vision::Colour),
        limits: arguments.limits.for_command(),
    };
    let inputs = pictures_in(&arguments.pictures)?;
    let paths = paths_of(&inputs);
    let is_one = arguments.pictures == paths && paths.len() == 1;
    let (heat_files, chart_files) = files(&paths, is_one, arguments)?;
    let (mut rated, mut heat_files) = (Vec::new(), heat_files.into_iter());
    for input in &inputs {
        let heat_file = heat_files.next();
        let (ratings, heat_map) = match rater.rate(input).map_err(|error| error.in_file(input)) {
            Err(error) if !is_one => {
                eprintln!("{}", error.annotated());
                continue;
            }
            other => other?,
        };
        let heat_path = match heat_map.zip(heat_file) {
            Some((map, file)) => {
                let draw = move || Ok(vec![file.with_drawing(with_legend(&map))?]);
                draw_within(rater.limits, draw)?.pop()
            }
            None => None,
        };
        if !arguments.json {
            let drawn =
                heat_path.map(|path| format!("\nheat map: {}", path.display())).unwrap_or_default();
            let gap = if rated.is_empty() { "" } else { "\n" };
            print(format!("{gap}{input}: {}{drawn}", ratings.lines().join("\n")))?;
        }
        rated.push((input, ratings));
    }
    let ranking = Ranking::of(&rated);
    if arguments.json {
        print(json(&rated, &ranking, is_one).to_string())?;
    }
    if paths.len() > 1 && !ranking.is_empty() {
        let mut lines = ranking.lines(rater.asked);
        if let Some(files) = chart_files {
            let written = files.write(ranking.chart(rater.asked, rater.description()))?;
            lines.extend(written.iter().map(|path| format!("chart: {}", path.display())));
        }
        if !arguments.json {
            print(format!("\n{}", lines.join("\n")))?;
        }
    }
    let unreadable = inputs.len() - rated.len();
    ensure!(unreadable == 0, "{unreadable} of {} pictures could not be rated", paths.len());
    Ok(Exit::done_if(rated.iter().all(|(_, ratings)| ratings.status == Status::Solved)))
}

fn json(rated: &[(&Input, Ratings)], ranking: &Ranking, is_one: bool) -> Value {
    let mut entries = Vec::new();
    for (number, (input, ratings)) in rated.iter().enumerate() {
        let mut entry = ratings.json();
        entry["picture"] = input.path.to_string_lossy().into();
        entry["page"] = input.page.map(|page| page + 1).into();
        if is_one {
            return entry;
        }
        entry["rank"] = ranking.rank_of(number).into();
        entries.push(entry);
    }
    json!({ "pictures": entries })
}

/// A heat map for each picture and a chart for several, or nothing at all.
fn files(
    paths: &[PathBuf],
    is_one: bool,
    arguments: &Arguments,
) -> Result<(Vec<PictureFile>, Option<ChartFiles>)> {
    let mut targets = OutputFiles::sparing(paths, None);
    let folder = match arguments.out.as_deref() {
        chosen if is_one => {
            let file = targets.for_main(chosen, arguments.json, &paths[0], "heat")?;
            return Ok((Vec::from_iter(file), None));
        }
        Some(folder) => make_folder(folder).map(|()| folder)?,
        None if arguments.json => return Ok((Vec::new(), None)),
        None => Path::new(""),
    };
    let chart = (paths.len() > 1).then(|| ChartFiles::claim(&mut targets, folder)).transpose()?;
    Ok((targets.for_each(folder, "heat")?, chart))
}
