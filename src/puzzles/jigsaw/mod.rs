//! Jigsaws, of square tiles or of shaped pieces in photos: put them together, and rate how hard that is.

mod assemblers;
mod costs;
mod damage;
mod description;
pub(crate) mod difficulty;
pub(crate) mod layout;
mod least_squares;
mod measures;
pub(crate) mod own_drawings;
pub(crate) mod picture;
pub(crate) mod pieces;
pub(crate) mod tiles;
pub(crate) mod variant;
pub(crate) mod vision;

use assemblers::Assembler;
use layout::Layout;
use measures::Measure;
use pieces::{Approach, photos::Photos};
use tiles::{Rules, Shuffled, sheet::Sheet};
use variant::{Cut, Variant};
use vision::Vision;

use super::{Attempt, Domain, DomainInfo, HeuristicInfo, Instance, Posed, Solver, Task};
use crate::{
    input::{InputError, bundle},
    search::{AlgorithmInfo, Budget, Params, Status, Stop},
};

/// The jigsaw domain: assemblers are its algorithms, and edge measures its heuristics.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Jigsaw;

impl Jigsaw {
    /// With everything that is built in.
    pub fn new() -> Self {
        Self
    }
}

/// A [`Solver`] with its names looked up.
pub(crate) struct Method {
    assembler: &'static Assembler,
    measure: &'static Measure,
    /// More than one means those of the present rayon pool.
    threads: usize,
}

impl Method {
    pub fn new(solver: &Solver, threads: usize) -> Result<Self, InputError> {
        let assembler =
            assemblers::BUILTIN.iter().find(|known| known.info.name == solver.algorithm);
        let measure = measures::BUILTIN.iter().find(|known| known.info.name == solver.heuristic);
        let (assembler, measure) = assembler.zip(measure).ok_or_else(|| solver.unknown())?;
        Ok(Self { assembler, measure, threads })
    }

    /// Runs `work` with as many threads as this method may use.
    pub fn in_pool<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        let pool = || rayon::ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
        match (self.threads > 1).then(pool).flatten() {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}

/// The solver to use when none is named. The edge of a real piece has no gradients worth learning.
pub(crate) fn best_solver(for_shaped_pieces: bool) -> Solver {
    let measure = if for_shaped_pieces { measures::LAB_DIFFERENCE } else { measures::LEARNED };
    Solver::new(assemblers::BEST.info.name, Some(measure.info.name))
}

impl Domain for Jigsaw {
    fn info(&self) -> DomainInfo {
        description::INFO
    }

    fn algorithms(&self) -> Vec<AlgorithmInfo> {
        assemblers::BUILTIN
            .iter()
            .map(|assembler| assembler.info)
            .chain([difficulty::INFO])
            .collect()
    }

    fn heuristics(&self) -> Vec<HeuristicInfo> {
        measures::BUILTIN.iter().map(|measure| measure.info).collect()
    }

    fn instances(&self, file: Vec<u8>) -> Result<Vec<Instance>, InputError> {
        Ok(own_drawings::without_drawings(file).map(Instance::new).into_iter().collect())
    }

    fn pose(
        &self,
        source: &[u8],
        variant: &Params,
        seed: u64,
    ) -> Result<Box<dyn Posed>, InputError> {
        let variant = Variant::new(variant);
        Ok(match (bundle::unpack(source), variant.cut) {
            (Some(files), _) => Box::new(Photos::of_folder(files)?),
            (None, Cut::Tiles) => {
                let posed = Shuffled::new(picture::decode(source)?, &variant, seed)?;
                tiles::require_joins(&posed.truth)?;
                Box::new(posed)
            }
            (None, _) => Box::new(Photos::made_up(&picture::decode(source)?, &variant, seed)?),
        })
    }

    fn solve(&self, task: &Task<'_>, budget: &mut Budget) -> Result<Attempt, InputError> {
        let variant = Variant::new(&task.variant);
        if variant.cut != Cut::Tiles || bundle::is_one(task.puzzle) {
            return solve_pieces(task, variant.vision, budget);
        }
        let (sheet, _) = Sheet::of_tiles(picture::decode_any(task.puzzle)?, variant.worn_tile())?;
        let with_turns = variant.with_turns;
        if task.solver.algorithm == difficulty::INFO.name {
            let truth = truth_of(task)?;
            let layout =
                Layout::read(truth, sheet.tiles.len(), with_turns).map_err(InputError::new)?;
            return Ok(match tiles::rate(&sheet, &layout, with_turns, budget) {
                Ok((rated, _)) => {
                    Attempt { metrics: rated.metrics(), ..Attempt::solved(truth.into(), false) }
                }
                Err(stop) => Attempt::ended(stop.into()),
            });
        }
        let rules = Rules { frame: variant.frame_known.then_some(sheet.frame), with_turns };
        let method = Method::new(&task.solver, task.threads)?;
        Ok(method.in_pool(|| tiles::solve(&sheet, rules, &method, budget)))
    }
}

/// The reference player plays the assembly that the best solver makes in colour, if that is sure.
fn solve_pieces(task: &Task, vision: Vision, budget: &mut Budget) -> Result<Attempt, InputError> {
    let is_rating = task.solver.algorithm == difficulty::INFO.name;
    let method = Method::new(
        &if is_rating { best_solver(true) } else { task.solver.clone() },
        task.threads,
    )?;
    let approach = |vision| Approach::new(&method, &task.solver.params, vision);
    let found = pieces::photos::pieces_of(task.puzzle, budget)?;
    if found.as_ref().is_ok_and(Vec::is_empty) {
        let error = pieces::segment::no_pieces();
        // A synthetic photo is sound, so to find no pieces in it is the solver's failure.
        let failure =
            Attempt { detail: Some(error.to_string()), ..Attempt::ended(Status::Incomplete) };
        return if bundle::is_one(task.puzzle) { Err(error) } else { Ok(failure) };
    }
    let attempt = || -> Result<Attempt, Stop> {
        let found = found?;
        let seeing = approach(if is_rating { Vision::Colour } else { vision });
        let (assembly, mut attempt) = pieces::solve(&found, &seeing, budget);
        if is_rating && attempt.status == Status::Solved && found.len() > 1 {
            attempt.metrics = pieces::rating::rate(&assembly, &approach(vision), budget)?.metrics();
        }
        Ok(attempt)
    };
    Ok(method.in_pool(attempt).unwrap_or_else(|stop| Attempt::ended(stop.into())))
}

fn truth_of<'a>(task: &'a Task) -> Result<&'a str, InputError> {
    let missing = || InputError::new("reference-player needs the truth; use `jigsaw difficulty`");
    task.truth.as_deref().ok_or_else(missing)
}
