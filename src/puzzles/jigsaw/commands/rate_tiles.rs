//! `difficulty` for one picture, cut into tiles.

use std::sync::Arc;

use image::RgbImage;

use super::{
    inputs::Input,
    ratings::{Rating, Ratings, SolverRun},
};
use crate::{
    command::CommandLimits,
    domain::Posed,
    input::InputError,
    puzzles::jigsaw::{
        method::Method,
        picture::opaque,
        tiles::{
            self, Shuffled, marking,
            sampling::{self, Sampling},
        },
        variant::Variant,
        vision::Vision,
    },
    search::{Status, Stop},
};

#[derive(Clone, Copy)]
pub(super) enum Cutting {
    /// The file's own pixels, in tiles of this side, under one grid.
    Tile(u32),
    Pieces(usize),
}

impl Cutting {
    fn prepare(self, picture: RgbImage) -> Result<UnderGrid, InputError> {
        let Self::Pieces(count) = self else { return Ok(Arc::new(move |_| picture.clone())) };
        let sampling = Sampling::new(&picture, count)?;
        Ok(Arc::new(move |grid| sampling.under_grid(grid)))
    }
}

/// Gives the picture as it lies under the grid of this number.
type UnderGrid = Arc<dyn Fn(u32) -> RgbImage + Send + Sync>;

/// Why a picture's rating ended early.
enum Aborted {
    Limit(Stop),
    Input(InputError),
}

impl From<Stop> for Aborted {
    fn from(stop: Stop) -> Self {
        Self::Limit(stop)
    }
}

impl From<InputError> for Aborted {
    fn from(error: InputError) -> Self {
        Self::Input(error)
    }
}

pub(super) struct Rater {
    pub method: Method,
    pub cutting: Cutting,
    pub rotations: bool,
    pub modes: Vec<Vision>,
    /// The mode of the headline and the heat map.
    pub asked: Vision,
    /// Each rating of a grid gets the node limit, and so does each run of the solver. The time is for all.
    pub limits: CommandLimits,
}

impl Rater {
    pub fn description(&self) -> String {
        let turned = if self.rotations { ", turned" } else { "" };
        match self.cutting {
            Cutting::Tile(side) => format!("Tiles of {side} pixels{turned}, under one grid."),
            Cutting::Pieces(count) => format!(
                "About {count} tiles{turned}. The mean over {} offsets of the grid, with its 95% interval.",
                sampling::GRIDS
            ),
        }
    }

    /// The modes that could be rated within the limits, and the heat map.
    pub fn rate(&self, input: &Input) -> Result<(Ratings, Option<RgbImage>), InputError> {
        let (mut ratings, mut heat_map) = (Ratings::new(self.asked), None);
        match self.rate_modes(input.clone(), &mut ratings, &mut heat_map) {
            Ok(()) => {}
            Err(Aborted::Limit(stop)) => ratings.status = stop.into(),
            Err(Aborted::Input(error)) => return Err(error),
        }
        Ok((ratings, heat_map))
    }

    fn rate_modes(
        &self,
        input: Input,
        ratings: &mut Ratings,
        heat_map: &mut Option<RgbImage>,
    ) -> Result<(), Aborted> {
        let Self { cutting, rotations, limits, .. } = *self;
        let source =
            limits.run(move || input.load(|picture| cutting.prepare(opaque(picture))))??;
        let (tile, grids) = match cutting {
            Cutting::Tile(side) => (side, 1),
            Cutting::Pieces(_) => (sampling::TILE, sampling::GRIDS),
        };
        for &vision in &self.modes {
            let pose = |grid| -> Result<Shuffled, Aborted> {
                let (source, variant) =
                    (source.clone(), Variant { tile, rotations, vision, ..Variant::default() });
                Ok(limits.run(move || Shuffled::new(source(grid), &variant, 0))??)
            };
            let rate = |posed: &Shuffled| {
                tiles::rate(&posed.sheet, &posed.truth, rotations, &mut limits.budget())
            };
            let first = pose(0)?;
            ratings.pieces = Some(first.sheet.tiles.len());
            let (difficulty, spots) = rate(&first)?;
            let mut by_grid = vec![difficulty];
            for grid in 1..grids {
                by_grid.push(rate(&pose(grid)?)?.0);
            }
            if vision == self.asked {
                let attempts = &by_grid[0].by_place;
                *heat_map = Some(marking::heat_map(&first.sheet, &first.truth, &spots, attempts));
            }
            let (status, trial) = self.try_solver(&first);
            ratings.modes.push(Rating::new(vision, &by_grid, trial));
            if status == Status::TimeLimit {
                return Err(Stop::Time.into());
            }
        }
        Ok(())
    }

    fn try_solver(&self, posed: &Shuffled) -> (Status, Option<SolverRun>) {
        let mut budget = self.limits.budget();
        let attempt = tiles::solve(&posed.sheet, posed.rules, &self.method, &mut budget);
        let run = SolverRun::of(&budget);
        let scores = posed.score_unfinished(&attempt.answer.unwrap_or_default());
        let accuracy =
            scores.get("neighbour_accuracy").filter(|_| attempt.status == Status::Solved);
        (
            attempt.status,
            accuracy.map(|&neighbour_accuracy| SolverRun { neighbour_accuracy, ..run }),
        )
    }
}
