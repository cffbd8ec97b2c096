//! Telling the pictures that the commands drew from those that a user took, so that an answer is
//! never read as a puzzle.

use std::path::{Path, PathBuf};

use image::{Rgb, RgbImage};

use super::picture;
use crate::input::bundle;

/// Every drawing has this near the start or the end of its file.
pub(crate) const MARK: &str = "puzzlebench drawing, not a puzzle";
/// How near that is, in bytes.
const MARK_WITHIN: usize = 512;

/// Gives a file's contents, if it can be read.
pub(crate) type Reader<'a> = &'a dyn Fn(&Path) -> Option<Vec<u8>>;

fn is_marked(bytes: &[u8]) -> bool {
    let ends = [bytes.chunks(MARK_WITHIN).next(), bytes.rchunks(MARK_WITHIN).next()];
    ends.into_iter().flatten().any(|end| end.windows(MARK.len()).any(|at| at == MARK.as_bytes()))
}

/// Whether the file at `path` is a drawing. `others` are the pictures that it may have been made from.
pub(crate) fn is_drawing(path: &Path, others: &[PathBuf], read: Reader) -> bool {
    read(path)
        .is_some_and(|bytes| is_marked(&bytes) || is_unmarked_drawing(path, &bytes, others, read))
}

/// Version 0.1 left no mark. A name alone proves nothing: `owl-pieces.png` may well be a photo.
fn is_unmarked_drawing(path: &Path, bytes: &[u8], others: &[PathBuf], read: Reader) -> bool {
    const BACKDROP: u8 = 110;
    const OUTLINES: [Rgb<u8>; 2] = [Rgb([0, 255, 90]), Rgb([255, 0, 255])];
    let Some(stem) = path.file_stem().and_then(|stem| stem.to_str()) else { return false };
    let named =
        |stem: &str| others.iter().find(|other| other.file_stem().is_some_and(|own| own == stem));
    let (source, kind) = match stem.rsplit_once('-') {
        Some(parts @ (_, "solved" | "guide" | "heat" | "pieces"))
            if path.extension().is_some_and(|ending| ending == "png") =>
        {
            parts
        }
        _ if named(&format!("{stem}-guide")).is_some() => (stem, "guided"),
        _ => return false,
    };
    let Ok(drawn) = picture::decode(bytes) else { return false };
    let is_backdrop = |pixel: &Rgb<u8>| pixel.0.iter().all(|value| value.abs_diff(BACKDROP) < 3);
    let is_assembly = drawn.rows().take(2).flatten().all(is_backdrop);
    let is_outlined = || drawn.pixels().filter(|pixel| OUTLINES.contains(pixel)).count() >= 20;
    // Tiles that are only moved keep the sum of their colours.
    let sum = |picture: &RgbImage| picture.iter().map(|&value| u64::from(value)).sum::<u64>();
    match kind {
        "pieces" => is_outlined(),
        "heat" => is_assembly || drawn.pixels().all(|&Rgb([red, green, _])| red >= green.max(45)),
        "solved" if !is_assembly => named(source)
            .and_then(|sheet| picture::decode(&read(sheet)?).ok())
            .is_some_and(|sheet| sum(&sheet) == sum(&drawn) || is_outlined()),
        _ => is_assembly,
    }
}

/// A corpus's picture or bundled folder without the drawings, unless it is a drawing itself.
pub(super) fn without_drawings(source: Vec<u8>) -> Option<Vec<u8>> {
    let Some(files) = bundle::unpack(&source) else {
        return (!is_marked(&source)).then_some(source);
    };
    let names: Vec<PathBuf> = files.iter().map(|(name, _)| name.clone()).collect();
    let read =
        |path: &Path| files.iter().find(|(name, _)| name == path).map(|file| file.1.to_vec());
    Some(bundle::pack(files.iter().filter(|(name, _)| !is_drawing(name, &names, &read)).cloned()))
}
