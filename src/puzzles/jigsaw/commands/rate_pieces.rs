//! `difficulty` for photos of pieces.

use std::path::PathBuf;

use anyhow::Result;

use super::{
    difficulty::Arguments,
    drawings::draw_within,
    files::OutputFiles,
    inputs::{paths_of, pictures_in},
    photos::Photos,
    ratings::{Rating, Ratings, SolverRun},
};
use crate::{
    command::{Exit, cores, print},
    puzzles::jigsaw::{
        pieces::{self, Approach, Listing, Style, drawing, rating, with_legend},
        solvers::{Jigsaw, best_solver},
        vision::Vision,
    },
    search::Status,
};

/// Every mode is rated against the assembly that was made in colour.
pub(super) fn run(jigsaw: &Jigsaw, arguments: &Arguments) -> Result<Exit> {
    let hint = "to rate a picture, give --tile or --pieces";
    let (limits, inputs) = (arguments.limits.for_command(), pictures_in(&arguments.pictures)?);
    let heat_file = OutputFiles::sparing(&paths_of(&inputs), None).for_main(
        arguments.out.as_deref(),
        arguments.json,
        &arguments.pictures[0],
        "heat",
    )?;
    let mut ratings = Ratings::new(arguments.vision.unwrap_or(Vision::Colour));
    let read = Photos::read_within(limits, inputs, cores());
    let photos = match read.map_err(|error| anyhow::anyhow!("{error}; {hint}"))? {
        Ok(photos) => photos,
        Err(stop) => {
            ratings.status = stop.into();
            return show(&ratings, &[], arguments.json);
        }
    };
    anyhow::ensure!(photos.pieces.len() > 1, "found only one piece; {hint}");
    let method = jigsaw.method(&best_solver(true), 1)?;

    let trial = |vision| {
        let mut budget = limits.budget();
        let (assembly, attempt) = pieces::solve(
            &photos.pieces,
            photos.inputs.len(),
            &Approach::new(&method, vision),
            &mut budget,
        );
        (assembly, attempt.status, SolverRun::of(&budget))
    };
    let (assembly, status, in_colour) = trial(Vision::Colour);
    (ratings.status, ratings.pieces) = (status, Some(photos.pieces.len()));
    for vision in arguments.modes(&Vision::ALL).into_iter().filter(|_| status == Status::Solved) {
        let solver = if vision == Vision::Colour {
            Some(in_colour)
        } else {
            let (own, status, run) = trial(vision);
            let neighbour_accuracy =
                Listing::of(&own).scores(&Listing::of(&assembly))["neighbour_accuracy"];
            // What a limit cut short says nothing about the mode.
            let has_ended = matches!(status, Status::Solved | Status::Incomplete);
            has_ended.then_some(SolverRun { neighbour_accuracy, ..run })
        };
        match rating::rate(&assembly, &Approach::new(&method, vision), &mut limits.budget()) {
            Ok(difficulty) => ratings.modes.push(Rating::new(vision, &[difficulty], solver)),
            Err(stop) => {
                ratings.status = stop.into();
                break;
            }
        }
    }
    let mut written = Vec::new();
    if let Some((rating, file)) = ratings.headline().zip(heat_file) {
        let attempts = rating.difficulty.by_place.clone();
        let draw = move || {
            let map = drawing::assembled(&assembly, Style::HeatMap(&attempts));
            Ok(vec![file.with_drawing(with_legend(&map))?])
        };
        written = draw_within(limits, draw)?;
    }
    show(&ratings, &written, arguments.json)
}

fn show(ratings: &Ratings, heat_maps: &[PathBuf], as_json: bool) -> Result<Exit> {
    let mut lines = ratings.lines();
    lines.extend(heat_maps.iter().map(|path| format!("heat map: {}", path.display())));
    print(if as_json { ratings.json().to_string() } else { lines.join("\n") })?;
    Ok(Exit::done_if(ratings.status == Status::Solved))
}
