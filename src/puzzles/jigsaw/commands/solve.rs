use std::path::PathBuf;

use anyhow::{Error, Result, ensure};
use clap::Args;

use super::{cores, registered, solve_pieces, solve_tiles, tile_size};
use crate::{
    command::{Exit, options::up_to, solving::SolverFlags},
    domain::Registry,
    puzzles::jigsaw::best_solver,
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
    pub(super) frame: Option<solve_tiles::GivenFrame>,
    /// The true placement, as `cut` writes it: score the answer, and mark wrong joins of tiles
    #[arg(long, value_name = "FILE")]
    pub(super) truth: Option<PathBuf>,
    /// Write the assembly as a new truth.csv, to correct and keep with the photos
    #[arg(long, value_name = "FILE", conflicts_with = "tile")]
    pub(super) write_truth: Option<PathBuf>,
    /// Write the assembled picture here, and for photos the numbered guides beside it [default: NAME-solved.png, but none with --json]
    #[arg(long, value_name = "FILE")]
    pub(super) out: Option<PathBuf>,
    /// The answer is the same with any number [default: one a core]
    #[arg(long, value_name = "N", value_parser = up_to(256))]
    pub(super) threads: Option<usize>,
    #[command(flatten)]
    pub(super) flags: SolverFlags,
}

pub(super) fn run(registry: &Registry, arguments: &Arguments) -> Result<Exit> {
    let domain = registry.domain("jigsaw").map_err(Error::msg)?;
    let threads = arguments.threads.unwrap_or_else(cores);
    let solver = arguments.flags.solver(domain, best_solver(arguments.tile.is_none()))?;
    ensure!(
        !domain.catalog().algorithm(&solver.algorithm).is_ok_and(|algorithm| algorithm.given_truth),
        "{} solves nothing; use `jigsaw difficulty`",
        solver.algorithm
    );
    let method = registered(registry).method(&solver, threads)?;
    let Some(tile) = arguments.tile else {
        return solve_pieces::run(arguments, &solver, &method, threads);
    };
    ensure!(arguments.pictures.len() == 1, "tiles come in one sheet");
    solve_tiles::run(arguments, tile, &solver, &method)
}
