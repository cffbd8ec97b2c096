//! The pictures that a command reads.

use std::{
    fmt,
    fs::File,
    io::BufReader,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use image::DynamicImage;

use crate::{
    input::{InputError, read_bytes},
    puzzles::jigsaw::{
        own_drawings,
        picture::{self, HEIC},
        tiles::sheet::{LARGEST_TILE, SMALLEST_TILE},
    },
};

/// A file of one picture, or a page of a file.
#[derive(Clone)]
pub(super) struct Input {
    pub path: PathBuf,
    /// From 0, if the file has several.
    pub page: Option<usize>,
}

impl Input {
    /// As [`load`].
    pub fn load<T>(
        &self,
        make: impl FnOnce(DynamicImage) -> Result<T, InputError>,
    ) -> Result<T, InputError> {
        let Some(page) = self.page else { return load(&self.path, make) };
        let read =
            || make(picture::decode_page(&read_bytes(&self.path, picture::LARGEST_FILE)?, page)?);
        read().map_err(|error| error.in_file(self))
    }

    fn pages_of(path: PathBuf) -> Vec<Self> {
        // A pipe could be read only once. What is wrong with a file is said when it is loaded.
        let file = path.is_file().then(|| File::open(&path).ok()).flatten();
        let pages =
            file.and_then(|file| picture::count_pages(BufReader::new(file)).ok()).unwrap_or(1);
        (0..pages)
            .map(|page| Self { path: path.clone(), page: (pages > 1).then_some(page) })
            .collect()
    }
}

impl fmt::Display for Input {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.path.display())?;
        self.page.map_or(Ok(()), |page| write!(out, " (page {})", page + 1))
    }
}

/// One path per input, so a file with several pages is repeated.
pub(super) fn paths_of(inputs: &[Input]) -> Vec<PathBuf> {
    inputs.iter().map(|input| input.path.clone()).collect()
}

/// Reads a picture and makes something of it. An error in either names the file.
pub(super) fn load<T>(
    path: &Path,
    make: impl FnOnce(DynamicImage) -> Result<T, InputError>,
) -> Result<T, InputError> {
    let read = || make(picture::decode_any(&read_bytes(path, picture::LARGEST_FILE)?)?);
    read().map_err(|error| error.in_file(path.display()))
}

/// The contents of an ordinary file. A pipe could be read only once.
pub(super) fn contents(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then(|| read_bytes(path, picture::LARGEST_FILE).ok())?
}

pub(super) fn is_drawing(path: &Path) -> bool {
    contents(path).is_some_and(|file| own_drawings::is_drawing(&file))
}

/// The files that are named, and the pictures directly in the folders that are, in natural order.
/// Our own drawings are left out, since `*` names them too, unless nothing else is named.
pub(super) fn pictures_in(paths: &[PathBuf]) -> Result<Vec<Input>> {
    let (mut pictures, mut drawings) = (Vec::new(), Vec::new());
    for path in paths {
        if !path.is_dir() {
            let is_drawn = paths.len() > 1 && is_drawing(path);
            if is_drawn { &mut drawings } else { &mut pictures }.push(path.clone());
            continue;
        }
        let (drawn, taken): (Vec<_>, Vec<_>) =
            in_folder(path)?.into_iter().partition(|file| is_drawing(file));
        let but = if drawn.is_empty() { "" } else { " but those that puzzlebench drew" };
        ensure!(!taken.is_empty(), "{} holds no picture{but}", path.display());
        pictures.extend(taken);
        drawings.extend(drawn);
    }
    if pictures.is_empty() {
        pictures = drawings;
    } else if let Some(first) = drawings.first() {
        let count = drawings.len();
        eprintln!(
            "note: passing over {count} picture(s) that puzzlebench drew, such as {}",
            first.display()
        );
    }
    Ok(pictures.into_iter().flat_map(Input::pages_of).collect())
}

fn in_folder(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
    let mut found: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    found.retain(|file| file.is_file());
    alphanumeric_sort::sort_path_slice(&mut found);
    for file in found.iter().filter(|file| picture::has_ending(file, HEIC.extensions)) {
        eprintln!("warning: passing over {}: {}", file.display(), HEIC.advice);
    }
    found.retain(|file| picture::is_named_as_one(file));
    Ok(found)
}

/// The parser of `--tile`.
pub(super) fn tile_size() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(SMALLEST_TILE as i64..=LARGEST_TILE as i64)
}
