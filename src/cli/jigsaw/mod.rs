mod cut;
mod difficulty;
mod photos;
mod rate_pieces;
mod ratings;
mod segment;
mod solve;
mod solve_pieces;
mod solve_tiles;

use std::{
    ffi::OsString,
    fs::File,
    io::BufWriter,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use clap::{Subcommand, builder::RangedI64ValueParser};
use image::{DynamicImage, codecs::jpeg::JpegEncoder};

use super::Exit;
use crate::{
    input::{InputError, read_bytes},
    puzzles::{
        Registry,
        jigsaw::{
            picture,
            tiles::sheet::{LARGEST_TILE, SMALLEST_TILE},
        },
    },
};

#[derive(Subcommand)]
pub(super) enum Command {
    Solve(solve::Arguments),
    Segment(segment::Arguments),
    Cut(cut::Arguments),
    Difficulty(difficulty::Arguments),
}

pub(super) fn run(registry: &Registry, command: Command) -> Result<Exit> {
    match command {
        Command::Solve(arguments) => solve::run(registry, &arguments),
        Command::Segment(arguments) => segment::run(&arguments),
        Command::Cut(arguments) => cut::run(&arguments),
        Command::Difficulty(arguments) => difficulty::run(&arguments),
    }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

fn tile_size() -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(SMALLEST_TILE as i64..=LARGEST_TILE as i64)
}

/// Reads a picture and makes something of it. An error in either names the file.
fn load<T>(
    path: &Path,
    make: impl FnOnce(DynamicImage) -> Result<T, InputError>,
) -> Result<T, InputError> {
    let read = || make(picture::decode_any(&read_bytes(path, picture::LARGEST_FILE)?)?);
    read().map_err(|error| error.in_file(path.display()))
}

/// The format follows the name's ending. A picture with transparent cells needs one that keeps them.
fn save(picture: impl Into<DynamicImage>, path: &Path) -> Result<()> {
    let picture = picture.into();
    let is_jpeg = image::ImageFormat::from_path(path).is_ok_and(|f| f == image::ImageFormat::Jpeg);
    anyhow::ensure!(
        !(is_jpeg && picture.color().has_alpha()),
        "{}: JPEG cannot hold the empty cells; use PNG",
        path.display()
    );
    let write = || match is_jpeg {
        // The usual quality of 75 is too little for edges.
        true => picture.write_with_encoder(JpegEncoder::new_with_quality(
            BufWriter::new(File::create(path)?),
            92,
        )),
        false => picture.save(path),
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Where a picture goes: where the user said, or else, unless the output is JSON for a program, to
/// the current folder under the name of the input with `suffix`.
fn destination(chosen: Option<&Path>, json: bool, input: &Path, suffix: &str) -> Option<PathBuf> {
    let derived = || {
        let mut name = OsString::from(input.file_stem().unwrap_or("jigsaw".as_ref()));
        name.push(format!("-{suffix}.png"));
        PathBuf::from(name)
    };
    chosen.map(Path::to_owned).or_else(|| (!json).then(derived))
}

/// The files that are named, and the pictures directly in the folders that are, in natural order.
fn pictures_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut pictures = Vec::new();
    for path in paths {
        if !path.is_dir() {
            pictures.push(path.clone());
            continue;
        }
        let entries = path.read_dir().with_context(|| format!("cannot read {}", path.display()))?;
        let mut found: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        found.retain(|file| file.is_file() && picture::is_named_as_one(file));
        anyhow::ensure!(!found.is_empty(), "{} holds no picture", path.display());
        alphanumeric_sort::sort_path_slice(&mut found);
        pictures.extend(found);
    }
    Ok(pictures)
}
