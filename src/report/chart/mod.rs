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
pub(crate) use size::Size;
use size::in_centimetres;
pub(crate) use style::Style;

use crate::{record::csv_bytes, text::in_full};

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
        Err(format!("at this width, the chart must be at least {} high", in_centimetres(needed)))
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

    /// The rows of the CSV file, with the header first.
    fn data(&self) -> Vec<Vec<String>> {
        let mut lines = Vec::new();
        let mut add =
            |cells: &[&dyn ToString]| lines.push(cells.iter().map(|it| it.to_string()).collect());
        match &self.body {
            Body::Lines { x, y, series, .. } => {
                add(&[&"series", &x.label, &y.label]);
                for Series { label, points, .. } in series {
                    points.iter().for_each(|[at, value]| add(&[label, &x.name_of(*at), value]));
                }
            }
            Body::Scatter { x, y, points } => {
                add(&[&"instance", &x.label, &y.label]);
                points.iter().for_each(|(name, [x, y])| add(&[name, &in_full(*x), &in_full(*y)]));
            }
            Body::Rows { x, names, series } => {
                add(&[&"row", &"series", &x.label]);
                for Series { label, points, .. } in series {
                    points.iter().for_each(|[at, row]| add(&[&names[*row as usize], label, at]));
                }
            }
            Body::Bars(Bars { by, y, names, series, gaps, .. }) => {
                add(&[by, &"series", &y.label, &"reason"]);
                for (number, Series { label, points, .. }) in series.iter().enumerate() {
                    points.iter().for_each(|[x, y]| add(&[&names[*x as usize], label, y, &""]));
                    for gap in gaps.iter().filter(|gap| gap.series == number) {
                        add(&[&names[gap.group], label, &"", &gap.status]);
                    }
                }
            }
            Body::Boxes { spreads, .. } => {
                let (lower, upper) = (&"lower quartile", &"upper quartile");
                add(&[&"row", &"runs", &"least", lower, &"median", upper, &"most"]);
                for Spread { name, count, summary: [a, b, c, d, e], .. } in spreads {
                    add(&[name, count, a, b, c, d, e]);
                }
            }
            Body::Intervals { x, estimates } => {
                add(&[&"row", &x.label, &"low", &"high"]);
                for Estimate { name, value, interval } in estimates {
                    let [low, high] = [0, 1].map(|end| in_full(interval.map(|ends| ends[end])));
                    add(&[name, value, &low, &high]);
                }
            }
            Body::HeatMap { by, unit, rows, columns, values } => {
                add(&[&by[0], &by[1], unit]);
                for (row, values) in rows.iter().zip(values) {
                    columns.iter().zip(values).for_each(|(at, it)| add(&[row, at, &in_full(*it)]));
                }
            }
        }
        lines
    }
}
