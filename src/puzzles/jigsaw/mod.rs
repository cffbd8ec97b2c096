//! Jigsaws, of square tiles or of shaped pieces in photos: put them together, and rate how hard that is.

mod assemblers;
mod colour;
mod commands;
mod costs;
mod damage;
mod description;
mod difficulty;
mod heat;
pub(crate) mod layout;
mod least_squares;
mod measures;
mod method;
mod own_drawings;
mod picture;
pub(crate) mod pieces;
mod solvers;
#[cfg(test)]
mod tests;
mod tiles;
mod variant;
mod vision;

use std::io::Cursor;

pub use assemblers::Assembler;
pub use colour::Colour;
pub use costs::{Costs, Dissimilarity, rough_ln};
pub use layout::{Bounds, Frame, Layout, Oriented, PieceId, SideId, Spot, Turns};
pub use measures::{EdgeMeasure, Pooling, Prediction, Residuals, SidePixels};
use pieces::{Approach, photos::Photos};
pub use solvers::Jigsaw;
use solvers::best_solver;
use tiles::{Rules, Shuffled, sheet::Sheet};
use variant::{Cut, FrameKnowledge, Variant};
use vision::Vision;

use clap::{ArgMatches, CommandFactory, FromArgMatches};

use crate::{
    domain::{Attempt, Domain, DomainInfo, Exit, HeuristicInfo, Instance, Posed, Solver, Task},
    input::{InputError, bundle},
    search::{AlgorithmInfo, Budget, Params, Status, Stop},
};

impl Domain for Jigsaw {
    fn info(&self) -> DomainInfo {
        description::INFO
    }

    fn algorithms(&self) -> Vec<AlgorithmInfo> {
        [self.assemblers.infos(), vec![difficulty::INFO]].concat()
    }

    fn heuristics(&self) -> Vec<HeuristicInfo> {
        self.measures.infos()
    }

    fn instances(&self, file: Vec<u8>) -> Result<Vec<Instance>, InputError> {
        let Some(file) = own_drawings::without_drawings(file) else { return Ok(Vec::new()) };
        let page = |page: usize| {
            let source =
                picture::quick_png(&picture::opaque(picture::decode_page(&file, page)?).into());
            Ok(Instance { line: Some(page + 1), ..Instance::new(source) })
        };
        match picture::count_pages(Cursor::new(&file))? {
            1 => Ok(vec![Instance::new(file)]),
            pages => (0..pages).map(page).collect(),
        }
    }

    fn without_private_data(&self, source: &[u8]) -> Result<Option<Vec<u8>>, InputError> {
        let copy = match bundle::unpack(source) {
            Some(files) => pieces::photos::without_private_data(files)?,
            None => picture::without_location(source)?,
        };
        Ok((copy != source).then_some(copy))
    }

    fn check_original(&self, _: &[u8]) -> Result<(), String> {
        Err("a jigsaw's uncut picture, or its folder's truth.csv, is the answer".into())
    }

    fn pose(
        &self,
        source: &[u8],
        variant: &Params,
        seed: u64,
    ) -> Result<Box<dyn Posed>, InputError> {
        let (mut swept, variant) = (variant::swept(variant), Variant::of(variant));
        Ok(match (bundle::unpack(source), variant.cut) {
            (Some(files), _) => Box::new(Photos::of_folder(files)?),
            (None, Cut::Tiles) => {
                let picture = picture::decode(source)?;
                if picture.pixels().all(|pixel| pixel.0 == [pixel[0]; 3]) {
                    swept.insert(description::GREY.into(), 1.0);
                }
                let posed = Shuffled::new(picture, &variant, seed)?;
                tiles::require_joins(&posed.truth)?;
                Box::new(Shuffled { swept, ..posed })
            }
            (None, _) => {
                Box::new(Photos::made_up(&picture::decode(source)?, &variant, seed, swept)?)
            }
        })
    }

    fn solve(&self, task: &Task<'_>, budget: &mut Budget) -> Result<Attempt, InputError> {
        let variant = Variant::of(&task.variant);
        if variant.cut != Cut::Tiles || bundle::is_one(task.puzzle) {
            return solve_pieces(self, task, variant.vision, budget);
        }
        let (sheet, _) = Sheet::of_tiles(picture::decode_any(task.puzzle)?, variant.worn_tile())?;
        let with_turns = variant.rotations;
        if task.solver.algorithm == difficulty::INFO.name() {
            let missing = "reference-player needs the truth; use `jigsaw difficulty`";
            let truth = task.truth.as_deref().ok_or_else(|| InputError::new(missing))?;
            let layout =
                Layout::read(truth, sheet.tiles.len(), with_turns).map_err(InputError::new)?;
            return Ok(match tiles::rate(&sheet, &layout, with_turns, budget) {
                Ok((rated, _)) => {
                    Attempt { metrics: rated.metrics(), ..Attempt::solved(truth.into(), false) }
                }
                Err(stop) => Attempt::ended(stop.into()),
            });
        }
        let rules = Rules {
            frame: (variant.frame == FrameKnowledge::Known).then_some(sheet.frame),
            with_turns,
        };
        let method = self.method(&task.solver, task.threads)?;
        Ok(method.in_pool(|| tiles::solve(&sheet, rules, &method, budget)))
    }

    fn command(&self) -> Option<clap::Command> {
        Some(commands::Command::command())
    }

    fn run_command(&self, arguments: &ArgMatches) -> anyhow::Result<Exit> {
        commands::run(self, commands::Command::from_arg_matches(arguments)?)
    }
}

/// To rate difficulty, the best solver first assembles the pieces in colour, as a stand-in for the truth.
fn solve_pieces(
    jigsaw: &Jigsaw,
    task: &Task,
    vision: Vision,
    budget: &mut Budget,
) -> Result<Attempt, InputError> {
    let is_rating = task.solver.algorithm == difficulty::INFO.name();
    let best = Solver { params: task.solver.params.clone(), ..best_solver(true) };
    let method = jigsaw.method(if is_rating { &best } else { &task.solver }, task.threads)?;
    let approach = |vision| Approach::new(&method, vision);
    let found = pieces::photos::pieces_of(task.puzzle, budget)?;
    if found.as_ref().is_ok_and(|found| found.pieces.is_empty()) {
        let error = pieces::finding::no_pieces();
        // A synthetic photo is sound, so to find no pieces in it is the solver's failure.
        let failure =
            Attempt { detail: Some(error.to_string()), ..Attempt::ended(Status::Incomplete) };
        return if bundle::is_one(task.puzzle) { Err(error) } else { Ok(failure) };
    }
    let attempt = || -> Result<Attempt, Stop> {
        let found = found?;
        let seeing = approach(if is_rating { Vision::Colour } else { vision });
        let (assembly, mut attempt) = pieces::solve(&found.pieces, found.photos, &seeing, budget);
        if is_rating && attempt.status == Status::Solved {
            attempt.metrics = pieces::rating::rate(&assembly, &approach(vision), budget)?.metrics();
        }
        Ok(attempt)
    };
    Ok(method.in_pool(attempt).unwrap_or_else(|stop| Attempt::ended(stop.into())))
}
