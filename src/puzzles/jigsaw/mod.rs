//! Jigsaws of square tiles: put a shuffled picture together, and rate how hard that is.

mod assemblers;
mod costs;
pub(crate) mod difficulty;
mod frontier;
pub(crate) mod layout;
mod measures;
pub(crate) mod picture;
mod score;
pub(crate) mod sheet;
#[cfg(test)]
mod tests;
pub(crate) mod vision;

use costs::Costs;
use layout::{Layout, Turns};
use sheet::{LARGEST_TILE, SMALLEST_TILE, Sheet};
use vision::Vision;

use super::{
    Attempt, Better, ChartSpec, Domain, DomainInfo, HeuristicInfo, Illustration, Metric, Metrics,
    Posed, Task, Verified, seeded,
};
use crate::{
    input::InputError,
    search::{AlgorithmInfo, Budget, ParamSpec, Params, Status},
};

pub(crate) const TILE: ParamSpec =
    ParamSpec::integer("tile", 28, [SMALLEST_TILE, LARGEST_TILE], "the side of a tile, in pixels");
pub(crate) const ROTATIONS: ParamSpec =
    ParamSpec::switch("rotations", false, "tiles are turned as well as shuffled");
const VISION: ParamSpec = ParamSpec::word("vision", &Vision::NAMES, "how the picture is seen");

const INFO: DomainInfo = DomainInfo::new("jigsaw", "joins and placements tried")
    .with_metrics(&[
        Metric::new("pieces", "pieces", Better::Neither),
        Metric::new(
            "neighbour_accuracy",
            "neighbour accuracy (share of true joins)",
            Better::Higher,
        ),
        Metric::new("direct_accuracy", "direct accuracy (share of pieces)", Better::Higher),
        Metric::new("perfect", "perfect (share of pictures)", Better::Higher),
        Metric::new(
            "neighbour_accuracy_alike",
            "neighbour accuracy, identical tiles alike",
            Better::Higher,
        ),
        Metric::new(
            "direct_accuracy_alike",
            "direct accuracy, identical tiles alike",
            Better::Higher,
        ),
        Metric::new("perfect_alike", "perfect, identical tiles alike", Better::Higher),
        Metric::new("attempts", "attempts", Better::Neither),
        Metric::new("attempts_per_piece", "attempts per piece", Better::Neither),
    ])
    .with_variants(&[TILE, ROTATIONS, VISION])
    .with_charts(&[
        ChartSpec::by_solver("accuracy", "Accuracy by solver", "neighbour_accuracy"),
        ChartSpec::by_instance("difficulty", "Difficulty by picture", "attempts_per_piece"),
    ])
    .with_extensions(&["png", "jpg", "jpeg", "tif", "tiff", "webp", "bmp"])
    .with_largest_file(picture::LARGEST_FILE)
    .with_puzzle_extension("png")
    .with_measurement_table("difficulty");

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

impl Domain for Jigsaw {
    fn info(&self) -> DomainInfo {
        INFO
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

    fn pose(
        &self,
        source: &[u8],
        variant: &Params,
        seed: u64,
    ) -> Result<Box<dyn Posed>, InputError> {
        let (mut picture, with_turns) = (picture::decode(source)?, variant.get(&ROTATIONS));
        variant.get::<Vision>(&VISION).apply(&mut picture);
        let (sheet, truth) =
            Sheet::cut(&picture, variant.get(&TILE))?.shuffled(with_turns, &mut seeded(seed, 0));
        Ok(Box::new(Shuffled { sheet, truth, with_turns }))
    }

    fn solve(&self, task: &Task<'_>, budget: &mut Budget) -> Result<Attempt, InputError> {
        let sheet = Sheet::of_tiles(&picture::decode(task.puzzle)?, task.variant.get(&TILE))?;
        let (solver, with_turns) = (&task.solver, task.variant.get(&ROTATIONS));
        if solver.algorithm == difficulty::INFO.name {
            return play_with_truth(&sheet, task.truth.as_deref(), with_turns, budget);
        }
        let assembler =
            assemblers::BUILTIN.iter().find(|known| known.info.name == solver.algorithm);
        let measure = measures::BUILTIN.iter().find(|known| known.info.name == solver.heuristic);
        let (assembler, measure) = assembler.zip(measure).ok_or_else(|| solver.unknown())?;
        let mut layout = Layout::default();
        let ended = Costs::new(&sheet, measure, with_turns, budget)
            .and_then(|costs| (assembler.assemble)(&costs, sheet.frame, &mut layout, budget));
        let upright = sheet.frame.holds(layout.extent(), false);
        let answer = layout.turned(Turns::new(u8::from(!upright))).to_string();
        let status = ended.map_or_else(Status::from, |()| Status::Solved);
        Ok(Attempt { answer: Some(answer), ..Attempt::ended(status) })
    }
}

fn play_with_truth(
    sheet: &Sheet,
    truth: Option<&str>,
    with_turns: bool,
    budget: &mut Budget,
) -> Result<Attempt, InputError> {
    let truth = truth.ok_or_else(|| {
        InputError::new("reference-player needs the truth; use `jigsaw difficulty`")
    })?;
    let layout = Layout::read(truth, sheet.tiles.len(), with_turns).map_err(InputError::new)?;
    Ok(match difficulty::rate(&sheet.arranged(&layout), with_turns, budget) {
        Ok(rated) => {
            let metrics =
                [("attempts", rated.attempts), ("attempts_per_piece", rated.attempts_per_piece)];
            let metrics = metrics.map(|(name, value)| (name.to_owned(), value)).into();
            Attempt { metrics, ..Attempt::solved(truth.to_owned(), false) }
        }
        Err(stop) => Attempt::ended(stop.into()),
    })
}

/// Reads a complete and legal placement of a sheet's tiles.
pub(crate) fn read_answer(sheet: &Sheet, answer: &str, with_turns: bool) -> Result<Layout, String> {
    let layout = Layout::read(answer, sheet.tiles.len(), with_turns)?;
    if layout.0.len() < sheet.tiles.len() {
        Err(format!("only {} of {} pieces are placed", layout.0.len(), sheet.tiles.len()))
    } else if !sheet.frame.holds(layout.extent(), with_turns) {
        Err(format!("the pieces do not form {} rows of {}", sheet.frame.rows, sheet.frame.columns))
    } else {
        Ok(layout)
    }
}

struct Shuffled {
    sheet: Sheet,
    truth: Layout,
    with_turns: bool,
}

impl Posed for Shuffled {
    fn puzzle(&self) -> Vec<u8> {
        picture::quick_png(&self.sheet.picture())
    }

    fn check(&self, answer: &str) -> Result<Verified, String> {
        let layout = read_answer(&self.sheet, answer, self.with_turns)?;
        Ok(Verified {
            cost: None,
            metrics: score::scores(&self.sheet, &self.truth, &layout, self.with_turns),
        })
    }

    fn facts(&self) -> Metrics {
        Metrics::from([("pieces".into(), self.sheet.tiles.len() as f64)])
    }

    fn score_unfinished(&self, answer: &str) -> Metrics {
        Layout::read(answer, self.sheet.tiles.len(), self.with_turns)
            .map(|layout| score::scores(&self.sheet, &self.truth, &layout, self.with_turns))
            .unwrap_or_default()
    }

    fn illustrate(&self, answer: Option<&str>) -> Option<Illustration> {
        picture::thumbnail(&match answer {
            Some(answer) => self
                .sheet
                .arranged(&read_answer(&self.sheet, answer, self.with_turns).ok()?)
                .picture(),
            None => self.sheet.picture(),
        })
    }

    fn truth(&self) -> Option<String> {
        Some(self.truth.to_string())
    }
}
