//! From the description of a figure, and its runs, to a chart.

mod curves;
mod grouped;
pub(super) mod input;
mod rated;
pub(super) mod ratings;
mod runs;
pub(crate) mod styles;
mod trend;

use super::{
    chart::{Chart, Size},
    figures::input::{Drawing, Sketch, Surroundings},
    scope::Scope,
    spec::{FigureKind, FigureSpec, text},
};

pub(super) struct Figure {
    pub name: String,
    pub title: String,
    /// The page shows it only on request.
    pub is_folded: bool,
    /// Or why there is none.
    pub chart: Result<Chart, String>,
}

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
