//! Reading the photos of one puzzle, and telling the user about its pieces.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{destination, load, pictures_in, save};
use crate::puzzles::jigsaw::pieces::{drawing, photos::numbered, piece::Piece, segment::segment};

pub(super) struct Photos {
    pub paths: Vec<PathBuf>,
    pub pieces: Vec<Piece>,
}

impl Photos {
    /// In a folder, a picture without pieces is passed over: it may be the one on the box.
    pub fn read(named: &[PathBuf], threads: usize) -> Result<Self> {
        let paths = pictures_in(named)?;
        let pieces_of = |path: &PathBuf| {
            load(path, |photo| match segment(photo) {
                Err(error) if !named.contains(path) => {
                    eprintln!("warning: {}", error.in_file(path.display()));
                    Ok(Vec::new())
                }
                other => other,
            })
        };
        // Few threads, since each may hold a very large photo.
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads.min(paths.len()).min(4)).build()?;
        let found: Vec<_> = pool.install(|| paths.par_iter().map(pieces_of).collect());
        let pieces = numbered(found.into_iter().collect::<Result<Vec<_>, _>>()?)?;
        Ok(Self { paths, pieces })
    }

    pub fn entry(&self, number: usize) -> Value {
        let piece = &self.pieces[number];
        json!({
            "piece": number, "photo": piece.photo, "file": self.paths[piece.photo].to_string_lossy(),
            "photo_x": tenths(piece.centre.x), "photo_y": tenths(piece.centre.y), "area": piece.area as u64,
            "flaw": piece.flaw.map(|flaw| flaw.name()),
        })
    }

    pub fn flaws(&self) -> Vec<String> {
        let flawed = self
            .pieces
            .iter()
            .enumerate()
            .filter_map(|(number, piece)| Some((number, piece, piece.flaw?)));
        let name = |piece: &Piece| self.paths[piece.photo].display();
        flawed
            .map(|(number, piece, flaw)| {
                format!("piece {number} in {} {}", name(piece), flaw.explanation())
            })
            .collect()
    }

    pub fn in_photo(&self, photo: usize) -> impl Iterator<Item = (usize, &Piece)> + Clone {
        self.pieces.iter().enumerate().filter(move |(_, piece)| piece.photo == photo)
    }

    pub fn save_overlay(&self, photo: usize, path: &Path) -> Result<()> {
        let picture = load(&self.paths[photo], |picture| Ok(picture.into_rgb8()))?;
        save(drawing::overlay(&picture, self.in_photo(photo)), path)
    }

    /// Writes `NAME-pieces.png` for each photo. Among several photos, one of a single piece needs none.
    pub fn save_overlays(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut written: Vec<PathBuf> = Vec::new();
        for photo in
            (0..self.paths.len()).filter(|&n| self.paths.len() == 1 || self.in_photo(n).count() > 1)
        {
            let named = |suffix: &str| {
                destination(None, false, &self.paths[photo], suffix).map(|name| folder.join(name))
            };
            let path = named("pieces")
                .filter(|path| !written.contains(path))
                .or(named(&format!("{photo}-pieces")));
            path.as_ref().map(|path| self.save_overlay(photo, path)).transpose()?;
            written.extend(path);
        }
        Ok(written)
    }
}

pub(super) fn tenths(value: f32) -> f64 {
    (f64::from(value) * 10.0).round() / 10.0
}
