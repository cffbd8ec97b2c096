//! From the description of a figure, and its runs, to a chart.

mod analyses;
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
    chart::{Body, Chart, Panels, Size},
    figures::input::{Drawing, FigureContext, FigureInput},
    scope::Scope,
    spec::{FigureKind, FigureSpec, text},
};
use crate::analysis::{Dimension, Name};

const MOST_PANELS: usize = 16;
const PANELS_WIDTH: &str = "7in";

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
    let size: Size = text(&spec.size)
        .or(spec.panels.as_ref().map(|_| PANELS_WIDTH))
        .and_then(|size| size.parse().ok())
        .unwrap_or_default();
    let mut parts = spec
        .panels
        .as_ref()
        .map_or_else(|| drawings(&input), |column| vec![panels(&input, column)]);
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

fn drawings(input: &FigureInput) -> Vec<Drawing> {
    match (input.spec.kind, text(&input.spec.by)) {
        (FigureKind::Bars, _) => vec![grouped::bars(input)],
        (FigureKind::Box, _) => vec![grouped::boxes(input)],
        (FigureKind::Curve, _) => vec![curves::draw(input)],
        (FigureKind::Dots, _) => dots::draw(input),
        (FigureKind::Effects, _) => vec![analyses::effects(input)],
        (FigureKind::Portfolio, _) => vec![analyses::portfolio(input)],
        (FigureKind::Heat, _) => vec![grouped::heat_map(input)],
        (FigureKind::Line, _) => vec![grouped::lines(input)],
        (FigureKind::Cactus, _) => vec![runs::cactus(input)],
        (FigureKind::Profile, _) => vec![runs::profile(input)],
        (FigureKind::Scatter, None | Some("instance" | "solver")) => vec![runs::scatter(input)],
        (FigureKind::Scatter, Some(by)) => vec![rated::against(input, by)],
        (FigureKind::Trend, _) => vec![trend::draw(input)],
    }
}

/// One panel for each value of `column`. A value whose runs have nothing to show gets none.
fn panels(FigureInput { spec, scope, quantity, context }: &FigureInput, column: &Name) -> Drawing {
    let dimension = Dimension::named(column.get_ref(), scope.comparison);
    let values = scope.group_by(&[&dimension]).values.swap_remove(0);
    if values.len() > MOST_PANELS {
        return Err(format!(
            "it would have more than {MOST_PANELS} panels; narrow it with `where`"
        ));
    }
    let (mut panels, mut remarks, mut missing) = (Vec::new(), Vec::new(), Vec::new());
    for value in values {
        let exactly = [(column.clone(), glob::Pattern::escape(&value).into())].into();
        let Some(part) = scope.comparison.meeting(&exactly) else { continue };
        let solvers = scope.solvers.iter().filter_map(|it| part.solver(&it.id)).collect();
        let input = FigureInput {
            spec,
            scope: &Scope { comparison: &part, solvers, section: scope.section },
            quantity: quantity.clone(),
            context: *context,
        };
        let mut heading = input.names(&dimension, &[value]).remove(0);
        // A mean may rest on fewer instances than the panel has.
        if matches!(spec.kind, FigureKind::Cactus | FigureKind::Profile) {
            heading += &format!(", {}", part.extent());
        }
        match <[Drawing; 1]>::try_from(drawings(&input)) {
            Ok([Ok((body, remark))]) => {
                panels.push((heading, body));
                remarks.push(remark);
            }
            Ok([Err(reason)]) => missing.push(format!("No panel for {heading}: {reason}.")),
            Err(_) => {
                return Err(
                    "a panel would have too many rows; give it a `size`, or narrow it".into()
                );
            }
        }
    }
    // Only what holds for every panel is said.
    let sentences = remarks.iter().take(1).flat_map(|it| it.split_inclusive(". ")).map(str::trim);
    let sentences = sentences.filter(|it| remarks.iter().all(|own| own.contains(it)));
    let remark = Vec::from_iter(sentences.chain(missing.iter().map(String::as_str))).join(" ");
    if panels.is_empty() {
        Err(input::NO_DATA.into())
    } else {
        Ok((Body::Panels(Panels::new(panels)), remark))
    }
}
