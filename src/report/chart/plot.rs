//! The frame of a chart with two axes, and the scatter plot of two solvers.

use std::collections::HashSet;

use plotters::style::RGBColor;

use super::{
    Axis, Style,
    axis::{Scale, Tick},
    canvas::{Anchor, Canvas, FAINT, INK, LINE, MARGIN, MUTED, Point, SMALL_TEXT, TEXT},
    fonts::{shortened, widest, wrapped},
    x_axis,
};
use crate::sort::Sort;

pub(crate) const PLOT_HEIGHT: f64 = 560.0;
const LEAST_PLOT_HEIGHT: f64 = 240.0;
/// The strip in which a scatter plot puts unsolved runs.
const BAND: f64 = 46.0;
/// So many of the points farthest from the diagonal are named.
const LABELLED: usize = 5;
const LEAST_NAME: f64 = 150.0;

/// The rectangle of the data, with its axes drawn.
pub(crate) struct Plot {
    scales: [Scale; 2],
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
}

impl Plot {
    /// Leaves `band` free above it and to its right.
    pub fn new(canvas: &mut Canvas, scales: [Scale; 2], height: f64, band: f64) -> Self {
        let plot = Self::without_x_axis(canvas, scales, height, band);
        x_axis::draw(canvas, &plot.scales[0], [plot.left, plot.right], plot.top);
        plot.frame(canvas);
        plot
    }

    pub fn frame(&self, canvas: &mut Canvas) {
        let Self { left, right, top, bottom, .. } = *self;
        canvas.line(vec![[left, top], [left, bottom], [right, bottom]], 2, MUTED);
    }

    pub fn without_x_axis(
        canvas: &mut Canvas,
        [x, mut y]: [Scale; 2],
        height: f64,
        band: f64,
    ) -> Self {
        let height = canvas.flexible_height(height, LEAST_PLOT_HEIGHT);
        y.thin_ticks(TEXT / height);
        let names = widest(y.ticks.iter().map(|tick| &tick.name), TEXT);
        let label = wrapped(&y.label, TEXT, height + 2.0 * band + 40.0);
        let (left, right) = (
            MARGIN + LINE * label.len() as f64 + 20.0 + names,
            canvas.width - MARGIN - band.max(8.0),
        );
        let (top, bottom) = (canvas.bottom + band + 6.0, canvas.bottom + band + 6.0 + height);
        for Tick { value, name, is_marked } in &y.ticks {
            let level = bottom - y.share(*value) * height;
            canvas.line(
                vec![[left - 8.0, level], [right, level]],
                2,
                if *is_marked { MUTED } else { FAINT },
            );
            canvas.text(name, [left - 14.0, level], TEXT, Anchor::End, INK);
        }
        for (line, text) in (0..).map(f64::from).zip(&label) {
            let at = [MARGIN + 14.0 + LINE * line, f64::midpoint(top, bottom)];
            canvas.text(text, at, TEXT, Anchor::Upright, INK);
        }
        canvas.bottom = bottom;
        Self { scales: [x, y], left, right, top, bottom }
    }

    pub fn place(&self, [x, y]: [f64; 2]) -> Point {
        let [across, up] = [self.scales[0].share(x), self.scales[1].share(y)];
        [self.left + across * (self.right - self.left), self.bottom - up * (self.bottom - self.top)]
    }
}

pub(crate) fn scatter(
    canvas: &mut Canvas,
    x: &Axis,
    y: &Axis,
    points: &[(String, [Option<f64>; 2])],
) {
    let values = || points.iter().flat_map(|(_, pair)| pair).flatten().copied();
    let plot = Plot::new(canvas, [x.fit(values(), 6), y.fit(values(), 6)], 800.0, BAND + 6.0);
    let (left, right, top, bottom) = (plot.left, plot.right + 6.0, plot.top - 6.0, plot.bottom);
    let shade = RGBColor(238, 238, 238);
    canvas.rectangle([left, top - BAND], [right + BAND, top], shade);
    canvas.rectangle([right, top], [right + BAND, bottom], shade);
    canvas.line(vec![[left, bottom], [plot.right, plot.top]], 2, MUTED);
    let (mut drawn, mut apart) = (HashSet::new(), Vec::new());
    for (name, [x, y]) in points {
        let [across, up] = plot.place([x.unwrap_or(1.0), y.unwrap_or(1.0)]);
        let at = [x.map_or(right + BAND / 2.0, |_| across), y.map_or(top - BAND / 2.0, |_| up)];
        if drawn.insert(at.map(|place| (place / 5.0) as i32)) {
            canvas.marker(at, 9.0, Style::new(0, 0, 0));
        }
        let gap =
            ((at[0] - left) / (plot.right - left) - (bottom - at[1]) / (bottom - plot.top)).abs();
        apart.extend((gap > 0.02 && (x.is_some() || y.is_some())).then_some((gap, name, at)));
    }
    apart.order_by(|a, b| b.0.total_cmp(&a.0));
    let mut taken: Vec<Point> = Vec::new();
    for (_, name, [x, y]) in apart.into_iter().take(LABELLED) {
        // A name points away from the diagonal, where there are fewer points, if it has room there.
        let (is_above, [before, after]) = (
            (x - left) / (plot.right - left) < (bottom - y) / (bottom - plot.top),
            [x - left - 34.0, right - x - 26.0],
        );
        let is_left = if is_above { before > LEAST_NAME } else { after < LEAST_NAME };
        let name = shortened(
            name.rsplit('/').next().unwrap_or(name),
            SMALL_TEXT,
            if is_left { before } else { after },
        );
        let is_free = |level: &f64| taken.iter().all(|it| (it[1] - level).abs() > SMALL_TEXT);
        let mut levels = [0.0, 1.0, -1.0, 2.0].map(|it| y + it * 1.1 * SMALL_TEXT).into_iter();
        let Some(level) = levels.find(is_free).filter(|&it| it < bottom - 10.0) else { continue };
        let (end, anchor) =
            if is_left { (x - 26.0, Anchor::End) } else { (x + 26.0, Anchor::Start) };
        canvas.line(vec![[x, y], [end, level]], 2, MUTED);
        canvas.text(&name, [end, level], SMALL_TEXT, anchor, INK);
        taken.push([x, level]);
    }
    canvas.note("A point in a grey band was not solved by the solver of that axis.");
}
