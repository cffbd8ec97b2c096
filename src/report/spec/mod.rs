//! The `[report]` section: which figures and tables a report has. `docs/reports.md` describes it.

mod check;

use std::collections::BTreeMap;

pub(crate) use check::{Stage, Vocabulary};
use serde::{Deserialize, Serialize};
use toml::Spanned;

pub(crate) use crate::domain::FigureKind;
use crate::{
    analysis::{Conditions, Filter, Name, Summary},
    input::{InputError, List, Names, TomlFile},
};

/// A name that the program chose.
pub(crate) fn unplaced(name: impl Into<String>) -> Name {
    Spanned::new(0..0, name.into())
}

pub(crate) fn text(name: &Option<Name>) -> Option<&str> {
    name.as_ref().map(|name| name.get_ref().as_str())
}

#[derive(Clone, Default)]
pub(crate) struct Spec {
    pub(crate) section: Section,
    file: TomlFile,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Section {
    pub title: Option<String>,
    /// Whether the default figures and tables are made too. They are, unless this says no.
    pub defaults: Option<bool>,
    /// Whether the defaults include the charts that are made only on request.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub all_charts: bool,
    /// Whether each answer gets its chart. That goes with `defaults`, unless this says otherwise.
    pub answer_charts: Option<bool>,
    pub baseline: Option<Name>,
    pub solvers: Option<Names>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub names: BTreeMap<Name, String>,
    /// An installed family, for the lettering of all charts.
    pub font: Option<Name>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub colours: BTreeMap<Name, Colour>,
    #[serde(default, rename = "figure", skip_serializing_if = "Vec::is_empty")]
    pub figures: Vec<FigureSpec>,
    #[serde(default, rename = "table", skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<TableSpec>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FigureSpec {
    pub file: Name,
    pub kind: FigureKind,
    #[serde(default = "usual_quantity")]
    pub quantity: Name,
    pub by: Option<Name>,
    /// One panel for each value of this column.
    pub panels: Option<Name>,
    /// For effects: the settings and variants to show, or `algorithm` and `heuristic`.
    pub factors: Option<Names>,
    /// Means have error bars, and a cactus plot has the virtual best, unless these say no.
    pub intervals: Option<bool>,
    pub virtual_best: Option<bool>,
    /// The numbers of `by` are rounded to the nearest multiple of this.
    pub band: Option<f64>,
    pub series: Option<Name>,
    pub summary: Option<List<Summary>>,
    /// For a scatter plot `by` a column: a second column, whose rank correlation is given beside.
    pub control: Option<Name>,
    pub scale: Option<ScaleKind>,
    pub title: Option<String>,
    /// In place of the line that says what was measured.
    pub note: Option<String>,
    pub size: Option<Name>,
    /// Whether the page shows it only on request.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub folded: bool,
    pub comparison: Option<Name>,
    pub domain: Option<Names>,
    pub corpus: Option<Names>,
    pub solvers: Option<Names>,
    #[serde(default, rename = "where", skip_serializing_if = "BTreeMap::is_empty")]
    pub conditions: Conditions,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ScaleKind {
    Linear,
    Log,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TableSpec {
    pub file: Name,
    #[serde(default)]
    pub kind: TableKind,
    pub rows: Option<Names>,
    pub columns: Option<Name>,
    pub quantities: Option<Names>,
    pub summary: Option<Summaries>,
    /// For effects and separating instances.
    pub quantity: Option<Name>,
    pub by: Option<Name>,
    pub factors: Option<Names>,
    /// Whether its LaTeX form may run over several pages.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub long: bool,
    pub title: Option<String>,
    pub comparison: Option<Name>,
    pub domain: Option<Names>,
    pub corpus: Option<Names>,
    pub solvers: Option<Names>,
    #[serde(default, rename = "where", skip_serializing_if = "BTreeMap::is_empty")]
    pub conditions: Conditions,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum TableKind {
    /// Any quantities, by any rows and columns.
    #[default]
    Grid,
    Performance,
    Coverage,
    PairedTime,
    PairedNodes,
    Effects,
    Portfolio,
    Separating,
    Ratings,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "median, mean, geomean, total or worst, or a table with one of them for each quantity"
)]
pub(crate) enum Summaries {
    ForAll(Summary),
    ByQuantity(BTreeMap<String, Summary>),
}

impl Summaries {
    pub fn of(&self, quantity: &str) -> Option<Summary> {
        match self {
            Self::ForAll(summary) => Some(*summary),
            Self::ByQuantity(all) => all.get(quantity).copied(),
        }
    }
}

/// Red, green and blue.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Colour(pub [u8; 3]);

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.trim().trim_start_matches('#');
        let number = u32::from_str_radix(digits, 16)
            .ok()
            .filter(|_| digits.len() == 6 && !digits.starts_with('+'));
        let [_, red, green, blue] =
            number.ok_or(format!("`{text}` is no colour such as #0072b2"))?.to_be_bytes();
        Ok(Self([red, green, blue]))
    }
}

impl From<Colour> for String {
    fn from(Colour([red, green, blue]): Colour) -> Self {
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

pub(crate) fn usual_quantity() -> Name {
    unplaced("expanded")
}

pub(crate) fn items(list: &Option<Names>) -> Option<&[Name]> {
    list.as_ref().map(|list| &list.0[..])
}

macro_rules! narrowed {
    ($($spec:ty),*) => {$(
        impl $spec {
            pub fn filter(&self) -> Filter<'_> {
                Filter {
                    comparison: self.comparison.as_ref(),
                    domains: items(&self.domain),
                    corpora: items(&self.corpus),
                    solvers: items(&self.solvers),
                    conditions: Some(&self.conditions).filter(|it| !it.is_empty()),
                }
            }
        }
    )*};
}

narrowed!(FigureSpec, TableSpec);

/// The rest of the file may be an experiment.
#[derive(Serialize, Deserialize)]
struct Document {
    report: Option<Section>,
}

impl Spec {
    pub(crate) fn parse(file: &TomlFile) -> Result<Self, InputError> {
        let missing = || InputError::new("there is no [report] section").in_file(&file.name);
        let section = file.parse::<Document>()?.report.ok_or_else(missing)?;
        Ok(Self { section, file: file.clone() })
    }

    /// An experiment's own section, if it has one.
    pub(crate) fn of(experiment: &crate::record::Experiment) -> Result<Self, InputError> {
        experiment.report.as_ref().map_or(Ok(Self::default()), Self::parse)
    }

    /// With every default figure and table, whatever the section says.
    pub(crate) fn with_all_charts(mut self) -> Self {
        (self.section.defaults, self.section.all_charts) = (None, true);
        self
    }

    pub(crate) fn error(&self, at: &Name, cause: impl Into<String>) -> InputError {
        self.file.error(at.span(), cause)
    }
}

impl Section {
    /// What the reader is to see for a solver, an instance or any other name.
    pub fn shown(&self, name: &str) -> String {
        self.names.get(name).map_or(name, String::as_str).into()
    }

    /// Adds the defaults, but for those whose file is taken.
    pub fn complete_with(&mut self, defaults: Self) {
        let taken: Vec<String> =
            self.figures.iter().map(|it| it.file.get_ref().to_lowercase()).collect();
        self.figures
            .extend(defaults.figures.into_iter().filter(|it| !taken.contains(it.file.get_ref())));
        let taken: Vec<String> =
            self.tables.iter().map(|it| it.file.get_ref().to_lowercase()).collect();
        self.tables
            .extend(defaults.tables.into_iter().filter(|it| !taken.contains(it.file.get_ref())));
        (self.defaults, self.all_charts) = (Some(false), false);
        self.answer_charts.get_or_insert(true);
    }

    pub fn to_toml(&self) -> Result<String, toml::ser::Error> {
        toml::to_string(&Document { report: Some(self.clone()) })
    }
}
