//! A dot plot: a named row for each thing, and a marker for each series.

use super::{
    Axis, Series,
    canvas::{
        Anchor, Canvas, FAINT, INK, LINE, MARGIN, MARKER, MUTED, TEXT, WIDTH, shortened, text_width,
    },
};

const WIDEST_NAME: f64 = 600.0;

pub(super) fn draw(canvas: &mut Canvas, x: &Axis, names: &[String], series: &[Series]) {
    let names: Vec<String> = names.iter().map(|name| shortened(name, TEXT, WIDEST_NAME)).collect();
    let left = MARGIN + 16.0 + names.iter().map(|name| text_width(name, TEXT)).fold(0.0, f64::max);
    let (right, top) = (WIDTH - MARGIN - 8.0, canvas.bottom);
    // Series that share rows lie a little apart, so that equal values stay visible.
    let shared = series.iter().map(|series| series.points.len()).sum::<usize>() > names.len();
    let step = if shared { 9.0 } else { 0.0 };
    let pitch = LINE + 4.0 + step * (series.len() - 1) as f64;
    let scale = x.fit(series.iter().flat_map(|series| &series.points).map(|point| point[0]), 5);
    canvas.bottom += pitch * names.len() as f64;
    let bottom = canvas.bottom;
    canvas.x_axis(&scale, [left, right], top);
    for (row, name) in (0..).map(f64::from).zip(&names) {
        let y = top + pitch * (row + 0.5);
        canvas.line(vec![[left, y], [right, y]], 2, FAINT);
        canvas.text(name, [left - 14.0, y], TEXT, Anchor::End, INK);
    }
    canvas.line(vec![[left, top], [left, bottom], [right, bottom]], 2, MUTED);
    for (place, Series { points, style, .. }) in (0..).map(f64::from).zip(series) {
        for &[value, row] in points {
            let y = top + pitch * row + (LINE + 4.0) / 2.0 + step * place;
            canvas.marker([left + scale.share(value) * (right - left), y], MARKER, *style);
        }
    }
    if series.iter().any(|series| !series.label.is_empty()) {
        canvas.legend(series, false);
    }
}
