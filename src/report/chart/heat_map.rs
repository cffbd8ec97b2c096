//! A grid of figures, shaded by their size.

use plotters::style::{RGBColor, WHITE};

use super::{
    axis::short,
    canvas::{Anchor, Canvas, INK, LINE, MARGIN, SMALL_TEXT, TEXT},
    fonts::{in_lines, shortened, text_width, widest},
    labels::Labels,
};

const ROW_HEIGHT: f64 = 50.0;
const FIGURE_TEXT: f64 = 26.0;
const WIDEST_NAME: f64 = 380.0;
const NARROWEST_CELL: f64 = 110.0;

pub(crate) fn draw(
    canvas: &mut Canvas,
    unit: &str,
    rows: &[String],
    columns: &[String],
    values: &[Vec<Option<f64>>],
) {
    let labels = [rows, columns].map(Labels::new);
    let [rows, columns] = [&labels[0].own, &labels[1].own];
    let widest = |names: &[String]| widest(names, TEXT);
    // Rows may differ only in the middle of their names, so they get all the room that the cells leave.
    let row_room =
        (canvas.width - 3.0 * MARGIN - NARROWEST_CELL * columns.len() as f64).max(WIDEST_NAME);
    let row_text = (TEXT * row_room / widest(rows)).floor().clamp(SMALL_TEXT, TEXT);
    let left = MARGIN + widest(rows).min(row_room) + 14.0;
    let column_room = widest(columns).min(WIDEST_NAME) + 12.0;
    let width = ((canvas.width - MARGIN - left) / columns.len() as f64).min(300.0);
    let level = column_room < width;
    canvas.bottom += if level { LINE } else { column_room };
    for (column, name) in (0..).map(f64::from).zip(columns) {
        let (rise, anchor) =
            if level { (LINE / 2.0, Anchor::Middle) } else { (10.0, Anchor::Rising) };
        let at = [left + width * (column + 0.5), canvas.bottom - rise];
        canvas.text(&shortened(name, TEXT, WIDEST_NAME), at, TEXT, anchor, INK);
    }
    let is_logarithmic = values.iter().flatten().flatten().all(|&value| value > 0.0);
    let level = |value: f64| if is_logarithmic { value.ln() } else { value.asinh() };
    let all = || values.iter().flatten().flatten().map(|&value| level(value));
    let (least, most) = (all().fold(f64::MAX, f64::min), all().fold(f64::MIN, f64::max));
    let count = rows.len() as f64;
    let rows = Vec::from_iter(rows.iter().map(|name| in_lines(name, row_text, row_room)));
    let least_height = TEXT * rows.iter().map(Vec::len).fold(1, usize::max) as f64;
    let natural = ROW_HEIGHT.max(least_height + 10.0);
    let row_height = canvas.flexible_height(natural * count, least_height * count) / count;
    for (name, values) in rows.iter().zip(values) {
        let (top, middle) = (canvas.bottom, canvas.bottom + row_height / 2.0);
        canvas.row_name(name, [left - 14.0, middle], row_text);
        for (column, value) in (0..).map(f64::from).zip(values) {
            let Some(value) = *value else { continue };
            let (x, depth) =
                (left + width * column, (level(value) - least) / (most - least).max(0.1));
            let mix = |light: f64, dark: f64| (light + (dark - light) * depth) as u8;
            let shade = RGBColor(mix(232.0, 8.0), mix(241.0, 58.0), mix(250.0, 122.0));
            canvas.rectangle(
                [x + 1.0, top + 1.0],
                [x + width - 1.0, top + row_height - 1.0],
                shade,
            );
            let (text, ink) = (short(value), if depth > 0.55 { WHITE } else { INK });
            let fitting = FIGURE_TEXT * (width - 8.0) / text_width(&text, FIGURE_TEXT);
            canvas.text(
                &text,
                [x + width / 2.0, middle],
                FIGURE_TEXT.min(fitting),
                Anchor::Middle,
                ink,
            );
        }
        canvas.bottom += row_height;
    }
    canvas.bottom += 12.0;
    labels.iter().for_each(|labels| canvas.note(&labels.note()));
    canvas.note(&format!("Each cell: {unit}. Darker is more."));
}
