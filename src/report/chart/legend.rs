//! The legend, which lies below the plot and never over it.

use super::{
    Series,
    canvas::{Anchor, Canvas, INK, LINE, MARGIN, MARKER, TEXT},
    fonts::{in_lines, widest},
    labels::Labels,
};

const GUTTER: f64 = 24.0;

/// What a legend shows beside the markers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sample {
    Marker,
    Line,
    Bar,
}

/// In as many columns as fit. Series without labels get none.
pub(crate) fn draw(canvas: &mut Canvas, series: &[Series], kind: Sample) {
    if canvas.is_panel() || series.iter().all(|series| series.label.is_empty()) {
        return;
    }
    let labels = Labels::new(series.iter().map(|series| &series.label));
    let (sample, room) = ([40.0, 110.0, 86.0][kind as usize], canvas.width - 2.0 * MARGIN);
    let columns = ((room + GUTTER) / (sample + widest(&labels.own, TEXT) + GUTTER))
        .floor()
        .clamp(1.0, series.len().max(3) as f64);
    let entries = Vec::from_iter(series.iter().map(|series| series.style).zip(&labels.own));
    for row in entries.chunks(columns as usize) {
        let (y, mut most_lines) = (canvas.bottom + LINE / 2.0, 1);
        for (column, &(style, label)) in (0..).map(f64::from).zip(row) {
            let x = MARGIN + column * (room + GUTTER) / columns;
            match kind {
                Sample::Marker => {}
                Sample::Line => canvas.stroke(&[[x, y], [x + sample - 12.0, y]], style),
                Sample::Bar => canvas.bar([x, y - 14.0], [x + 38.0, y + 14.0], style),
            }
            let centre = if kind == Sample::Bar { sample - 28.0 } else { sample / 2.0 - 6.0 };
            canvas.marker([x + centre, y], MARKER, style);
            let lines = in_lines(label, TEXT, room - sample);
            most_lines = most_lines.max(lines.len());
            for (line, text) in (0..).map(f64::from).zip(&lines) {
                canvas.text(text, [x + sample, y + LINE * line], TEXT, Anchor::Start, INK);
            }
        }
        canvas.bottom += LINE * most_lines as f64;
    }
    canvas.note(&labels.note());
}
