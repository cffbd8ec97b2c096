//! What a domain declares as data, so that the runner and the report need name no puzzle.

use std::path::{Path, PathBuf};

use super::{Question, Setup};
use crate::{
    catalog::{Declared, ParamSpec, Settings},
    input::Bytes,
};

/// Whether a folder is one instance, given the files directly in it and a way to read them.
pub(crate) type FolderTest = fn(&[PathBuf], &dyn Fn(&Path) -> Option<Vec<u8>>) -> bool;

/// For the name of a variant or of one of the domain's parameters, what it does nothing to here.
pub(crate) type IdleTest = fn(&str, &Setup) -> Option<&'static str>;

/// Files that users take for instances, and that cannot be read.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Unreadable {
    pub extensions: &'static [&'static str],
    /// What to do about one.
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
    pub(crate) params: Declared,
    pub(crate) charts: &'static [ChartSpec],
    pub(crate) questions: &'static [Question],
    pub(crate) extensions: &'static [&'static str],
    pub(crate) unreadable: Option<Unreadable>,
    pub(crate) largest_file: Bytes,
    pub(crate) puzzle_extension: &'static str,
    pub(crate) answer_letters: &'static str,
    pub(crate) measurement_table: Option<&'static str>,
    pub(crate) folder_test: Option<FolderTest>,
    pub(crate) idle_test: Option<IdleTest>,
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
            params: Declared::NONE,
            charts: &[],
            questions: &[],
            extensions: &[],
            unreadable: None,
            largest_file: Bytes::mib(16),
            puzzle_extension: "txt",
            answer_letters: "",
            measurement_table: None,
            folder_test: None,
            idle_test: None,
        }
    }

    /// Answers have a cost in this unit, such as "moves". Lower is better.
    #[must_use]
    pub const fn with_cost(mut self, unit: &'static str) -> Self {
        self.cost_unit = Some(unit);
        self
    }

    /// The domain's own columns in `runs.csv`.
    #[must_use]
    pub const fn with_metrics(mut self, metrics: &'static [Metric]) -> Self {
        self.metrics = metrics;
        self
    }

    /// The ways in which an instance can be posed.
    #[must_use]
    pub const fn with_variants(mut self, variants: &'static [ParamSpec]) -> Self {
        self.variants.listed = variants;
        self
    }

    /// The same, as the fields of a struct.
    #[must_use]
    pub const fn with_variant_settings<S: Settings>(mut self) -> Self {
        self.variants.fields = S::specs;
        self
    }

    /// Its variants change the rules, so a corpus's known answers hold only under their defaults.
    pub(crate) const fn with_variants_changing_answers(mut self) -> Self {
        self.variants_change_answers = true;
        self
    }

    /// Parameters that every algorithm takes in this domain.
    #[must_use]
    pub const fn with_params(mut self, params: &'static [ParamSpec]) -> Self {
        self.params.listed = params;
        self
    }

    /// The same, as the fields of a struct.
    #[must_use]
    pub const fn with_settings<S: Settings>(mut self) -> Self {
        self.params.fields = S::specs;
        self
    }

    /// Charts beyond those that every domain gets.
    #[must_use]
    pub const fn with_charts(mut self, charts: &'static [ChartSpec]) -> Self {
        self.charts = charts;
        self
    }

    /// In a corpus folder, only files with these lower-case endings are instances.
    #[must_use]
    pub const fn with_extensions(mut self, extensions: &'static [&'static str]) -> Self {
        self.extensions = extensions;
        self
    }

    /// Such files in a corpus folder are named as they are passed over.
    pub(crate) const fn with_unreadable(mut self, files: Unreadable) -> Self {
        self.unreadable = Some(files);
        self
    }

    /// Larger corpus files are refused unread. The default is 16 MiB.
    #[must_use]
    pub const fn with_largest_file(mut self, size: Bytes) -> Self {
        self.largest_file = size;
        self
    }

    /// The ending of the file that an outside solver is given. The default is `txt`.
    #[must_use]
    pub const fn with_puzzle_extension(mut self, extension: &'static str) -> Self {
        self.puzzle_extension = extension;
        self
    }

    /// Answers are spelled in these letters, and an outside solver may name its own for them.
    #[must_use]
    pub const fn with_answer_letters(mut self, letters: &'static str) -> Self {
        self.answer_letters = letters;
        self
    }

    /// What the report's first screen answers.
    pub(crate) const fn with_questions(mut self, questions: &'static [Question]) -> Self {
        self.questions = questions;
        self
    }

    /// A folder that passes is one instance: a bundle of its instance files and its tables.
    pub(crate) const fn with_folder_test(mut self, test: FolderTest) -> Self {
        self.folder_test = Some(test);
        self
    }

    /// Some of its settings apply to only some instances.
    pub(crate) const fn with_idle_test(mut self, test: IdleTest) -> Self {
        self.idle_test = Some(test);
        self
    }

    /// The runs that measure an instance, rather than compete on it, get a CSV file of this name.
    pub(crate) const fn with_measurement_table(mut self, name: &'static str) -> Self {
        self.measurement_table = Some(name);
        self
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

/// A figure that a domain adds to each run.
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
}

/// A chart of one quantity: a metric's name, `expanded`, `seconds`, or `solved` for the share solved.
#[derive(Debug, Clone, Copy)]
pub struct ChartSpec {
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    pub(crate) quantity: &'static str,
    pub(crate) shape: ChartShape,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum ChartShape {
    /// A line for each solver over the values of a metric.
    Against(&'static str),
    /// The same, over bands of a metric that has too many values.
    AgainstBands(&'static str),
    /// The same, with a line for each value of a variant.
    AgainstBy(&'static str, &'static str),
    /// A point for each run, over a metric of the run that rated the same puzzle. The second metric
    /// is the size, which a rating should foretell the quantity better than.
    AgainstRating([&'static str; 2]),
    /// A row of means for each member of the grouping, with a marker for each variant.
    By(Grouping),
    /// A line for each solver through the points that its runs give under the chart's name.
    Curve(Curve),
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Curve {
    pub x: &'static str,
    pub y: &'static str,
    /// Counts are summed over the puzzles, and from the left. Other values are averaged.
    pub is_count: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grouping {
    Solver,
    Instance,
}

impl ChartSpec {
    /// `quantity` against the metric `size`, with a line for each solver.
    pub const fn against(
        name: &'static str,
        title: &'static str,
        quantity: &'static str,
        size: &'static str,
    ) -> Self {
        Self { name, title, quantity, shape: ChartShape::Against(size) }
    }

    /// For a chart made by [`Self::against`]: runs of about the same size are taken together.
    pub(crate) const fn in_bands(mut self) -> Self {
        if let ChartShape::Against(size) = self.shape {
            self.shape = ChartShape::AgainstBands(size);
        }
        self
    }

    /// For a chart made by [`Self::against`]: a line for each value of this variant.
    pub(crate) const fn with_a_line_for_each(mut self, variant: &'static str) -> Self {
        if let ChartShape::Against(size) = self.shape {
            self.shape = ChartShape::AgainstBy(size, variant);
        }
        self
    }

    /// The leading solver's `quantity` on each puzzle, against that puzzle's rating.
    pub(crate) const fn against_rating(
        name: &'static str,
        title: &'static str,
        quantity: &'static str,
        rating_and_size: [&'static str; 2],
    ) -> Self {
        Self { name, title, quantity, shape: ChartShape::AgainstRating(rating_and_size) }
    }

    pub(crate) const fn curve(name: &'static str, title: &'static str, curve: Curve) -> Self {
        Self { name, title, quantity: name, shape: ChartShape::Curve(curve) }
    }

    /// The mean of `quantity` for each solver and variant.
    pub const fn by_solver(
        name: &'static str,
        title: &'static str,
        quantity: &'static str,
    ) -> Self {
        Self { name, title, quantity, shape: ChartShape::By(Grouping::Solver) }
    }

    /// The mean of `quantity` for each instance and variant.
    pub const fn by_instance(
        name: &'static str,
        title: &'static str,
        quantity: &'static str,
    ) -> Self {
        Self { name, title, quantity, shape: ChartShape::By(Grouping::Instance) }
    }
}
