//! A page that grows downward as things are put on it, and is drawn when its height is known.

use std::sync::LazyLock;

use anyhow::Result;
use plotters::{
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::{Series, Style, axis::Scale};
use crate::report::text::spelled_out;

/// 3.5 inches at 300 units an inch, which is also the PNG's resolution.
pub(super) const WIDTH: f64 = 1050.0;
pub(super) const UNITS_AN_INCH: f64 = 300.0;
pub(super) const MARGIN: f64 = 14.0;
/// 7 points.
pub(super) const TEXT: f64 = 29.0;
pub(super) const LINE: f64 = 38.0;
pub(super) const INK: RGBColor = RGBColor(30, 30, 30);
pub(super) const FAINT: RGBColor = RGBColor(222, 222, 222);
pub(super) const MUTED: RGBColor = RGBColor(90, 90, 90);
pub(super) const MARKER: f64 = 11.0;
pub(super) const FONT_FAMILY: &str = "DejaVu Sans";

static FONT: LazyLock<ttf_parser::Face> = LazyLock::new(|| {
    ttf_parser::Face::parse(dejavu::sans::regular(), 0).expect("the built-in font is valid")
});

pub(super) type Point = [f64; 2];

/// Where a text lies from its point, which is on its middle line.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
    /// Centred, and read from bottom to top.
    Upright,
    /// Starting there, and read from bottom to top.
    Rising,
}

enum Mark {
    Text { text: String, at: Point, size: f64, anchor: Anchor, colour: RGBColor },
    Line { points: Vec<Point>, width: u32, colour: RGBColor },
    Area { corners: Vec<Point>, colour: RGBColor },
}

pub(super) struct Canvas {
    marks: Vec<Mark>,
    /// Where the free space begins.
    pub bottom: f64,
}

/// The text with what the font lacks spelled out. So are scripts written from right to left, which
/// would turn the rest of a label around.
fn printable(text: &str) -> String {
    spelled_out(text, |symbol| {
        FONT.glyph_index(symbol).is_some() && !('\u{590}'..='\u{8ff}').contains(&symbol)
    })
}

pub(super) fn text_width(text: &str, size: f64) -> f64 {
    let advance = |symbol| FONT.glyph_hor_advance(FONT.glyph_index(symbol)?).map(f64::from);
    printable(text).chars().filter_map(advance).sum::<f64>() * size / f64::from(FONT.units_per_em())
}

/// The text, with its middle left out if it is wider than `room`.
pub(super) fn shortened(text: &str, size: f64, room: f64) -> String {
    if text_width(text, size) <= room {
        return text.into();
    }
    let symbols: Vec<char> = text.chars().collect();
    let keeping = |kept: usize| {
        let (head, tail) = (&symbols[..kept.div_ceil(2)], &symbols[symbols.len() - kept / 2..]);
        head.iter().chain(&['…']).chain(tail).collect::<String>()
    };
    (0..symbols.len().min(120))
        .rev()
        .map(keeping)
        .find(|short| text_width(short, size) <= room)
        .unwrap_or_default()
}

impl Canvas {
    pub fn new(title: &str, note: &str) -> Self {
        let mut canvas = Self { marks: Vec::new(), bottom: MARGIN };
        canvas.paragraph(title, 34.0, INK);
        canvas.paragraph(note, 25.0, MUTED);
        canvas.bottom += 16.0;
        canvas
    }

    pub fn paragraph(&mut self, text: &str, size: f64, colour: RGBColor) {
        let (room, mut lines) = (WIDTH - 2.0 * MARGIN, Vec::<String>::new());
        for word in text.split_whitespace() {
            match lines
                .last_mut()
                .filter(|line| text_width(&format!("{line} {word}"), size) <= room)
            {
                Some(line) => line.extend([" ", word]),
                None => lines.push(shortened(word, size, room)),
            }
        }
        for line in lines {
            self.text(&line, [MARGIN, self.bottom + size * 0.65], size, Anchor::Start, colour);
            self.bottom += size * 1.3;
        }
    }

    pub fn text(&mut self, text: &str, at: Point, size: f64, anchor: Anchor, colour: RGBColor) {
        self.marks.push(Mark::Text { text: printable(text), at, size, anchor, colour });
    }

    pub fn line(&mut self, points: Vec<Point>, width: u32, colour: RGBColor) {
        self.marks.push(Mark::Line { points, width, colour });
    }

    pub fn rectangle(&mut self, [left, top]: Point, [right, bottom]: Point, colour: RGBColor) {
        self.marks.push(Mark::Area {
            corners: vec![[left, top], [right, top], [right, bottom], [left, bottom]],
            colour,
        });
    }

    pub fn marker(&mut self, [x, y]: Point, size: f64, style: Style) {
        let scaled = |size: f64| {
            style.outline().iter().map(|[dx, dy]| [x + dx * size, y + dy * size]).collect()
        };
        self.marks.push(Mark::Area {
            corners: scaled(size * if style.is_hollow() { 1.15 } else { 1.0 }),
            colour: style.colour(),
        });
        if style.is_hollow() {
            self.marks.push(Mark::Area { corners: scaled(size * 0.65), colour: WHITE });
        }
    }

    /// A line through `points`, dashed as the style says.
    pub fn stroke(&mut self, points: &[Point], style: Style) {
        let Some((&first, rest)) = points.split_first() else { return };
        let (pattern, mut piece, mut part, mut from) = (style.dashes(), vec![first], 0, first);
        let mut left = pattern[0];
        for &to in rest {
            while distance(from, to) > left {
                from = between(from, to, left / distance(from, to));
                piece.push(from);
                let finished = std::mem::replace(&mut piece, vec![from]);
                if part % 2 == 0 {
                    self.line(finished, 4, style.colour());
                }
                part += 1;
                left = pattern[part % pattern.len()];
            }
            left -= distance(from, to);
            piece.push(to);
            from = to;
        }
        if part % 2 == 0 {
            self.line(piece, 4, style.colour());
        }
    }

    /// Grid lines from `top` down to [`Self::bottom`], and below that the ticks' names and the label.
    pub fn x_axis(&mut self, scale: &Scale, [left, right]: [f64; 2], top: f64) {
        let (base, mut taken_to) = (self.bottom, 0.0);
        for (value, name) in &scale.ticks {
            let (x, half) =
                (left + scale.share(*value) * (right - left), text_width(name, TEXT) / 2.0);
            let centre = x.min(WIDTH - 4.0 - half).max(half + 4.0);
            if centre - half > taken_to {
                self.line(vec![[x, top], [x, base + 8.0]], 2, FAINT);
                self.text(name, [centre, base + 28.0], TEXT, Anchor::Middle, INK);
                taken_to = centre + half + 18.0;
            }
        }
        let label = shortened(&scale.label, TEXT, WIDTH - 2.0 * MARGIN);
        let centre =
            f64::midpoint(left, right).min(WIDTH - MARGIN - text_width(&label, TEXT) / 2.0);
        self.text(&label, [centre, base + 32.0 + LINE], TEXT, Anchor::Middle, INK);
        self.bottom += 2.0 * LINE + 24.0;
    }

    /// The legend, below everything else, in as many columns as fit.
    pub fn legend(&mut self, series: &[Series], with_lines: bool) {
        let (sample, room) = (if with_lines { 96.0 } else { 40.0 }, WIDTH - 2.0 * MARGIN);
        let widest =
            series.iter().map(|series| text_width(&series.label, TEXT)).fold(0.0, f64::max);
        let columns = ((room + 24.0) / (sample + widest + 24.0)).floor().clamp(1.0, 3.0);
        for row in series.chunks(columns as usize) {
            for (column, Series { label, style, .. }) in (0..).map(f64::from).zip(row) {
                let (x, y) = (MARGIN + column * (room + 24.0) / columns, self.bottom + LINE / 2.0);
                if with_lines {
                    self.stroke(&[[x, y], [x + sample - 12.0, y]], *style);
                }
                self.marker([x + sample / 2.0 - 6.0, y], MARKER, *style);
                self.text(
                    &shortened(label, TEXT, room - sample),
                    [x + sample, y],
                    TEXT,
                    Anchor::Start,
                    INK,
                );
            }
            self.bottom += LINE;
        }
    }

    pub fn into_svg(self) -> Result<String> {
        let (mut svg, height) = (String::new(), (self.bottom + MARGIN).ceil());
        let pixel = |[x, y]: Point| (x.round() as i32, y.round() as i32);
        let pixels = |points: Vec<Point>| points.into_iter().map(pixel).collect::<Vec<_>>();
        let (area, family) = (
            SVGBackend::with_string(&mut svg, (WIDTH as u32, height as u32)).into_drawing_area(),
            format!("{FONT_FAMILY}, Verdana, sans-serif"),
        );
        area.fill(&WHITE)?;
        for mark in self.marks {
            match mark {
                Mark::Line { points, width, colour } => {
                    area.draw(&PathElement::new(pixels(points), colour.stroke_width(width)))
                }
                Mark::Area { corners, colour } => {
                    area.draw(&Polygon::new(pixels(corners), colour.filled()))
                }
                Mark::Text { text, at, size, anchor, colour } => {
                    let (side, turn) = match anchor {
                        Anchor::Start => (HPos::Left, FontTransform::None),
                        Anchor::Middle => (HPos::Center, FontTransform::None),
                        Anchor::End => (HPos::Right, FontTransform::None),
                        Anchor::Upright => (HPos::Center, FontTransform::Rotate270),
                        Anchor::Rising => (HPos::Left, FontTransform::Rotate270),
                    };
                    // plotters takes the height of a line, which it holds to be 1.24 times the font's size.
                    let font = (family.as_str(), size * 1.24).into_font().transform(turn);
                    area.draw(&Text::new(
                        text,
                        pixel(at),
                        font.color(&colour).pos(Pos::new(side, VPos::Center)),
                    ))
                }
            }?;
        }
        area.present()?;
        drop(area);
        let in_inches = format!(
            "width=\"{}in\" height=\"{:.4}in\"",
            WIDTH / UNITS_AN_INCH,
            height / UNITS_AN_INCH
        );
        Ok(svg.replacen(&format!("width=\"{WIDTH}\" height=\"{height}\""), &in_inches, 1))
    }
}

pub(super) fn distance(a: Point, b: Point) -> f64 {
    libm::hypot(a[0] - b[0], a[1] - b[1])
}

fn between(a: Point, b: Point, share: f64) -> Point {
    [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share]
}
