//! Upright bars in named groups, one bar a series.

use super::{
    Axis, Series, Style,
    canvas::{Anchor, Canvas, INK, LINE, MARKER, TEXT},
    fonts::{in_lines, shortened, widest},
    labels::Labels,
    legend::{self, Sample},
    plot::{PLOT_HEIGHT, Plot},
    x_axis,
};
use crate::search::Status;

const WIDEST_BAR: f64 = 90.0;
/// A narrower bar shows no hatching, and a narrower group has no room for its name.
const NARROWEST_BAR: f64 = 9.0;
const NARROWEST_GROUP: f64 = 21.0;
/// The share of a group's room that its bars take.
const FILLED: f64 = 0.84;
/// About the room that the vertical axis takes.
const AXIS_WIDTH: f64 = 160.0;

pub(crate) struct Bars {
    /// What the groups are.
    pub by: String,
    /// The label under the groups, unless their names speak for themselves.
    pub label: String,
    pub y: Axis,
    pub names: Vec<String>,
    /// A point's `x` is its group.
    pub series: Vec<Series>,
    /// Where there is one series, a style for each of its bars.
    pub group_styles: Option<Vec<Style>>,
    pub gaps: Vec<Gap>,
}

impl Bars {
    pub fn can_be_read_at(&self, width: f64) -> bool {
        let slot = (width - AXIS_WIDTH) / self.names.len() as f64;
        slot >= NARROWEST_GROUP && FILLED * slot / self.series.len() as f64 >= NARROWEST_BAR
    }
}

/// A bar that is missing, because its runs ended so.
pub(crate) struct Gap {
    pub series: usize,
    pub group: usize,
    pub status: Status,
}

fn letter(status: Status) -> &'static str {
    match status {
        Status::TimeLimit => "T",
        Status::NodeLimit => "N",
        Status::MemoryLimit => "M",
        Status::Unsolvable => "U",
        Status::Incomplete => "I",
        _ => "×",
    }
}

pub(crate) fn draw(canvas: &mut Canvas, bars: &Bars) {
    let Bars { by, label, y, names, series, group_styles, gaps } = bars;
    let (scale, base) = y.fit_bars(
        series
            .iter()
            .flat_map(|series| &series.points)
            .map(|point| point[1])
            .chain(series.iter().flat_map(Series::interval_ends)),
    );
    let x = Axis::names(by, names.clone()).fit(std::iter::empty(), 0);
    let plot = Plot::without_x_axis(canvas, [x, scale], PLOT_HEIGHT, 0.0);
    let slot = (plot.right - plot.left) / names.len() as f64;
    let pitch = (FILLED * slot / series.len() as f64).min(WIDEST_BAR);
    let centre = |series_number: usize, group: f64| {
        plot.place([group, base])[0]
            + pitch * (series_number as f64 - (series.len() - 1) as f64 / 2.0)
    };
    let style_of = |series_number: usize, group: usize| {
        group_styles.as_ref().map_or(series[series_number].style, |styles| styles[group])
    };
    let (floor, half) = (plot.place([0.0, base])[1], 0.44 * pitch);
    for (number, Series { points, .. }) in series.iter().enumerate() {
        for &[group, value] in points {
            let (x, end) = (centre(number, group), plot.place([group, value])[1]);
            let style = style_of(number, group as usize);
            canvas.bar([x - half, end.min(floor - 2.0)], [x + half, end.max(floor)], style);
            let ends = series[number]
                .interval_at(group)
                .map(|ends| ends.map(|it| [x, plot.place([group, it])[1]]));
            ends.into_iter().for_each(|ends| canvas.error_bar(ends, INK));
            let end = ends.map_or(end, |ends| ends[1][1]);
            if series.len() > 1 {
                let size = MARKER.min(0.4 * pitch);
                canvas.marker([x, end.min(floor) - size - 5.0], size, style);
            }
        }
    }
    for gap in gaps {
        let (size, colour) = (TEXT.min(1.15 * pitch), style_of(gap.series, gap.group).colour());
        let at = [centre(gap.series, gap.group as f64), floor - 0.6 * size];
        canvas.text(letter(gap.status), at, size, Anchor::Middle, colour);
    }
    plot.frame(canvas);
    name_groups(canvas, &plot, names, slot);
    x_axis::label(canvas, label, f64::midpoint(plot.left, plot.right));
    legend::draw(canvas, series, Sample::Bar);
    let found =
        Status::ALL.into_iter().filter(|&status| gaps.iter().any(|gap| gap.status == status));
    let key: Vec<String> = found.map(|status| format!("{} {status}", letter(status))).collect();
    if !key.is_empty() {
        canvas.note(&format!("In place of a bar: {}.", key.join(", ")));
    }
}

/// The names are horizontal if they fit side by side, and otherwise vertical.
fn name_groups(canvas: &mut Canvas, plot: &Plot, names: &[String], slot: f64) {
    let fit = |names: &[String]| widest(names, TEXT) + 12.0 < slot;
    let (labels, longest) = (Labels::new(names), canvas.longest_name);
    let labels = if fit(&labels.own) { labels } else { labels.without_ending() };
    let (names, is_level) = (&labels.own, fit(&labels.own));
    let size = TEXT.min(slot);
    let mut depth: f64 = 0.0;
    for (group, name) in (0..).map(f64::from).zip(names) {
        let x = plot.place([group, 1.0])[0];
        if is_level {
            canvas.text(name, [x, plot.bottom + 28.0], size, Anchor::Middle, INK);
            depth = LINE;
            continue;
        }
        let mut lines = in_lines(name, size, longest);
        if LINE * lines.len() as f64 > slot {
            lines = vec![shortened(name, size, longest)];
        }
        let first = x - TEXT * (lines.len() as f64 - 1.0) / 2.0;
        for (number, line) in (0..).map(f64::from).zip(&lines) {
            let at = [first + TEXT * number, plot.bottom + 12.0];
            canvas.text(line, at, size, Anchor::Hanging, INK);
        }
        depth = depth.max(widest(&lines, size));
    }
    canvas.bottom += 24.0 + depth;
    canvas.note(&labels.note());
}
