//! What a chart shows.

use super::{
    Axis, Bars, Estimate, Joining, Series, Spread, bars, canvas::Canvas, heat_map, lines, plot,
    rows,
};

pub(crate) enum Body {
    Lines {
        x: Axis,
        y: Axis,
        series: Vec<Series>,
        joining: Joining,
    },
    /// One solver against another. A missing value is a run that did not solve its puzzle.
    Scatter {
        x: Axis,
        y: Axis,
        points: Vec<(String, [Option<f64>; 2])>,
    },
    /// A named row for each thing, with a marker for each series. A point's `y` is its row.
    Rows {
        x: Axis,
        names: Vec<String>,
        series: Vec<Series>,
    },
    Bars(Bars),
    Panels(Panels),
    Boxes {
        x: Axis,
        spreads: Vec<Spread>,
    },
    Intervals {
        x: Axis,
        estimates: Vec<Estimate>,
    },
    /// Darker is more, on a logarithmic scale.
    HeatMap {
        /// What the rows and the columns are.
        by: [String; 2],
        unit: String,
        rows: Vec<String>,
        columns: Vec<String>,
        values: Vec<Vec<Option<f64>>>,
    },
}

pub(crate) struct Panels {
    /// Each with its heading.
    pub(super) panels: Vec<(String, Body)>,
    pub(super) legend: Vec<Series>,
}

impl Body {
    pub(super) fn draw(&self, canvas: &mut Canvas) {
        match self {
            Body::Lines { x, y, series, joining } => lines::draw(canvas, x, y, series, *joining),
            Body::Scatter { x, y, points } => plot::scatter(canvas, x, y, points),
            Body::Rows { x, names, series } => rows::dots(canvas, x, names, series),
            Body::Panels(panels) => panels.draw(canvas),
            Body::Bars(bars) => bars::draw(canvas, bars),
            Body::Boxes { x, spreads } => rows::boxes(canvas, x, spreads),
            Body::Intervals { x, estimates } => rows::intervals(canvas, x, estimates),
            Body::HeatMap { unit, rows, columns, values, .. } => {
                heat_map::draw(canvas, unit, rows, columns, values)
            }
        }
    }
}
