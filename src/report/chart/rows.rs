//! Charts with a named row for each thing: dot plots, intervals and box plots.

use plotters::style::WHITE;

use super::{
    Axis, Series, Style,
    axis::Scale,
    canvas::{Canvas, FAINT, LINE, MARGIN, MARKER, MUTED, TEXT},
    fonts::{in_lines, widest},
    labels::Labels,
    legend::{self, Sample},
    x_axis,
};

/// The share of the width that the names may take on one line, and otherwise.
const NAMES: [f64; 2] = [0.54, 0.45];

/// A box from the first to the third quartile, with the median in it and whiskers to the extremes.
pub(crate) struct Spread {
    pub name: String,
    pub style: Style,
    pub count: usize,
    /// The least, the three quartiles and the most.
    pub summary: [f64; 5],
}

/// A row of [`Estimates`](super::Estimates).
pub struct Estimate {
    /// Its label.
    pub name: String,
    /// The point estimate.
    pub value: f64,
    /// Its confidence interval.
    pub interval: Option<[f64; 2]>,
}

/// The rows with their names and their axis drawn.
struct Rows {
    scale: Scale,
    ends: [f64; 2],
    top: f64,
    pitch: f64,
}

impl Rows {
    fn new(canvas: &mut Canvas, scale: Scale, names: &[&String], pitch: f64) -> Self {
        let labels = Labels::new(names.iter().copied());
        let [wide, narrow] = NAMES.map(|share| share * canvas.width);
        let room = if widest(&labels.own, TEXT) <= wide { wide } else { narrow };
        let names = Vec::from_iter(labels.own.iter().map(|name| in_lines(name, TEXT, room)));
        let left = MARGIN + 16.0 + widest(names.iter().flatten(), TEXT);
        let (right, top) = (canvas.width - MARGIN - 8.0, canvas.bottom);
        let count = names.len().max(1) as f64;
        let least = TEXT * names.iter().map(Vec::len).fold(1, usize::max) as f64;
        let pitch = canvas.flexible_height(pitch.max(least + 18.0) * count, least * count) / count;
        canvas.bottom += pitch * count;
        let bottom = canvas.bottom;
        for (row, name) in (0..).map(f64::from).zip(&names) {
            let y = top + pitch * (row + 0.5);
            canvas.line(vec![[left, y], [right, y]], 2, FAINT);
            canvas.row_name(name, [left - 14.0, y], TEXT);
        }
        x_axis::draw(canvas, &scale, [left, right], top);
        canvas.line(vec![[left, top], [left, bottom], [right, bottom]], 2, MUTED);
        canvas.note(&labels.note());
        Self { scale, ends: [left, right], top, pitch }
    }

    fn place(&self, value: f64, row: f64) -> [f64; 2] {
        let [left, right] = self.ends;
        [left + self.scale.share(value) * (right - left), self.top + self.pitch * (row + 0.5)]
    }
}

pub(crate) fn dots(canvas: &mut Canvas, x: &Axis, names: &[String], series: &[Series]) {
    // Series that share rows lie a little apart, so that equal values stay visible.
    let shared = series.iter().map(|series| series.points.len()).sum::<usize>() > names.len();
    let (step, last) = (if shared { 9.0 } else { 0.0 }, (series.len() - 1) as f64);
    let pitch = LINE + 4.0 + step * last;
    let scale = x.fit(
        series
            .iter()
            .flat_map(|series| &series.points)
            .map(|point| point[0])
            .chain(series.iter().flat_map(Series::interval_ends)),
        5,
    );
    let rows = Rows::new(canvas, scale, &Vec::from_iter(names), pitch);
    for (place, own) in (0..).map(f64::from).zip(series) {
        for &[value, row] in &own.points {
            let at = |value| rows.place(value, row + step * (place - last / 2.0) / pitch);
            own.interval_at(row)
                .into_iter()
                .for_each(|ends| canvas.error_bar(ends.map(at), own.style.colour()));
            canvas.marker(at(value), MARKER, own.style);
        }
    }
    legend::draw(canvas, series, Sample::Marker);
}

pub(crate) fn intervals(canvas: &mut Canvas, x: &Axis, estimates: &[Estimate]) {
    // Longer than the marker, so that an interval of no width shows too.
    const CAP: f64 = MARKER + 6.0;
    let values =
        estimates.iter().flat_map(|it| it.interval.into_iter().flatten().chain([it.value]));
    let names: Vec<&String> = estimates.iter().map(|estimate| &estimate.name).collect();
    let rows = Rows::new(canvas, x.fit(values, 5), &names, LINE + 16.0);
    let (filled, hollow) = (Style::numbered(0), Style::new(0, Style::MARKERS / 2, 0));
    for (row, Estimate { value, interval, .. }) in (0..).map(f64::from).zip(estimates) {
        if let Some(ends) = interval {
            canvas.line(ends.map(|end| rows.place(end, row)).into(), 5, filled.colour());
            for end in ends.iter().filter(|end| end.is_normal() && **end > 0.0) {
                let [x, y] = rows.place(*end, row);
                canvas.line(vec![[x, y - CAP], [x, y + CAP]], 4, filled.colour());
            }
        }
        canvas.marker(rows.place(*value, row), MARKER, interval.map_or(hollow, |_| filled));
    }
    if estimates.iter().any(|estimate| estimate.interval.is_none()) {
        canvas.note("A hollow marker has no interval.");
    }
}

pub(crate) fn boxes(canvas: &mut Canvas, x: &Axis, spreads: &[Spread]) {
    let scale = x.fit(spreads.iter().flat_map(|spread| spread.summary), 5);
    let names: Vec<&String> = spreads.iter().map(|spread| &spread.name).collect();
    let rows = Rows::new(canvas, scale, &names, LINE + 18.0);
    for (row, Spread { style, summary, .. }) in (0..).map(f64::from).zip(spreads) {
        let [least, lower, median, upper, most] = summary.map(|value| rows.place(value, row)[0]);
        let (y, half, colour) =
            (rows.place(1.0, row)[1], (0.32 * rows.pitch).min(30.0), style.colour());
        canvas.line(vec![[least, y], [most, y]], 3, colour);
        canvas.rectangle([lower - 2.0, y - half], [upper + 2.0, y + half], colour);
        if upper - lower > 4.0 {
            canvas.rectangle([lower + 2.0, y - half + 4.0], [upper - 2.0, y + half - 4.0], WHITE);
        }
        for (x, reach, width) in [(least, half / 2.0, 3), (median, half, 7), (most, half / 2.0, 3)]
        {
            canvas.line(vec![[x, y - reach], [x, y + reach]], width, colour);
        }
    }
    canvas.note("Boxes: the quartiles. Whiskers: the least and the most.");
}
