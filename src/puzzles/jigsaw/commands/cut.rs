use std::path::{Path, PathBuf};

use anyhow::{Error, Result, ensure};
use clap::{ArgGroup, Args};

use super::{
    files::{OutputFiles, was_written_with},
    inputs::{contents, load},
};
use crate::{
    catalog::{Params, Settings},
    command::{Exit, print, seed_or_fresh},
    output::write_together,
    puzzles::jigsaw::{
        layout::Frame,
        picture::opaque,
        pieces::scatter,
        tiles::Shuffled,
        variant::{Cut, Variant},
    },
};

const TILES_HEADER: &str = "piece,row,column,turns";

#[derive(Args)]
#[command(
    group = ArgGroup::new("size").args(["tile", "pieces"]).multiple(true).required(true),
    after_help = "Examples:\n  puzzlebench jigsaw cut photo.jpg --tile 28 --out sheet.png\n  \
                  puzzlebench jigsaw cut photo.jpg --pieces 100 --skew 10 --out table.jpg"
)]
pub(crate) struct Arguments {
    picture: PathBuf,
    /// The side of a tile, in pixels
    #[arg(long, value_name = "PX")]
    tile: Option<String>,
    /// About this many pieces; with --tile, the picture is scaled to make that many tiles
    #[arg(long, value_name = "N")]
    pieces: Option<String>,
    /// Pieces with any number of sides, on no grid
    #[arg(long, conflicts_with = "tile")]
    irregular: bool,
    /// Tiles are turned as well as shuffled; pieces always are
    #[arg(long)]
    rotations: bool,
    /// Take this per cent of the pieces away
    #[arg(long, value_name = "PERCENT")]
    missing: Option<String>,
    /// Add noise of this standard deviation, in 255ths
    #[arg(long, value_name = "N")]
    noise: Option<String>,
    /// Wear this many pixels off each edge; the sheet's tiles are smaller by twice that
    #[arg(long, value_name = "PX")]
    wear: Option<String>,
    /// Tilt the camera by this many degrees
    #[arg(long, value_name = "DEGREES", conflicts_with = "tile")]
    skew: Option<String>,
    /// [default: from the clock]
    #[arg(long)]
    seed: Option<u64>,
    /// Write the sheet or the photo here; JPEG would blur the edges of tiles
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write the true placement here [default: as --out, ending in -truth.csv]
    #[arg(long, value_name = "FILE")]
    truth: Option<PathBuf>,
}

impl Arguments {
    fn variant(&self) -> Result<Variant, String> {
        let given = [
            ("tile", &self.tile),
            ("pieces", &self.pieces),
            ("missing", &self.missing),
            ("noise", &self.noise),
            ("wear", &self.wear),
            ("skew", &self.skew),
        ];
        let mut params = Params::default();
        for spec in Variant::specs() {
            if let Some((_, Some(value))) = given.iter().find(|(name, _)| *name == spec.name) {
                params.set(&spec, value)?;
            }
        }
        let shaped = if self.irregular { Cut::Irregular } else { Cut::Regular };
        let cut = if self.tile.is_some() { Cut::Tiles } else { shaped };
        Ok(Variant { cut, rotations: self.rotations, ..Variant::from_params(&params) })
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let (variant, seed) = (arguments.variant().map_err(Error::msg)?, seed_or_fresh(arguments.seed));
    let out = &arguments.out;
    let mut targets = OutputFiles::sparing(std::slice::from_ref(&arguments.picture), None);
    let picture_file = targets.chosen(out)?;
    let path = arguments.truth.clone().unwrap_or_else(|| truth_beside(out));
    let truth_file = targets.outputs.claim(&path)?;
    let (picture, summary, truth) = if arguments.tile.is_none() {
        let (photo, truth) =
            load(&arguments.picture, |picture| scatter(&opaque(picture), &variant, seed))?;
        (photo.into(), format!("{} pieces", truth.entries.len()), truth.to_csv())
    } else {
        let Shuffled { sheet, truth, .. } =
            load(&arguments.picture, |picture| Shuffled::new(opaque(picture), &variant, seed))?;
        let (Frame { rows, columns }, size) = (sheet.frame, sheet.tile_size());
        let summary =
            format!("{} tiles of {size} pixels, {rows} rows of {columns}", sheet.tiles.len());
        let truth = format!("{TILES_HEADER}\n{}", truth.to_string().replace(' ', ","));
        (sheet.picture(), summary, truth)
    };
    // Where the user did not choose the name, only the unchanged truth of an earlier cut is replaced.
    ensure!(
        arguments.truth.is_some()
            || !path.is_file()
            || was_written_with(&path, out)
            || contents(&path).is_some_and(|old| old == truth.as_bytes()),
        "{} would be overwritten, and `cut` did not write it as it is; move it, or give --truth",
        path.display()
    );
    let picture = picture_file.encode(&picture, truth.as_bytes())?;
    write_together(&[(&picture_file.destination, &picture[..]), (&truth_file, truth.as_bytes())])?;
    print(format!("{}: {summary}, seed {seed}\ntruth: {}", out.display(), path.display()))?;
    Ok(Exit::Done)
}

fn truth_beside(out: &Path) -> PathBuf {
    let mut name = out.with_extension("").into_os_string();
    name.push("-truth.csv");
    name.into()
}
