//! A chart as data, and its files. It is laid out here, drawn once as SVG with plotters, and
//! converted.

mod axis;
mod bars;
mod canvas;
#[cfg(feature = "export")]
pub(crate) mod export;
mod fonts;
mod heat_map;
mod plot;
mod rows;
mod series;
mod size;
mod style;

use anyhow::{Error, Result};
pub(crate) use axis::{Axis, round_step};
pub(crate) use bars::{Bars, Gap};
use canvas::{Canvas, Flexible};
pub use rows::Estimate;
pub(crate) use rows::Spread;
pub(crate) use series::{Joining, Series};
use size::Centimetres;
pub(crate) use size::Size;
pub(crate) use style::Style;

use crate::record::csv_bytes;

/// The endings of a chart's files.
pub const ENDINGS: &[&str] =
    if cfg!(feature = "export") { &["svg", "png", "pdf", "csv"] } else { &["svg", "csv"] };

pub(crate) struct Chart {
    pub title: String,
    /// What was measured, and under which limits.
    pub note: String,
    pub size: Size,
    pub body: Body,
}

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

/// A chart outside any report: a row for each estimate of a quantity that is at least 1.
pub struct Estimates {
    /// The heading.
    pub title: String,
    /// The line that says what was measured.
    pub note: String,
    /// The label of the axis.
    pub quantity: String,
    /// From the top down.
    pub rows: Vec<Estimate>,
}

impl Estimates {
    /// Each form with the ending of its file.
    pub fn files(self) -> Result<Vec<(&'static str, Vec<u8>)>> {
        let body = Body::Intervals { x: Axis::log(self.quantity, 1.0), estimates: self.rows };
        Chart { title: self.title, note: self.note, size: Size::default(), body }.files()
    }
}

impl Chart {
    /// Each form with the ending of its file.
    pub fn files(&self) -> Result<Vec<(&'static str, Vec<u8>)>> {
        let svg = self.fitted().map_err(Error::msg)?.into_svg()?;
        let mut files = vec![("csv", csv_bytes(self.data())?)];
        #[cfg(feature = "export")]
        {
            let (png, pdf) = export::png_and_pdf(&svg)?;
            files.extend([("png", png), ("pdf", pdf)]);
        }
        files.push(("svg", svg.into()));
        Ok(files)
    }

    /// Says so if the chart cannot be drawn as low as it is to be.
    pub fn check_size(&self) -> Result<(), String> {
        self.size.height.map_or(Ok(()), |_| self.fitted().map(drop))
    }

    /// Laid out at its size. Where the height is short, the note is the first to go.
    fn fitted(&self) -> Result<Canvas, String> {
        let Some(height) = self.size.height else { return Ok(self.laid_out(1.0, &self.note)) };
        let mut needed = 0.0;
        for note in [&self.note, ""] {
            let trial = self.laid_out(1.0, note);
            let Flexible { natural, least } = trial.flexible;
            let fixed = trial.height() - natural;
            needed = fixed + least;
            if needed <= height {
                let mut canvas = self.laid_out((height - fixed) / natural, note);
                canvas.bottom += height - canvas.height();
                return Ok(canvas);
            }
        }
        Err(format!("at this width, the chart must be at least {} high", Centimetres(needed)))
    }

    fn laid_out(&self, stretch: f64, note: &str) -> Canvas {
        let mut canvas = Canvas::new(self.size.width, stretch, &self.title, note);
        match &self.body {
            Body::Lines { x, y, series, joining } => {
                plot::lines(&mut canvas, x, y, series, *joining)
            }
            Body::Scatter { x, y, points } => plot::scatter(&mut canvas, x, y, points),
            Body::Rows { x, names, series } => rows::dots(&mut canvas, x, names, series),
            Body::Bars(bars) => bars::draw(&mut canvas, bars),
            Body::Boxes { x, spreads } => rows::boxes(&mut canvas, x, spreads),
            Body::Intervals { x, estimates } => rows::intervals(&mut canvas, x, estimates),
            Body::HeatMap { unit, rows, columns, values, .. } => {
                heat_map::draw(&mut canvas, unit, rows, columns, values)
            }
        }
        canvas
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
            Body::Bars(bars) => return bar_data(bars),
            Body::Boxes { spreads, .. } => return box_data(spreads),
            Body::Intervals { x, estimates } => return interval_data(x, estimates),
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
            Body::HeatMap { by, unit, rows, columns, values } => {
                let cells = rows.iter().zip(values).flat_map(|(row, values)| {
                    columns
                        .iter()
                        .zip(values)
                        .map(|(column, value)| [row.clone(), column.clone(), cell(*value)])
                });
                ([&by[0], &by[1], unit], cells.collect())
            }
        };
        [header.map(String::from)].into_iter().chain(rows).map(Vec::from).collect()
    }
}

fn bar_data(Bars { by, y, names, series, gaps, .. }: &Bars) -> Vec<Vec<String>> {
    let mut rows = vec![vec![by.clone(), "series".into(), y.label.clone(), "reason".into()]];
    for (number, Series { label, points, .. }) in series.iter().enumerate() {
        let row =
            |group: usize, value, reason| vec![names[group].clone(), label.clone(), value, reason];
        rows.extend(
            points
                .iter()
                .map(|&[group, value]| row(group as usize, value.to_string(), String::new())),
        );
        let own = gaps.iter().filter(|gap| gap.series == number);
        rows.extend(own.map(|gap| row(gap.group, String::new(), gap.status.to_string())));
    }
    rows
}

fn box_data(spreads: &[Spread]) -> Vec<Vec<String>> {
    let header = ["row", "runs", "least", "lower quartile", "median", "upper quartile", "most"];
    let row = |Spread { name, count, summary, .. }: &Spread| {
        [name.clone(), count.to_string()]
            .into_iter()
            .chain(summary.map(|it| it.to_string()))
            .collect()
    };
    [header.map(String::from).into()].into_iter().chain(spreads.iter().map(row)).collect()
}

fn interval_data(x: &Axis, estimates: &[Estimate]) -> Vec<Vec<String>> {
    let row = |Estimate { name, value, interval }: &Estimate| {
        let [low, high] = interval.map(|ends| ends.map(|end| end.to_string())).unwrap_or_default();
        vec![name.clone(), value.to_string(), low, high]
    };
    let header = ["row", &x.label, "low", "high"].map(String::from);
    [header.into()].into_iter().chain(estimates.iter().map(row)).collect()
}
