//! A chart as data, and its files. It is laid out here, drawn once as SVG with plotters, and
//! converted. Every chart is one column of a paper wide.

mod axis;
mod canvas;
pub(super) mod export;
mod heat_map;
mod plot;
mod rows;
mod style;

use anyhow::Result;
pub(super) use axis::Axis;
use canvas::Canvas;
pub(super) use style::Style;

use crate::record::csv_bytes;

pub(super) struct Chart {
    pub title: String,
    /// What was measured, and under which limits.
    pub note: String,
    pub body: Body,
}

pub(super) enum Body {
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
    /// Darker is more, on a logarithmic scale.
    HeatMap {
        unit: String,
        rows: Vec<String>,
        columns: Vec<String>,
        values: Vec<Vec<Option<f64>>>,
    },
}

/// What is drawn from one point of a series to the next.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Joining {
    Straight,
    Steps,
    None,
}

pub(super) struct Series {
    pub label: String,
    pub style: Style,
    pub points: Vec<[f64; 2]>,
}

impl Chart {
    /// Each form with the ending of its file.
    pub fn files(&self) -> Result<[(&'static str, Vec<u8>); 4]> {
        let svg = self.svg()?;
        let (png, pdf) = export::png_and_pdf(&svg)?;
        Ok([("svg", svg.into()), ("png", png), ("pdf", pdf), ("csv", csv_bytes(self.data())?)])
    }

    fn svg(&self) -> Result<String> {
        let mut canvas = Canvas::new(&self.title, &self.note);
        match &self.body {
            Body::Lines { x, y, series, joining } => {
                plot::lines(&mut canvas, x, y, series, *joining)
            }
            Body::Scatter { x, y, points } => plot::scatter(&mut canvas, x, y, points),
            Body::Rows { x, names, series } => rows::draw(&mut canvas, x, names, series),
            Body::HeatMap { unit, rows, columns, values } => {
                heat_map::draw(&mut canvas, unit, rows, columns, values)
            }
        }
        canvas.into_svg()
    }

    fn data(&self) -> Vec<Vec<String>> {
        let cell = |value: Option<f64>| value.map(|value| value.to_string()).unwrap_or_default();
        let each_point =
            |series: &[Series], row: &dyn Fn(&str, [f64; 2]) -> [String; 3]| -> Vec<[String; 3]> {
                series
                    .iter()
                    .flat_map(|series| series.points.iter().map(|&point| row(&series.label, point)))
                    .collect()
            };
        let (header, rows): ([&str; 3], _) = match &self.body {
            Body::Lines { x, y, series, .. } => (
                ["series", &x.label, &y.label],
                each_point(series, &|label, [at, value]| {
                    [label.into(), x.name_of(at), value.to_string()]
                }),
            ),
            Body::Scatter { x, y, points } => (
                ["instance", &x.label, &y.label],
                points.iter().map(|(name, [x, y])| [name.clone(), cell(*x), cell(*y)]).collect(),
            ),
            Body::Rows { x, names, series } => (
                ["row", "series", &x.label],
                each_point(series, &|label, [value, row]| {
                    [names[row as usize].clone(), label.into(), value.to_string()]
                }),
            ),
            Body::HeatMap { unit, rows, columns, values } => {
                let cells = rows.iter().zip(values).flat_map(|(row, values)| {
                    columns
                        .iter()
                        .zip(values)
                        .map(|(column, value)| [row.clone(), column.clone(), cell(*value)])
                });
                (["algorithm", "heuristic", unit], cells.collect())
            }
        };
        [header.map(String::from)].into_iter().chain(rows).map(Vec::from).collect()
    }
}
