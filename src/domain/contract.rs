//! The traits that a puzzle implements, and the data that passes through them in a run.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{DomainInfo, Exit, HeuristicInfo, Solver};
use crate::{
    input::InputError,
    search::{AlgorithmInfo, Budget, Outcome, Params, Status, Stop},
};

/// Values of a domain's [`Metric`](super::Metric)s, by name.
pub type Metrics = BTreeMap<String, f64>;

/// A puzzle with its solvers.
///
/// The runner calls [`pose`](Self::pose) and hands only [`Posed::puzzle`] to a worker process,
/// which calls [`solve`](Self::solve). The answer comes back as text, and the runner checks it.
pub trait Domain: Send + Sync + 'static {
    /// Its name, units, metrics and charts.
    fn info(&self) -> DomainInfo;

    /// The algorithms that [`solve`](Self::solve) knows.
    fn algorithms(&self) -> Vec<AlgorithmInfo>;

    /// The heuristics that its informed algorithms can use.
    fn heuristics(&self) -> Vec<HeuristicInfo>;

    /// The instances in a corpus file. By default the file is one instance.
    ///
    /// # Errors
    /// The file cannot even be split. A fault within one instance is for [`pose`](Self::pose).
    fn instances(&self, file: Vec<u8>) -> Result<Vec<Instance>, InputError> {
        Ok(vec![Instance::new(file)])
    }

    /// What a batch archives in place of an instance that holds private data, such as where a
    /// photo was taken. It must pose the same puzzle. By default the instance is archived as it is.
    ///
    /// # Errors
    /// The instance cannot be read, and is then not archived.
    fn without_private_data(&self, _source: &[u8]) -> Result<Option<Vec<u8>>, InputError> {
        Ok(None)
    }

    /// Whether an outside solver may have the instance as it is in the corpus, as `{original}`.
    /// By default it may not, since a source can hold the answer.
    ///
    /// # Errors
    /// Why not, such as what the source gives away.
    fn check_original(&self, _source: &[u8]) -> Result<(), String> {
        Err("this puzzle does not declare that its files keep the answer hidden".into())
    }

    /// The properties that can be read off an instance, in the order of [`DomainInfo::with_features`].
    /// Every report asks for them, so they must be cheap.
    ///
    /// # Errors
    /// The instance is not valid.
    fn features(&self, _source: &[u8]) -> Result<Vec<String>, InputError> {
        Ok(Vec::new())
    }

    /// Reads an instance and sets it up as `variant` and `seed` say.
    ///
    /// # Errors
    /// The instance is not valid.
    fn pose(
        &self,
        source: &[u8],
        variant: &Params,
        seed: u64,
    ) -> Result<Box<dyn Posed>, InputError>;

    /// Runs one solver.
    ///
    /// # Errors
    /// The puzzle is not valid, or is too large for this solver.
    fn solve(&self, task: &Task<'_>, budget: &mut Budget) -> Result<Attempt, InputError>;

    /// Its own subcommand, if it has one, which takes the domain's name. This is called at every
    /// start, so a large command should declare its flags with `#[command(defer = true)]`.
    fn command(&self) -> Option<clap::Command> {
        None
    }

    /// Runs [`command`](Self::command) with the arguments that it parsed.
    ///
    /// # Errors
    /// The usage or the input is bad.
    fn run_command(&self, _arguments: &clap::ArgMatches) -> anyhow::Result<Exit> {
        anyhow::bail!("{} does not implement `run_command`", self.info().name)
    }
}

/// One puzzle of a corpus file.
#[derive(Debug, Clone)]
pub struct Instance {
    /// What [`Domain::pose`] will be given.
    pub source: Vec<u8>,
    /// Its line, in a file of several instances.
    pub line: Option<usize>,
    /// What the file says about its answer.
    pub known: Known,
}

impl Instance {
    /// A whole file, with no known answer.
    pub fn new(source: Vec<u8>) -> Self {
        Self { source, line: None, known: Known::default() }
    }
}

/// What is known about an instance's answer. Only the check sees it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Known {
    /// Whether it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solvable: Option<bool>,
    /// The least cost.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shortest: Option<u64>,
}

impl Known {
    /// The usual name of the table of known answers that may lie beside a folder's instances.
    pub const TABLE: &str = "known.csv";

    /// That table among a folder's files. Its name may be in any letter case, or end in `.tsv`.
    pub fn table_among(files: &[PathBuf]) -> Option<&Path> {
        let named = |name: &str| {
            let has_name =
                |path: &&PathBuf| path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name));
            files.iter().filter(has_name).min_by_key(|&path| (!path.ends_with(name), path))
        };
        [Self::TABLE, "known.tsv"].into_iter().find_map(named).map(PathBuf::as_path)
    }
}

/// An instance that is ready to be solved and judged.
pub trait Posed {
    /// All that a solver may see.
    fn puzzle(&self) -> Vec<u8>;

    /// Judges an answer by the plain rules.
    ///
    /// # Errors
    /// Why the answer is wrong.
    fn check(&self, answer: &str) -> Result<Verified, String>;

    /// Whether an answer that fails the check is only incomplete, in a way that the solver could not
    /// detect. Its run is then `incomplete`, not `invalid`.
    fn is_unfinished(&self, _answer: &str) -> bool {
        false
    }

    /// Metrics of the instance itself, such as its size.
    fn facts(&self) -> Metrics {
        Metrics::new()
    }

    /// Metrics of what a solver had when a limit stopped it.
    fn score_unfinished(&self, _answer: &str) -> Metrics {
        Metrics::new()
    }

    /// A picture for the report: of an answer, or without one of the puzzle itself. The answer is
    /// any text that a solver gave. Draw a wrong or partial one up to where it goes wrong.
    fn illustrate(&self, _answer: Option<&str>) -> Option<Illustration> {
        None
    }

    /// The true answer, for the algorithms that measure an instance.
    fn truth(&self) -> Option<String> {
        None
    }
}

/// A picture that may move. Its parts are SVG elements, which go into the report's page as they are.
#[derive(Debug, Clone)]
pub struct Illustration {
    /// The width and height of the drawing.
    pub size: [u32; 2],
    /// What never changes.
    pub backdrop: String,
    /// For each step of an answer, the parts on top of it. Equal parts are stored once.
    pub frames: Vec<Vec<String>>,
    /// The step that each frame shows, if some steps have none.
    pub steps: Vec<usize>,
    /// Plain text below the picture: what its marks mean, and where the answer goes wrong.
    pub caption: String,
}

impl Illustration {
    /// A still picture.
    pub fn new(size: [u32; 2], backdrop: String) -> Self {
        Self { size, backdrop, frames: Vec::new(), steps: Vec::new(), caption: String::new() }
    }

    /// The same, with one more sentence in its caption.
    #[must_use]
    pub fn saying(mut self, sentence: &str) -> Self {
        self.caption = format!("{} {sentence}", self.caption).trim().into();
        self
    }

    /// An SVG file of the backdrop.
    pub fn to_svg(&self) -> String {
        let [width, height] = self.size;
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">{}</svg>"#,
            self.backdrop
        )
    }
}

/// What the check found out about a valid answer.
#[derive(Debug, Clone, Default)]
pub struct Verified {
    /// Its cost, in domains that have one.
    pub cost: Option<u64>,
    /// Its scores.
    pub metrics: Metrics,
}

impl Verified {
    /// A valid answer of this cost.
    pub fn costing(cost: u64) -> Self {
        Self { cost: Some(cost), ..Self::default() }
    }
}

/// What a worker is to do.
#[derive(Debug, Clone)]
pub struct Task<'a> {
    /// From [`Posed::puzzle`].
    pub puzzle: &'a [u8],
    /// How it was posed.
    pub variant: Params,
    /// What to solve it with.
    pub solver: Solver,
    /// The seed for any random choice.
    pub seed: u64,
    /// How many threads the solver may use.
    pub threads: usize,
    /// From [`Posed::truth`], for a measurement that [needs it](AlgorithmInfo::needs_truth).
    pub truth: Option<String>,
}

impl<'a> Task<'a> {
    /// The default variant, on one thread, with seed 0.
    pub fn new(puzzle: &'a [u8], solver: Solver) -> Self {
        Self { puzzle, variant: Params::default(), solver, seed: 0, threads: 1, truth: None }
    }
}

/// A solver's result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    /// How it ended.
    pub status: Status,
    /// The answer, or the best so far.
    pub answer: Option<String>,
    /// Whether the solver has proved that no answer costs less.
    pub optimal: bool,
    /// Whether that proof, or one that there is no answer, rests on the word of a user's heuristic.
    #[serde(default)]
    pub unconfirmed: bool,
    /// Metrics that only the solver knows.
    pub metrics: Metrics,
    /// An explanation, such as why there is no answer.
    pub detail: Option<String>,
    /// The points of the domain's [`Curve`](super::Curve)s, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub curves: BTreeMap<String, Vec<[f64; 2]>>,
}

impl Attempt {
    /// No answer.
    pub fn ended(status: Status) -> Self {
        Self {
            status,
            answer: None,
            optimal: false,
            unconfirmed: false,
            metrics: Metrics::new(),
            detail: None,
            curves: BTreeMap::new(),
        }
    }

    /// An answer.
    pub fn solved(answer: String, optimal: bool) -> Self {
        Self { answer: Some(answer), optimal, ..Self::ended(Status::Solved) }
    }

    /// The end of a generic search; `spell` turns its path into an answer.
    pub fn from_search<S>(
        result: Result<Outcome<S>, Stop>,
        optimal: bool,
        spell: impl FnOnce(&[S]) -> String,
    ) -> Self {
        match result {
            Ok(Outcome::Solved(path)) => Self::solved(spell(&path), optimal),
            Ok(Outcome::Unproved(path, stop)) => Self {
                detail: stop.map(|it| Status::from(it).note_on_answer()),
                ..Self::solved(spell(&path), false)
            },
            Ok(Outcome::Unsolvable) => Self::ended(Status::Unsolvable),
            Ok(Outcome::Incomplete) => Self::ended(Status::Incomplete),
            Err(stop) => Self::ended(stop.into()),
        }
    }
}
