//! Jigsaws, of square tiles or of shaped pieces in photos: put them together, and rate how hard that is.

mod assemblers;
mod colour;
pub(crate) mod commands;
mod costs;
mod damage;
mod description;
pub(crate) mod difficulty;
mod heat;
pub(crate) mod layout;
mod least_squares;
mod measures;
pub(crate) mod method;
pub(crate) mod own_drawings;
pub(crate) mod picture;
pub(crate) mod pieces;
#[cfg(test)]
mod tests;
pub(crate) mod tiles;
pub(crate) mod variant;
pub(crate) mod vision;

use std::io::Cursor;

pub use assemblers::Assembler;
use assemblers::{BestBuddies, BorderFirst, Greedy, Kruskal, Segments};
pub use colour::Colour;
pub use costs::{Costs, Dissimilarity, rough_ln};
pub use layout::{Bounds, Frame, Layout, Oriented, PieceId, SideId, Spot, Turns};
use measures::{ColourDifference, Gradient, LabDifference, Learned, Mahalanobis};
pub use measures::{EdgeMeasure, Pooling, Prediction, Residuals, SidePixels};
use method::{KnownAssembler, KnownMeasure, Method};
use pieces::{approach::Approach, photos::Photos};
use tiles::{Rules, Shuffled, sheet::Sheet};
use variant::{Cut, FrameKnowledge, Variant};
use vision::Vision;

use crate::{
    catalog::Settings,
    domain::{Attempt, Domain, DomainInfo, HeuristicInfo, Instance, Posed, Solver, Task},
    input::{InputError, bundle},
    search::{AlgorithmInfo, Budget, Params, Status, Stop},
};

/// The jigsaw domain: [`Assembler`]s are its algorithms, and [`EdgeMeasure`]s its heuristics.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Jigsaw {
    assemblers: Vec<KnownAssembler>,
    measures: Vec<KnownMeasure>,
}

impl Default for Jigsaw {
    fn default() -> Self {
        Self::new()
    }
}

impl Jigsaw {
    /// With everything that is built in.
    pub fn new() -> Self {
        Self { assemblers: Vec::new(), measures: Vec::new() }
            .with_assembler::<Greedy>()
            .with_assembler::<BestBuddies>()
            .with_assembler::<Kruskal>()
            .with_assembler::<Segments>()
            .with_assembler::<BorderFirst>()
            .with_measure::<ColourDifference>()
            .with_measure::<LabDifference>()
            .with_measure::<Gradient>()
            .with_measure::<Mahalanobis>()
            .with_measure::<Learned>()
    }

    /// Adds an assembler, or replaces the one of the same name.
    ///
    /// # Panics
    /// It is called `reference-player`, which is the rating of difficulty.
    #[must_use]
    pub fn with_assembler<A: Assembler>(mut self) -> Self {
        assert_ne!(A::INFO.name, difficulty::INFO.name, "an assembler cannot have this name");
        match self.assemblers.iter_mut().find(|known| known.info.name == A::INFO.name) {
            Some(known) => *known = KnownAssembler::of::<A>(),
            None => self.assemblers.push(KnownAssembler::of::<A>()),
        }
        self
    }

    /// Adds an edge measure, or replaces the one of the same name.
    #[must_use]
    pub fn with_measure<M: EdgeMeasure>(mut self) -> Self {
        match self.measures.iter_mut().find(|known| known.info.name == M::INFO.name) {
            Some(known) => *known = KnownMeasure::of::<M>(),
            None => self.measures.push(KnownMeasure::of::<M>()),
        }
        self
    }

    pub(crate) fn method(&self, solver: &Solver, threads: usize) -> Result<Method, InputError> {
        let assembler = self.assemblers.iter().find(|known| known.info.name == solver.algorithm);
        let measure = self.measures.iter().find(|known| known.info.name == solver.heuristic);
        let (assembler, measure) = assembler.zip(measure).ok_or_else(|| solver.unknown())?;
        Ok(Method::new(assembler, measure, solver, threads))
    }
}

/// The solver to use when none is named. The edge of a real piece has no gradients worth learning.
pub(crate) fn best_solver(for_shaped_pieces: bool) -> Solver {
    let measure = if for_shaped_pieces { LabDifference::INFO } else { Learned::INFO };
    Solver::new(Segments::INFO.name, Some(measure.name))
}

impl Domain for Jigsaw {
    fn info(&self) -> DomainInfo {
        description::INFO
    }

    fn algorithms(&self) -> Vec<AlgorithmInfo> {
        self.assemblers.iter().map(|assembler| assembler.info).chain([difficulty::INFO]).collect()
    }

    fn heuristics(&self) -> Vec<HeuristicInfo> {
        self.measures.iter().map(|measure| measure.info).collect()
    }

    fn instances(&self, file: Vec<u8>) -> Result<Vec<Instance>, InputError> {
        let Some(file) = own_drawings::without_drawings(file) else { return Ok(Vec::new()) };
        let page = |page: usize| {
            let source = picture::quick_png(&picture::decode_page(&file, page)?.into_rgb8().into());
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

    fn pose(
        &self,
        source: &[u8],
        variant: &Params,
        seed: u64,
    ) -> Result<Box<dyn Posed>, InputError> {
        let (swept, variant) = (variant::swept(variant), Variant::from_params(variant));
        Ok(match (bundle::unpack(source), variant.cut) {
            (Some(files), _) => Box::new(Photos::of_folder(files)?),
            (None, Cut::Tiles) => {
                let posed = Shuffled::new(picture::decode(source)?, &variant, seed)?;
                tiles::require_joins(&posed.truth)?;
                Box::new(Shuffled { swept, ..posed })
            }
            (None, _) => {
                Box::new(Photos::made_up(&picture::decode(source)?, &variant, seed, swept)?)
            }
        })
    }

    fn solve(&self, task: &Task<'_>, budget: &mut Budget) -> Result<Attempt, InputError> {
        let variant = Variant::from_params(&task.variant);
        if variant.cut != Cut::Tiles || bundle::is_one(task.puzzle) {
            return solve_pieces(self, task, variant.vision, budget);
        }
        let (sheet, _) = Sheet::of_tiles(picture::decode_any(task.puzzle)?, variant.worn_tile())?;
        let with_turns = variant.rotations;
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
        let rules = Rules {
            frame: (variant.frame == FrameKnowledge::Known).then_some(sheet.frame),
            with_turns,
        };
        let method = self.method(&task.solver, task.threads)?;
        Ok(method.in_pool(|| tiles::solve(&sheet, rules, &method, budget)))
    }
}

/// The reference player plays the assembly that the best solver makes in colour, if that is sure.
fn solve_pieces(
    jigsaw: &Jigsaw,
    task: &Task,
    vision: Vision,
    budget: &mut Budget,
) -> Result<Attempt, InputError> {
    let is_rating = task.solver.algorithm == difficulty::INFO.name;
    let best = Solver { params: task.solver.params.clone(), ..best_solver(true) };
    let method = jigsaw.method(if is_rating { &best } else { &task.solver }, task.threads)?;
    let approach = |vision| Approach::new(&method, vision);
    let found = pieces::photos::pieces_of(task.puzzle, budget)?;
    if found.as_ref().is_ok_and(Vec::is_empty) {
        let error = pieces::finding::no_pieces();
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
