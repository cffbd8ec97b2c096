//! `difficulty` for photos of pieces.

use anyhow::Result;

use super::{
    cores, destination,
    difficulty::Arguments,
    photos::Photos,
    ratings::{Rating, Ratings, Trial},
    save,
};
use crate::{
    cli::{Exit, print},
    puzzles::jigsaw::{
        Method, best_solver,
        pieces::{
            self, Approach,
            drawing::{self, Style},
            listing::Listing,
            rating,
        },
        vision::Vision,
    },
    search::{Budget, Params, Status},
};

/// Every mode is rated against the assembly that was made in colour.
pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let hint = "to rate a picture, give --tile or --pieces";
    let photos = Photos::read(&arguments.pictures, cores())
        .map_err(|error| anyhow::anyhow!("{error}; {hint}"))?;
    anyhow::ensure!(photos.pieces.len() > 1, "found only one piece; {hint}");
    let (method, params) = (Method::new(&best_solver(true), 1)?, Params::default());
    let budget = || Budget::new(arguments.limits.for_one_solver());
    let trial = |vision| {
        let mut budget = budget();
        let (assembly, attempt) =
            pieces::solve(&photos.pieces, &Approach::new(&method, &params, vision), &mut budget);
        (assembly, attempt.status, budget.counters().expanded, budget.elapsed().as_secs_f64())
    };
    let (assembly, status, expanded, seconds) = trial(Vision::Colour);
    let mut ratings = Ratings::new(arguments.vision.unwrap_or(Vision::Colour));
    (ratings.status, ratings.pieces) = (status, photos.pieces.len());
    for vision in arguments.modes(&Vision::ALL).into_iter().filter(|_| status == Status::Solved) {
        let solver = if vision == Vision::Colour {
            Trial { expanded, seconds, neighbour_accuracy: 1.0 }
        } else {
            let (own, _, expanded, seconds) = trial(vision);
            Trial {
                expanded,
                seconds,
                neighbour_accuracy: Listing::of(&own).scores(&Listing::of(&assembly))["neighbour_accuracy"],
            }
        };
        match rating::rate(&assembly, &Approach::new(&method, &params, vision), &mut budget()) {
            Ok(difficulty) => {
                ratings.modes.push(Rating { vision, difficulty, solver: Some(solver) })
            }
            Err(stop) => {
                ratings.status = stop.into();
                break;
            }
        }
    }
    let (mut lines, first) = (ratings.lines(), &arguments.pictures[0]);
    if let Some((rating, path)) =
        ratings.headline().zip(destination(arguments.out.as_deref(), arguments.json, first, "heat"))
    {
        save(drawing::assembled(&assembly, Style::Heat(&rating.difficulty.by_place)), &path)?;
        lines.push(format!("heat map: {}", path.display()));
    }
    print(if arguments.json { ratings.json().to_string() } else { lines.join("\n") })?;
    Ok(Exit::done_if(ratings.status == Status::Solved))
}
