//! The arguments of `solve`, for tiles and for photos of pieces.

use std::{path::PathBuf, str::FromStr};

use anyhow::{Result, ensure};
use clap::Args;

use super::inputs::tile_size;
use crate::{
    command::{SolverFlags, cores, up_to},
    domain::Solver,
    input::{Bytes, InputError, read_text},
    puzzles::jigsaw::{
        difficulty,
        layout::Frame,
        method::Method,
        solvers::{Jigsaw, best_solver},
    },
};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  puzzlebench jigsaw solve sheet.png --tile 28 --out solved.png\n  \
                        puzzlebench jigsaw solve scan-1.jpg scan-2.jpg"
)]
pub(crate) struct Arguments {
    /// The sheet, or the photos, or a folder of photos
    #[arg(required = true, value_name = "PICTURE")]
    pub(super) pictures: Vec<PathBuf>,
    /// The side of a tile, in pixels. A wholly transparent cell holds no tile
    #[arg(long, value_name = "PX", value_parser = tile_size())]
    pub(super) tile: Option<u32>,
    /// Tiles are turned as well as shuffled
    #[arg(long, requires = "tile")]
    pub(super) rotations: bool,
    /// The finished picture in tiles, such as 18x24, or `unknown` [default: as the sheet]
    #[arg(long, value_name = "ROWSxCOLUMNS", requires = "tile")]
    pub(super) frame: Option<GivenFrame>,
    /// The true placement, as `cut` writes it: score the answer, and mark wrong joins of tiles
    #[arg(long, value_name = "FILE")]
    pub(super) truth: Option<PathBuf>,
    /// Write the assembly as a new truth.csv, to correct and keep with the photos
    #[arg(long, value_name = "FILE", conflicts_with = "tile")]
    pub(super) write_truth: Option<PathBuf>,
    /// Write the assembled picture here, and for photos the numbered guides beside it [default: NAME-solved.png, but none with --json]
    #[arg(long, value_name = "FILE")]
    pub(super) out: Option<PathBuf>,
    /// The answer is the same with any number [default: one per core]
    #[arg(long, value_name = "N", value_parser = up_to(256))]
    pub(super) threads: Option<usize>,
    #[command(flatten)]
    pub(super) flags: SolverFlags,
}

impl Arguments {
    /// Parses the file of `--truth`, if one is given.
    pub(super) fn truth<T>(
        &self,
        parse: impl Fn(&str) -> Result<T, InputError>,
    ) -> Result<Option<T>> {
        let Some(path) = &self.truth else { return Ok(None) };
        let parsed = read_text(path, Bytes::mib(16)).and_then(|text| parse(&text));
        Ok(Some(parsed.map_err(|error| error.in_file(path.display()))?))
    }

    pub(super) fn solver(&self, jigsaw: &Jigsaw) -> Result<(Solver, Method)> {
        let solver = self.flags.solver(jigsaw, best_solver(self.tile.is_none()))?;
        let name = &solver.algorithm;
        ensure!(name != difficulty::INFO.name(), "{name} solves nothing; use `jigsaw difficulty`");
        let method = jigsaw.method(&solver, self.threads.unwrap_or_else(cores))?;
        Ok((solver, method))
    }
}

#[derive(Clone, Copy)]
pub(super) struct GivenFrame(pub Option<Frame>);

impl FromStr for GivenFrame {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let count = |text: &str| text.parse::<u16>().ok().filter(|&n| n > 0).map(i32::from);
        let frame = text.split_once(['x', 'X']).and_then(|(rows, columns)| {
            Some(Frame { rows: count(rows)?, columns: count(columns)? })
        });
        (frame.is_some() || text == "unknown")
            .then_some(Self(frame))
            .ok_or("give a size such as 18x24, or `unknown`")
    }
}
