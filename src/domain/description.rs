//! What a domain declares as data, so that the runner and the report need name no puzzle.

use std::path::{Path, PathBuf};

use super::{ChartSpec, Question};
use crate::{
    catalog::{Declared, Params, Settings},
    input::Bytes,
    script::Interface,
};

/// Whether a folder is one instance, given the files directly in it and a way to read them.
pub type FolderTest = fn(&[PathBuf], &dyn Fn(&Path) -> Option<Vec<u8>>) -> bool;

/// Whether a run ignores the named variant or domain setting. If so, it gives the end of the warning
/// "`name` does nothing …", such as "to square tiles".
pub type IgnoredSettingTest = fn(&str, &Setup) -> Option<&'static str>;

/// How a run is configured.
#[non_exhaustive]
pub struct Setup<'a> {
    /// The algorithm's name.
    pub algorithm: &'a str,
    /// The solver's settings.
    pub params: &'a Params,
    /// How many threads it may use.
    pub threads: usize,
    /// How the instance is posed.
    pub variant: &'a Params,
    /// Whether the instance is a folder of files.
    pub is_folder: bool,
}

/// A file format that users may expect to work, and that the puzzle cannot read.
#[derive(Debug, Clone, Copy)]
pub struct Unreadable {
    /// Its file extensions, in lower case.
    pub extensions: &'static [&'static str],
    /// What to do about such a file.
    pub advice: &'static str,
}

/// The description of a puzzle.
#[derive(Debug, Clone, Copy)]
pub struct DomainInfo {
    pub(crate) name: &'static str,
    pub(crate) work_unit: &'static str,
    pub(crate) cost_unit: Option<&'static str>,
    pub(crate) metrics: &'static [Metric],
    pub(crate) variants: Declared,
    pub(crate) variants_change_answers: bool,
    pub(crate) unrecorded_variant: &'static str,
    pub(crate) params: Declared,
    pub(crate) curves: &'static [Curve],
    pub(crate) charts: &'static [ChartSpec],
    pub(crate) questions: &'static [Question],
    pub(crate) features: &'static [&'static str],
    pub(crate) terms: &'static [(&'static str, &'static str)],
    pub(crate) default_solver: Option<fn() -> super::Solver>,
    pub(crate) extensions: &'static [&'static str],
    pub(crate) unreadable: Option<Unreadable>,
    pub(crate) largest_file: Bytes,
    pub(crate) puzzle_extension: &'static str,
    pub(crate) answer_letters: &'static str,
    pub(crate) measurement_table: Option<&'static str>,
    pub(crate) folder_test: Option<FolderTest>,
    pub(crate) ignored_settings: Option<IgnoredSettingTest>,
    pub(crate) scripts: Option<Interface>,
}

impl DomainInfo {
    /// A puzzle whose `expanded` counts `work_unit`, such as "states expanded".
    pub const fn new(name: &'static str, work_unit: &'static str) -> Self {
        Self {
            name,
            work_unit,
            cost_unit: None,
            metrics: &[],
            variants: Declared::NONE,
            variants_change_answers: false,
            unrecorded_variant: "",
            params: Declared::NONE,
            curves: &[],
            charts: &[],
            questions: &[],
            features: &[],
            terms: &[],
            default_solver: None,
            extensions: &[],
            unreadable: None,
            largest_file: Bytes::mib(16),
            puzzle_extension: "txt",
            answer_letters: "",
            measurement_table: None,
            folder_test: None,
            ignored_settings: None,
            scripts: None,
        }
    }

    /// Answers have a cost in this unit, such as "moves". Lower is better.
    #[must_use]
    pub const fn with_cost(self, unit: &'static str) -> Self {
        Self { cost_unit: Some(unit), ..self }
    }

    /// The domain's own columns in `runs.csv`.
    #[must_use]
    pub const fn with_metrics(self, metrics: &'static [Metric]) -> Self {
        Self { metrics, ..self }
    }

    /// The names of the values that [`Domain::features`](super::Domain::features) gives. They become
    /// columns, and the default report groups effects by the first.
    #[must_use]
    pub const fn with_features(self, features: &'static [&'static str]) -> Self {
        Self { features, ..self }
    }

    /// The puzzle's own terms and their meanings, which the report's page gives where it uses them.
    #[must_use]
    pub const fn with_terms(self, terms: &'static [(&'static str, &'static str)]) -> Self {
        Self { terms, ..self }
    }

    /// The solver that its users get if they name none. If answers have a cost, a batch also asks
    /// it to prove the shortest lengths that are not known.
    #[must_use]
    pub const fn with_default_solver(self, solver: fn() -> super::Solver) -> Self {
        Self { default_solver: Some(solver), ..self }
    }

    /// The ways in which an instance can be posed.
    #[must_use]
    pub const fn with_variant_settings<S: Settings>(self) -> Self {
        Self { variants: Declared::Fields(S::specs), ..self }
    }

    /// Its variants change the rules, so a corpus's known answers hold only under their defaults, or
    /// under the values that `known.csv` gives in columns of their names.
    #[must_use]
    pub const fn with_variants_changing_answers(self) -> Self {
        Self { variants_change_answers: true, ..self }
    }

    /// The values, such as `size=4`, of stored runs that do not record them. This is needed once a
    /// default has changed.
    #[must_use]
    pub const fn with_unrecorded_variant(self, values: &'static str) -> Self {
        Self { unrecorded_variant: values, ..self }
    }

    /// Settings that every algorithm takes in this domain.
    #[must_use]
    pub const fn with_settings<S: Settings>(self) -> Self {
        Self { params: Declared::Fields(S::specs), ..self }
    }

    /// The curves that its runs may give.
    #[must_use]
    pub const fn with_curves(self, curves: &'static [Curve]) -> Self {
        Self { curves, ..self }
    }

    /// Charts beyond those that every domain gets.
    #[must_use]
    pub const fn with_charts(self, charts: &'static [ChartSpec]) -> Self {
        Self { charts, ..self }
    }

    /// In a corpus folder, only files with these lower-case extensions are instances.
    #[must_use]
    pub const fn with_extensions(self, extensions: &'static [&'static str]) -> Self {
        Self { extensions, ..self }
    }

    /// Such files in a corpus folder are skipped with a warning.
    #[must_use]
    pub const fn with_unreadable(self, files: Unreadable) -> Self {
        Self { unreadable: Some(files), ..self }
    }

    /// Larger corpus files are refused unread. The default is 16 MiB.
    #[must_use]
    pub const fn with_largest_file(self, size: Bytes) -> Self {
        Self { largest_file: size, ..self }
    }

    /// The extension of the file that an outside solver is given. The default is `txt`.
    #[must_use]
    pub const fn with_puzzle_extension(self, extension: &'static str) -> Self {
        Self { puzzle_extension: extension, ..self }
    }

    /// Answers are spelled in these letters, and an outside solver may name its own for them.
    #[must_use]
    pub const fn with_answer_letters(self, letters: &'static str) -> Self {
        Self { answer_letters: letters, ..self }
    }

    /// The questions that the report answers at the top of its page.
    #[must_use]
    pub const fn with_questions(self, questions: &'static [Question]) -> Self {
        Self { questions, ..self }
    }

    /// A folder that passes the test is one instance: a [bundle](crate::input::bundle) of its
    /// instance files and its tables.
    #[must_use]
    pub const fn with_folder_test(self, test: FolderTest) -> Self {
        Self { folder_test: Some(test), ..self }
    }

    /// Some of its settings apply to only some runs. Choosing one for another run gives a warning.
    #[must_use]
    pub const fn with_ignored_settings(self, test: IgnoredSettingTest) -> Self {
        Self { ignored_settings: Some(test), ..self }
    }

    /// A Python file may stand for a heuristic. It reaches the puzzle as [`Solver::script`](super::Solver::script).
    #[must_use]
    pub const fn with_scripts(self, interface: Interface) -> Self {
        Self { scripts: Some(interface), ..self }
    }

    /// The runs of its measurements get a CSV file of this name.
    #[must_use]
    pub const fn with_measurement_table(self, name: &'static str) -> Self {
        Self { measurement_table: Some(name), ..self }
    }
}

/// Which way a metric improves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Better {
    /// More is better.
    Higher,
    /// Less is better.
    Lower,
    /// It describes the instance, such as its size.
    Neither,
}

/// A numeric column that a domain adds to each run.
#[derive(Debug, Clone, Copy)]
pub struct Metric {
    pub(crate) name: &'static str,
    pub(crate) label: &'static str,
    pub(crate) better: Better,
}

impl Metric {
    /// `name` heads the column; `label`, with the unit, names an axis.
    pub const fn new(name: &'static str, label: &'static str, better: Better) -> Self {
        Self { name, label, better }
    }

    /// Its key in [`Metrics`](super::Metrics).
    pub const fn name(&self) -> &'static str {
        self.name
    }
}

/// A series of points that a run gives in [`Attempt::curves`](super::Attempt::curves).
#[derive(Debug, Clone, Copy)]
pub struct Curve {
    /// The `quantity` of a figure that draws it.
    pub name: &'static str,
    /// The label of the horizontal axis.
    pub x: &'static str,
    /// The label of the vertical axis.
    pub y: &'static str,
    /// How the curves of several runs are put together.
    pub kind: CurveKind,
}

/// What a [`Curve`]'s values are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum CurveKind {
    /// They are averaged at each `x`.
    Values,
    /// They are summed over the instances, and drawn cumulatively.
    Counts,
    /// Each is the cost of the best answer from that `x` on. They are averaged as ratios to the least known.
    BestCost,
}
