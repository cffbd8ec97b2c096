//! Reading the photos of one puzzle, and telling the user about its pieces.

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::files::{PictureFile, load};
use crate::{
    cli::allowance::Allowance,
    puzzles::jigsaw::pieces::{
        drawing,
        finding::{no_pieces, pieces_in, segment},
        photos::numbered,
        piece::Piece,
    },
    search::Stop,
};

pub(super) struct Photos {
    pub paths: Vec<PathBuf>,
    pub pieces: Vec<Piece>,
}

impl Photos {
    /// In a folder, a picture without pieces is passed over: it may be the one on the box.
    pub fn read(paths: Vec<PathBuf>, named: &[PathBuf], threads: usize) -> Result<Self> {
        let pieces_of = |path: &PathBuf| {
            if named.contains(path) {
                return load(path, segment);
            }
            load(path, pieces_in).inspect(|pieces| {
                if pieces.is_empty() {
                    eprintln!("warning: {}", no_pieces().in_file(path.display()));
                }
            })
        };
        // Few threads, since each may hold a very large photo.
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads.min(paths.len()).min(4)).build()?;
        let found: Vec<_> = pool.install(|| paths.par_iter().map(pieces_of).collect());
        let pieces = numbered(found.into_iter().collect::<Result<Vec<_>, _>>()?)?;
        Ok(Self { paths, pieces })
    }

    /// As [`Self::read`], unless a limit ends it. The photos are kept for good, since work that is
    /// abandoned later may still look at them.
    pub fn read_within(
        allowance: Allowance,
        paths: Vec<PathBuf>,
        named: &[PathBuf],
        threads: usize,
    ) -> Result<Result<&'static Self, Stop>> {
        let named = named.to_vec();
        match allowance.run(move || Self::read(paths, &named, threads)) {
            Ok(photos) => Ok(Ok(Box::leak(Box::new(photos?)))),
            Err(stop) => Ok(Err(stop)),
        }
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

    /// Draws each photo with its numbers, given a file for each. Among several photos, one of a single
    /// piece needs none.
    pub fn overlays(
        &self,
        files: Vec<PictureFile>,
    ) -> impl Iterator<Item = Result<(PictureFile, Vec<u8>)>> {
        let is_needed = |photo: usize| self.paths.len() == 1 || self.in_photo(photo).count() > 1;
        files.into_iter().enumerate().filter(move |(photo, _)| is_needed(*photo)).map(
            |(photo, file)| {
                let picture = load(&self.paths[photo], |picture| Ok(picture.into_rgb8()))?;
                file.holding(drawing::overlay(&picture, self.in_photo(photo)))
            },
        )
    }
}

pub(super) fn tenths(value: f32) -> f64 {
    (f64::from(value) * 10.0).round() / 10.0
}
