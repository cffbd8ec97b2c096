//! From the description of a figure, and its runs, to a chart.

mod curves;
mod grouped;
mod rated;
mod runs;
pub(crate) mod styles;
mod trend;

pub(super) use rated::Ratings;

use super::{
    chart::{Axis, Body, Chart, Series, Size},
    figures::styles::Styles,
    scope::Scope,
    spec::{FigureKind, FigureSpec, text},
};
use crate::analysis::{
    comparison::{Batch, Contestant},
    quantity::Quantity,
};

pub(super) struct Figure {
    pub name: String,
    pub title: String,
    /// The page shows it only on request.
    pub is_folded: bool,
    /// Or why there is none.
    pub chart: Result<Chart, String>,
}

/// What a chart may draw on besides its own runs.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub styles: &'a Styles<'a>,
    pub ratings: &'a Ratings<'a>,
    pub history: &'a [Batch<'a>],
}

/// One figure in the making.
struct Sketch<'a> {
    spec: &'a FigureSpec,
    scope: &'a Scope<'a>,
    quantity: Quantity,
    around: Surroundings<'a>,
}

/// A chart's contents with a remark on how to read them, or the reason why there is no chart.
type Drawing = Result<(Body, String), String>;

/// One figure, or several parts where it is too large to be read. Their names are still to be given.
pub(super) fn draw<'a>(
    spec: &'a FigureSpec,
    scope: &'a Scope<'a>,
    around: Surroundings<'a>,
) -> Vec<Figure> {
    let sketch = Sketch { spec, scope, quantity: scope.quantity(spec.quantity.get_ref()), around };
    let parts = match (spec.kind, text(&spec.by)) {
        (FigureKind::Bars, _) => vec![grouped::bars(&sketch)],
        (FigureKind::Box, _) => vec![grouped::boxes(&sketch)],
        (FigureKind::Curve, _) => vec![curves::draw(&sketch)],
        (FigureKind::Dots, _) => grouped::dots(&sketch),
        (FigureKind::Heat, _) => vec![grouped::heat_map(&sketch)],
        (FigureKind::Line, _) => vec![grouped::lines(&sketch)],
        (FigureKind::Cactus, _) => vec![runs::cactus(&sketch)],
        (FigureKind::Profile, _) => vec![runs::profile(&sketch)],
        (FigureKind::Scatter, None | Some("instance" | "solver")) => vec![runs::scatter(&sketch)],
        (FigureKind::Scatter, Some(by)) => vec![rated::against(&sketch, by)],
        (FigureKind::Trend, _) => vec![trend::draw(&sketch)],
    };
    let (count, title) = (parts.len(), spec.title.clone().unwrap_or_else(|| sketch.usual_title()));
    let size: Size = text(&spec.size).and_then(|size| size.parse().ok()).unwrap_or_default();
    let figure = |(number, drawing): (usize, Drawing)| {
        let title =
            if count > 1 { format!("{title} ({} of {count})", number + 1) } else { title.clone() };
        let chart = drawing.map(|(body, remark)| {
            let note =
                format!("{}. {}{remark}", scope.comparison.conditions(), scope.unlike_settings());
            Chart { title: title.clone(), note: spec.note.clone().unwrap_or(note), size, body }
        });
        Figure { name: String::new(), title, is_folded: spec.folded || number > 0, chart }
    };
    parts.into_iter().enumerate().map(figure).collect()
}

impl Sketch<'_> {
    fn usual_title(&self) -> String {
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

    fn series_by_solver(
        &self,
        points: impl Fn(&Contestant) -> Vec<[f64; 2]>,
    ) -> Result<Vec<Series>, String> {
        let series = |solver: &&Contestant| Series {
            label: solver.label.clone(),
            style: solver.style,
            points: points(solver),
        };
        with_data(self.scope.solvers.iter().map(series).collect())
    }

    /// The quantity's axis, for the coordinate `along` of the series' points.
    fn axis(&self, series: &[Series], along: usize) -> Axis {
        let values = series.iter().flat_map(|series| &series.points).map(|point| point[along]);
        self.quantity.axis(self.quantity.label.clone(), self.spec.scale, values)
    }
}

const NO_DATA: &str = "no solved run has this figure";

/// Says in the legend which solvers have nothing to show, or that none has.
fn with_data(mut series: Vec<Series>) -> Result<Vec<Series>, String> {
    if series.iter().all(|series| series.points.is_empty()) {
        return Err(NO_DATA.into());
    }
    for empty in series.iter_mut().filter(|series| series.points.is_empty()) {
        empty.label += " (no data)";
    }
    Ok(series)
}
