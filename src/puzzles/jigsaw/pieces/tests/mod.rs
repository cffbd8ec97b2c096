mod finding;
mod solving;
mod truth;

use image::{GrayImage, Luma, Rgb, RgbImage, imageops};

use super::{
    approach::Approach,
    finding::segment,
    geometry::{Point, point},
    listing::Listing,
    piece::{Flaw, Piece},
    *,
};
use crate::{
    domain::Metrics,
    puzzles::jigsaw::{
        Jigsaw, best_solver,
        variant::{Cut, Variant},
        vision::Vision,
    },
    search::{Budget, Limits, Params, Status},
};

fn cat() -> RgbImage {
    let file = include_bytes!("../../../../../corpora/jigsaw/photos/chelsea.png");
    image::load_from_memory(file).unwrap().into_rgb8()
}

fn photo(cut: Cut, pieces: usize, change: impl FnOnce(&mut Variant)) -> (RgbImage, Listing) {
    let mut variant = Variant { cut, pieces, noise: 3, ..Variant::default() };
    change(&mut variant);
    synthetic::scatter(&cat(), &variant, 5).unwrap()
}

fn unlimited() -> Budget {
    Budget::new(Limits::default())
}

fn solved(pieces: &[Piece], truth: &Listing, algorithm: &str, settings: &str) -> (Status, Metrics) {
    let mut solver = crate::domain::Solver { algorithm: algorithm.into(), ..best_solver(true) };
    solver.params = Params::of_key(settings);
    let method = Jigsaw::new().method(&solver, 1).unwrap();
    let (assembly, attempt) =
        solve(pieces, 1, &Approach::new(&method, Vision::Colour), &mut unlimited());
    (attempt.status, Listing::of(&assembly).scores(truth))
}

fn assembled(pieces: &[Piece]) -> (assembly::Assembly<'_>, Status) {
    let method = Jigsaw::new().method(&best_solver(true), 1).unwrap();
    let (assembly, attempt) =
        solve(pieces, 1, &Approach::new(&method, Vision::Colour), &mut unlimited());
    (assembly, attempt.status)
}
