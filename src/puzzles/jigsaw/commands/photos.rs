//! Reading the photos of one puzzle, and telling the user about its pieces.

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{files::PictureFile, inputs::Input};
use crate::{
    command::CommandLimits,
    puzzles::jigsaw::pieces::{
        Piece, diagnosis::passed_over, drawing, no_pieces, numbered, pieces_in,
    },
    search::Stop,
};

pub(super) struct Photos {
    pub inputs: Vec<Input>,
    pub pieces: Vec<Piece>,
}

impl Photos {
    /// A picture without pieces is passed over, unless all are so: it may be the one on the box.
    pub fn read(inputs: Vec<Input>, threads: usize) -> Result<Self> {
        // Few threads, since each may hold a very large photo.
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads.min(inputs.len()).min(4))
            .build()?;
        let found: Vec<_> =
            pool.install(|| inputs.par_iter().map(|input| input.load(pieces_in)).collect());
        let found = found.into_iter().collect::<Result<Vec<_>, _>>()?;
        for (input, _) in inputs.iter().zip(&found).filter(|(_, pieces)| pieces.is_empty()) {
            if inputs.len() == 1 {
                return Err(no_pieces().in_file(input).into());
            }
            eprintln!("warning: passing over {}", no_pieces().in_file(input));
        }
        Ok(Self { inputs, pieces: numbered(found)? })
    }

    /// As [`Self::read`], unless a limit ends it. The photos are leaked, since a drawing thread
    /// that is abandoned at a limit may still read them.
    pub fn read_within(
        limits: CommandLimits,
        inputs: Vec<Input>,
        threads: usize,
    ) -> Result<Result<&'static Self, Stop>> {
        match limits.run(move || Self::read(inputs, threads)) {
            Ok(photos) => Ok(Ok(Box::leak(Box::new(photos?)))),
            Err(stop) => Ok(Err(stop)),
        }
    }

    pub fn entry(&self, number: usize) -> Value {
        let piece = &self.pieces[number];
        json!({
            "piece": number, "photo": piece.photo, "file": self.inputs[piece.photo].path.to_string_lossy(),
            "page": self.inputs[piece.photo].page.map(|page| page + 1),
            "photo_x": tenths(piece.centre.x), "photo_y": tenths(piece.centre.y), "area": piece.area as u64,
            "flaw": piece.flaw.map(|flaw| flaw.name()),
        })
    }

    /// The photos in which no piece was found.
    pub fn passed_over(&self) -> Vec<Value> {
        let entry = |photo: usize| {
            let Input { path, page, .. } = &self.inputs[photo];
            json!({ "photo": photo, "file": path.to_string_lossy(), "page": page.map(|page| page + 1) })
        };
        passed_over(self.pieces.iter(), self.inputs.len()).into_iter().map(entry).collect()
    }

    pub fn flaws(&self) -> Vec<String> {
        let line = |(number, piece): (usize, &Piece)| {
            let flaw = piece.flaw?.explanation();
            Some(format!("piece {number} in {} {flaw}", self.inputs[piece.photo]))
        };
        self.pieces.iter().enumerate().filter_map(line).collect()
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
        let is_needed = |photo: usize| self.inputs.len() == 1 || self.in_photo(photo).count() > 1;
        files.into_iter().enumerate().filter(move |(photo, _)| is_needed(*photo)).map(
            |(photo, file)| {
                let picture = self.inputs[photo].load(|picture| Ok(picture.into_rgb8()))?;
                file.with_drawing(drawing::overlay(&picture, self.in_photo(photo)))
            },
        )
    }
}

pub(super) fn tenths(value: f32) -> f64 {
    (f64::from(value) * 10.0).round() / 10.0
}
