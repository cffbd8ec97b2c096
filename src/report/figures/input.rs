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

impl<'a> FigureInput<'a> {
    pub fn usual_title(&self, kind: FigureKind) -> String {
        let noun = &self.quantity.noun;
        let title = match (kind, text(&self.spec.by)) {
            (FigureKind::Cactus, _) if self.quantity.is_better_higher() => {
                format!("Distribution of {noun}")
            }
            (FigureKind::Cactus, _) => format!("Solved against {noun}"),
            (FigureKind::Profile, _) => format!("Performance profile: {noun}"),
            (FigureKind::Trend, _) => format!("Trend: {noun}"),
            (FigureKind::Effects, _) => format!("Effects on {noun}"),
            (FigureKind::Portfolio, _) => "What each solver adds to the others".into(),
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
        mut points: impl FnMut(&SolverRuns<'a>) -> Vec<[f64; 2]>,
    ) -> Result<Vec<Series>, String> {
        let series = |solver: &&SolverRuns<'a>| {
            Series::new(solver.label.clone(), self.context.styles.of_solver(solver), points(solver))
        };
        with_data(self.scope.solvers.iter().map(series).collect())
    }

    /// The quantity's axis, for the coordinate `along` of the series' points.
    pub fn axis(&self, series: &[Series], along: usize) -> Axis {
        let values = series.iter().flat_map(|series| &series.points).map(|point| point[along]);
        axis_for(&self.quantity, self.quantity.label.clone(), self.spec.scale, values)
    }
}

pub(super) const NO_DATA: &str = "no solved run has this figure, or it cannot be compared";

/// Says in the legend which solvers have nothing to show, or that none has.
pub(super) fn with_data(mut series: Vec<Series>) -> Result<Vec<Series>, String> {
    if series.iter().all(|series| series.points.is_empty()) {
        return Err(NO_DATA.into());
    }
    for empty in series.iter_mut().filter(|series| series.points.is_empty()) {
        empty.label += Series::NO_DATA;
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
    let values = Vec::from_iter(values);
    let least = values.iter().copied().fold(f64::MAX, f64::min);
    let most = values.iter().copied().fold(0.0, f64::max);
    // Where a logarithmic axis puts 0: at the resolution, or at a power of ten below all else.
    let floor = quantity.resolution().unwrap_or_else(|| {
        let positive = values.iter().copied().filter(|&value| value > 0.0).reduce(f64::min);
        10_f64.powf((positive.unwrap_or(1.0) / 2.0).log10().floor())
    });
    let is_wide = match quantity.nature {
        Meaning::Spent => most > WIDE * least.max(floor),
        Meaning::Score(better) => better != Better::Higher && least > 0.0 && most > WIDE * least,
    };
    let is_ratio = quantity.unit == Unit::Ratio;
    match scale.map_or(is_wide || is_ratio, |scale| scale == ScaleKind::Log) {
        true if is_ratio => Axis::ratio(label),
        true => Axis::log(label, floor),
        false if values.iter().all(|value| value.fract() == 0.0) && most > 1.0 => {
            Axis::counts(label)
        }
        false if quantity.unit == Unit::Count => Axis::counts(label),
        false => Axis::linear(label),
    }
}
