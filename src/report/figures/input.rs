//! What every kind of figure is drawn from.

use super::{ratings::Ratings, styles::Styles};
use crate::{
    analysis::{
        comparison::{Batch, SolverRuns},
        quantity::{Meaning, Quantity},
    },
    domain::Better,
    record::columns::Unit,
    regression::trend::Trend,
    report::{
        chart::{Axis, Body, Series},
        scope::Scope,
        spec::{FigureKind, FigureSpec, ScaleKind, text},
    },
};

/// What a chart may use besides its own runs.
#[derive(Clone, Copy)]
pub(crate) struct FigureContext<'a> {
    pub styles: &'a Styles<'a>,
    pub ratings: &'a Ratings<'a>,
    pub history: &'a [Batch<'a>],
    pub trend: Option<&'a Trend<'a>>,
}

/// A figure's description with its runs.
pub(super) struct FigureInput<'a> {
    pub spec: &'a FigureSpec,
    pub scope: &'a Scope<'a>,
    pub quantity: Quantity,
    pub context: FigureContext<'a>,
}

/// A chart's contents with a remark on how to read them, or the reason why there is no chart.
pub(super) type Drawing = Result<(Body, String), String>;

impl FigureInput<'_> {
    pub fn usual_title(&self) -> String {
        let noun = &self.quantity.noun;
        let title = match (self.spec.kind, text(&self.spec.by)) {
            (FigureKind::Cactus, _) => format!("Solved against {noun}"),
            (FigureKind::Profile, _) => format!("Performance profile: {noun}"),
            (FigureKind::Trend, _) => format!("Trend: {noun}"),
            (FigureKind::Scatter, None | Some("instance" | "solver")) => {
                format!("Solver against solver: {noun}")
            }
            (FigureKind::Scatter | FigureKind::Line, Some(by)) => {
                format!("{noun} against {}", self.scope.quantity(by).noun)
            }
            (_, Some(by)) => format!("{noun} by {by}"),
            (_, None) => noun.clone(),
        };
        let mut symbols = title.chars();
        symbols.next().into_iter().flat_map(char::to_uppercase).chain(symbols).collect()
    }

    pub fn series_by_solver(
        &self,
        points: impl Fn(&SolverRuns) -> Vec<[f64; 2]>,
    ) -> Result<Vec<Series>, String> {
        let series = |solver: &&SolverRuns| Series {
            label: solver.label.clone(),
            style: self.context.styles.of_solver(solver),
            points: points(solver),
        };
        with_data(self.scope.solvers.iter().map(series).collect())
    }

    /// The quantity's axis, for the coordinate `along` of the series' points.
    pub fn axis(&self, series: &[Series], along: usize) -> Axis {
        let values = series.iter().flat_map(|series| &series.points).map(|point| point[along]);
        axis_for(&self.quantity, self.quantity.label.clone(), self.spec.scale, values)
    }
}

pub(super) const NO_DATA: &str = "no solved run has this figure";

/// Says in the legend which solvers have nothing to show, or that none has.
pub(super) fn with_data(mut series: Vec<Series>) -> Result<Vec<Series>, String> {
    if series.iter().all(|series| series.points.is_empty()) {
        return Err(NO_DATA.into());
    }
    for empty in series.iter_mut().filter(|series| series.points.is_empty()) {
        empty.label += " (no data)";
    }
    Ok(series)
}

/// Values that span more than this factor get a logarithmic axis.
const WIDE: f64 = 25.0;

/// An axis that suits the quantity and its values, unless the figure names a `scale`.
pub(super) fn axis_for(
    quantity: &Quantity,
    label: String,
    scale: Option<ScaleKind>,
    values: impl Iterator<Item = f64>,
) -> Axis {
    let (least, most) =
        values.fold((f64::MAX, 0.0_f64), |ends, value| (ends.0.min(value), ends.1.max(value)));
    let is_wide = match quantity.nature {
        Meaning::Spent => most > WIDE * least.max(quantity.floor()),
        Meaning::Score(better) => better != Better::Higher && least > 0.0 && most > WIDE * least,
    };
    match scale.map_or(is_wide || quantity.unit == Unit::Ratio, |scale| scale == ScaleKind::Log) {
        true => Axis::log(label, quantity.floor()),
        false if quantity.unit == Unit::Count => Axis::counts(label),
        false => Axis::linear(label),
    }
}
