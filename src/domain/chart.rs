//! A puzzle's default charts, in the terms of `[[report.figure]]`.

use serde::{Deserialize, Serialize};

/// The `kind` of a figure. `docs/reports.md` says what each one shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum FigureKind {
    Bars,
    Box,
    Cactus,
    Curve,
    Dots,
    Effects,
    Heat,
    Line,
    Portfolio,
    Profile,
    Scatter,
    Trend,
}

/// A `[[report.figure]]` as a constant: each field is the key of that name. A report draws it for
/// each comparison that has data for it, and chooses the solvers.
#[derive(Debug, Clone, Copy)]
pub struct ChartSpec {
    /// The file's name, after that of the comparison.
    pub file: &'static str,
    /// The heading.
    pub title: &'static str,
    /// The type of chart.
    pub kind: FigureKind,
    /// A metric, a curve, another column of `runs.csv`, or `solved` for the share solved.
    pub quantity: &'static str,
    /// The column that the runs are grouped by. For a line or a scatter plot it is a metric.
    pub by: Option<&'static str>,
    /// Whether the values of `by` are binned. The report chooses the width.
    pub band: bool,
    /// The column with a line or a marker for each value, in place of the solver.
    pub series: Option<&'static str>,
    /// For a scatter plot: a second column, whose rank correlation is given too.
    pub control: Option<&'static str>,
    /// Whether it is made only with `all_charts`.
    pub is_on_request: bool,
}

impl ChartSpec {
    /// A chart with only the required keys.
    pub const fn new(
        file: &'static str,
        title: &'static str,
        kind: FigureKind,
        quantity: &'static str,
    ) -> Self {
        Self {
            file,
            title,
            kind,
            quantity,
            by: None,
            band: false,
            series: None,
            control: None,
            is_on_request: false,
        }
    }

    /// The same chart, made only when the user asks for all charts.
    pub const fn on_request(self) -> Self {
        Self { is_on_request: true, ..self }
    }

    /// `quantity` against the metric `size`, with a line for each solver.
    pub const fn against(
        file: &'static str,
        title: &'static str,
        quantity: &'static str,
        size: &'static str,
    ) -> Self {
        Self { by: Some(size), ..Self::new(file, title, FigureKind::Line, quantity) }
    }
}
