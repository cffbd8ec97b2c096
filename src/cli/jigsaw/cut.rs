use std::{fs, path::PathBuf};

use anyhow::{Context, Error, Result};
use clap::{ArgGroup, Args};

use super::{load, save};
use crate::{
    cli::{Exit, options::seed_or_fresh, print},
    puzzles::jigsaw::{
        pieces::synthetic::scatter,
        tiles::Shuffled,
        variant::{self, Variant},
    },
    search::Params,
};

/// Cut a picture into shuffled tiles (with --tile), or into interlocking pieces in a synthetic photo
#[derive(Args)]
#[command(
    group = ArgGroup::new("size").args(["tile", "pieces"]).multiple(true).required(true),
    after_help = "Examples:\n  puzzlebench jigsaw cut photo.jpg --tile 28 --out sheet.png\n  \
                  puzzlebench jigsaw cut photo.jpg --pieces 100 --skew 10 --out table.jpg"
)]
pub(in crate::cli) struct Arguments {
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
        let mut params = Params::default();
        let shaped = if self.irregular { "irregular" } else { "regular" };
        params.set(&variant::CUT, if self.tile.is_some() { "tiles" } else { shaped })?;
        params.set(&variant::ROTATIONS, &self.rotations.to_string())?;
        let given = [
            (variant::TILE, &self.tile),
            (variant::PIECES, &self.pieces),
            (variant::MISSING, &self.missing),
            (variant::NOISE, &self.noise),
            (variant::WEAR, &self.wear),
            (variant::SKEW, &self.skew),
        ];
        for (spec, value) in given {
            value.as_ref().map(|value| params.set(&spec, value)).transpose()?;
        }
        Ok(Variant::new(&params))
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let (variant, seed) = (arguments.variant().map_err(Error::msg)?, seed_or_fresh(arguments.seed));
    let out = &arguments.out;
    let (summary, truth) = if arguments.tile.is_none() {
        let (photo, truth) =
            load(&arguments.picture, |picture| scatter(&picture.into_rgb8(), &variant, seed))?;
        save(photo, out)?;
        (format!("{} pieces", truth.entries.len()), truth.to_csv())
    } else {
        let Shuffled { sheet, truth, .. } =
            load(&arguments.picture, |picture| Shuffled::new(picture.into_rgb8(), &variant, seed))?;
        save(sheet.picture(), out)?;
        let (frame, size) = (sheet.frame, sheet.tile_size());
        (
            format!(
                "{} tiles of {size} pixels, {} rows of {}",
                sheet.tiles.len(),
                frame.rows,
                frame.columns
            ),
            format!("piece,row,column,turns\n{}", truth.to_string().replace(' ', ",")),
        )
    };
    let mut beside = out.with_extension("").into_os_string();
    beside.push("-truth.csv");
    let path = arguments.truth.clone().unwrap_or(beside.into());
    fs::write(&path, truth).with_context(|| format!("cannot write {}", path.display()))?;
    print(format!("{}: {summary}, seed {seed}\ntruth: {}", out.display(), path.display()))?;
    Ok(Exit::Done)
}
