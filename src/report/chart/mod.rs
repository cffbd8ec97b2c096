//! A chart as data, and its files. It is laid out here, drawn once as SVG with plotters, and
//! converted.

mod axis;
mod bars;
mod body;
mod canvas;
mod data;
#[cfg(feature = "export")]
pub(crate) mod export;
mod fonts;
mod heat_map;
mod labels;
mod legend;
mod lines;
mod panels;
mod plot;
mod rows;
mod series;
mod size;
mod style;
mod x_axis;

use anyhow::{Error, Result};
pub(crate) use axis::{Axis, round_step};
pub(crate) use bars::{Bars, Gap};
pub(crate) use body::{Body, Panels};
use canvas::{Canvas, Flexible, Layout};
pub(crate) use fonts::choose_font;
pub(crate) use lines::FEWEST_INSTANCES;
pub use rows::Estimate;
pub(crate) use rows::Spread;
pub(crate) use series::{Joining, Place, Series};
pub(crate) use size::Size;
use size::in_centimetres;
pub(crate) use style::Style;

use crate::record::csv_bytes;

/// The endings of a chart's files.
pub const ENDINGS: &[&str] =
    if cfg!(feature = "export") { &["svg", "png", "pdf", "csv"] } else { &["svg", "csv"] };

/// In the order in which they are tried. The smaller lettering has 6 points.
const LAYOUTS: [Layout; 5] = [
    Layout { has_note: true, zoom: 1.0, longest_name: 420.0 },
    Layout { has_note: false, zoom: 1.0, longest_name: 420.0 },
    Layout { has_note: false, zoom: 0.86, longest_name: 420.0 },
    Layout { has_note: false, zoom: 0.86, longest_name: 280.0 },
    Layout { has_note: false, zoom: 0.86, longest_name: 160.0 },
];

pub(crate) struct Chart {
    pub title: String,
    /// What was measured, and under which limits.
    pub note: String,
    pub size: Size,
    body: Body,
}

/// A row for each estimate of a positive quantity, on a logarithmic axis with a line at 1.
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
        Chart::from(self).files()
    }
}

impl From<Estimates> for Chart {
    fn from(Estimates { title, note, quantity, rows }: Estimates) -> Self {
        let body = Body::Intervals { x: Axis::ratio(quantity), estimates: rows };
        Self::new(title, note, Size::default(), body)
    }
}

impl Chart {
    /// The series keep the styles that they come with only as far as those tell them apart.
    pub fn new(title: String, note: String, size: Size, mut body: Body) -> Self {
        match &mut body {
            Body::Bars(Bars { group_styles: Some(styles), .. }) => Style::tell_apart(styles),
            Body::Lines { series, .. }
            | Body::Rows { series, .. }
            | Body::Bars(Bars { series, .. }) => {
                Style::tell_apart(series.iter_mut().map(|it| &mut it.style))
            }
            Body::Boxes { spreads, .. } => {
                Style::tell_apart(spreads.iter_mut().map(|it| &mut it.style))
            }
            Body::Scatter { .. }
            | Body::Intervals { .. }
            | Body::HeatMap { .. }
            | Body::Panels(_) => {}
        }
        Self { title, note, size, body }
    }

    /// Each form with the ending of its file.
    pub fn files(&self) -> Result<Vec<(&'static str, Vec<u8>)>> {
        let svg = self.fitted().map_err(Error::msg)?.into_svg()?;
        let mut files = vec![("csv", csv_bytes(self.body.data())?)];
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

    /// Laid out at its size, in the first of the [`LAYOUTS`] that fits.
    fn fitted(&self) -> Result<Canvas, String> {
        let Some(height) = self.size.height else { return Ok(self.laid_out(LAYOUTS[0], 1.0)) };
        let mut needed = 0.0;
        for layout in LAYOUTS {
            let (trial, height) = (self.laid_out(layout, 1.0), (height / layout.zoom).round());
            let Flexible { natural, least } = trial.flexible;
            let mut room = height - (trial.height() - natural);
            needed = (height - room + least + 1.0) * layout.zoom;
            if room >= least {
                // A lower plot can have a longer label, which narrows it and moves its names.
                let mut canvas = self.laid_out(layout, room / natural);
                if canvas.height() > height + 1.0 {
                    room -= canvas.height() - height;
                    canvas = self.laid_out(layout, room / natural);
                }
                if room >= least {
                    canvas.bottom += height - canvas.height();
                    return Ok(canvas);
                }
            }
        }
        Err(format!("at this width, the chart must be at least {} high", in_centimetres(needed)))
    }

    fn laid_out(&self, layout: Layout, stretch: f64) -> Canvas {
        let mut canvas = Canvas::new(self.size.width, layout, stretch, &self.title, &self.note);
        self.body.draw(&mut canvas);
        canvas
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn estimates_keep_their_whole_names_and_say_which_have_no_interval() {
        let rows = [
            ("batch-astar assembly leaps=true mirrors=true prune=true", 1.0, Some([1.0, 1.0])),
            ("weighted-astar prioritise-electrons", 0.6, Some([0.44, 1.04])),
            ("bfs", 30.0, None),
            ("mine", 4.0, Some([0.0, f64::INFINITY])),
        ];
        let estimate =
            |(name, value, interval): (&str, _, _)| Estimate { name: name.into(), value, interval };
        let (title, note, quantity) = Default::default();
        let chart =
            Chart::from(Estimates { title, note, quantity, rows: rows.map(estimate).into() });
        let svg = chart.fitted().unwrap().into_svg().unwrap();
        let lines = Vec::from_iter(svg.lines());
        assert!(["1", "30"].iter().all(|tick| lines.contains(tick)), "{svg}");
        assert!(rows.iter().flat_map(|row| row.0.split(' ')).all(|word| svg.contains(word)));
        assert!(svg.contains("no interval"));
    }
}
