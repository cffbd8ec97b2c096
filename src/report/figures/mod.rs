//! From the description of a figure, and its runs, to a chart.

mod curves;
mod dots;
mod grouped;
pub(super) mod input;
mod marks;
mod rated;
pub(super) mod ratings;
mod runs;
pub(crate) mod styles;
mod trend;

pub(super) use dots::MOST_SERIES;

use super::{
    chart::{Body, Chart, Size},
    figures::input::{Drawing, FigureContext, FigureInput},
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
    /// How it differs from what was asked for.
    pub warning: Option<String>,
}

/// One figure, or several parts where it is too large to be read. Their names are still to be given.
pub(super) fn draw<'a>(
    spec: &'a FigureSpec,
    scope: &'a Scope<'a>,
    context: FigureContext<'a>,
) -> Vec<Figure> {
    let input =
        FigureInput { spec, scope, quantity: scope.quantity(spec.quantity.get_ref()), context };
    let size: Size = text(&spec.size).and_then(|size| size.parse().ok()).unwrap_or_default();
    let mut parts = match (spec.kind, text(&spec.by)) {
        (FigureKind::Bars, _) => vec![grouped::bars(&input)],
        (FigureKind::Box, _) => vec![grouped::boxes(&input)],
        (FigureKind::Curve, _) => vec![curves::draw(&input)],
        (FigureKind::Dots, _) => dots::draw(&input),
        (FigureKind::Heat, _) => vec![grouped::heat_map(&input)],
        (FigureKind::Line, _) => vec![grouped::lines(&input)],
        (FigureKind::Cactus, _) => vec![runs::cactus(&input)],
        (FigureKind::Profile, _) => vec![runs::profile(&input)],
        (FigureKind::Scatter, None | Some("instance" | "solver")) => vec![runs::scatter(&input)],
        (FigureKind::Scatter, Some(by)) => vec![rated::against(&input, by)],
        (FigureKind::Trend, _) => vec![trend::draw(&input)],
    };
    let (mut kind, mut warning) = (spec.kind, None);
    if let [Ok((Body::Bars(bars), _))] = &parts[..]
        && !bars.can_be_read_at(size.width)
    {
        let count = bars.names.len() * bars.series.len();
        let cause = format!("{count} bars cannot be read at this width");
        // A cactus plot shows the same runs, however many there are.
        if bars.by == "instance" && spec.series.is_none() && input.quantity.name != "solved" {
            let remark = format!("This is a cactus plot, since {cause}.");
            parts = vec![runs::cactus(&input).map(|(body, _)| (body, remark))];
            (kind, warning) =
                (FigureKind::Cactus, Some(format!("{cause}, so it is a cactus plot")));
        } else {
            parts = vec![Err(format!("{cause}; try a wider `size`, or the kind `dots` or `heat`"))];
        }
    }
    let (count, title) =
        (parts.len(), spec.title.clone().unwrap_or_else(|| input.usual_title(kind)));
    let figure = |(number, drawing): (usize, Drawing)| {
        let title =
            if count > 1 { format!("{title} ({} of {count})", number + 1) } else { title.clone() };
        let chart = drawing.map(|(body, remark)| {
            let note =
                format!("{}. {}{remark}", scope.comparison.conditions(), scope.unlike_settings());
            Chart::new(title.clone(), spec.note.clone().unwrap_or(note), size, body)
        });
        Figure {
            name: String::new(),
            title,
            is_folded: spec.folded || number > 0,
            chart,
            warning: warning.clone(),
        }
    };
    parts.into_iter().enumerate().map(figure).collect()
}
