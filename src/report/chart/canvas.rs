//! A drawing surface. Shapes are collected from top to bottom, and drawn once the height is known.

use anyhow::Result;
use plotters::{
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::{
    Style,
    fonts::{families, printable, wrapped},
    size::UNITS_PER_INCH,
    style::Hatching,
};

pub(crate) const MARGIN: f64 = 14.0;
/// 7 points.
pub(crate) const TEXT: f64 = 29.0;
/// 6 points.
pub(crate) const SMALL_TEXT: f64 = 25.0;
pub(crate) const LINE: f64 = 38.0;
pub(crate) const INK: RGBColor = RGBColor(30, 30, 30);
pub(crate) const FAINT: RGBColor = RGBColor(222, 222, 222);
pub(crate) const MUTED: RGBColor = RGBColor(90, 90, 90);
pub(crate) const MARKER: f64 = 11.0;

pub(crate) type Point = [f64; 2];

/// Where a text lies from its point, which is on its middle line.
#[derive(Clone, Copy)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
    /// Centred, and read from bottom to top.
    Upright,
    /// Starting there, and read from bottom to top.
    Rising,
    /// Ending there, and read from bottom to top.
    Hanging,
}

enum Mark {
    Text { text: String, at: Point, size: f64, anchor: Anchor, colour: RGBColor },
    Line { points: Vec<Point>, width: u32, colour: RGBColor },
    Rectangle { corners: [Point; 2], colour: RGBColor },
    Area { corners: Vec<Point>, colour: RGBColor },
}

pub(crate) struct Canvas {
    marks: Vec<Mark>,
    pub width: f64,
    /// Where the free space begins.
    pub bottom: f64,
    /// The room for a name that stands upright.
    pub longest_name: f64,
    zoom: f64,
    stretch: f64,
    pub flexible: Flexible,
    /// A panel leaves its notes and its legend to the whole chart.
    panel_notes: Option<Vec<String>>,
}

/// What a chart gives up to fit a low height.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub has_note: bool,
    /// Below 1, the chart is laid out larger and scaled down, which makes its lettering smaller.
    pub zoom: f64,
    pub longest_name: f64,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Flexible {
    pub natural: f64,
    pub least: f64,
}

impl Canvas {
    pub fn new(width: f64, layout: Layout, stretch: f64, title: &str, note: &str) -> Self {
        let Layout { has_note, zoom, longest_name } = layout;
        let mut canvas = Self {
            marks: Vec::new(),
            width: (width / zoom).round(),
            bottom: MARGIN,
            longest_name,
            zoom,
            stretch,
            flexible: Flexible::default(),
            panel_notes: None,
        };
        canvas.paragraph(title, 34.0, INK);
        canvas.note(if has_note { note } else { "" });
        canvas.bottom += 16.0;
        canvas
    }

    /// An empty part of this canvas, for one of so many `columns`.
    pub fn panel(&self, columns: usize, heading: &str) -> Self {
        let (marks, width, flexible) =
            (Vec::new(), self.width / columns as f64, Flexible::default());
        let mut panel =
            Self { marks, width, bottom: 0.0, flexible, panel_notes: Some(Vec::new()), ..*self };
        panel.paragraph(heading, TEXT, INK);
        panel
    }

    pub fn is_panel(&self) -> bool {
        self.panel_notes.is_some()
    }

    /// Puts panels side by side below what is there, and gives their notes.
    pub fn add_row(&mut self, panels: Vec<Self>) -> Vec<String> {
        let (mut left, top, mut notes) = (0.0, self.bottom, Vec::new());
        self.flexible.natural += panels.iter().map(|it| it.flexible.natural).fold(0.0, f64::max);
        self.flexible.least += panels.iter().map(|it| it.flexible.least).fold(0.0, f64::max);
        for mut panel in panels {
            for mark in &mut panel.marks {
                let points = match mark {
                    Mark::Text { at, .. } => std::slice::from_mut(at),
                    Mark::Line { points, .. } | Mark::Area { corners: points, .. } => points,
                    Mark::Rectangle { corners, .. } => corners,
                };
                points.iter_mut().for_each(|[x, y]| (*x, *y) = (*x + left, *y + top));
            }
            self.marks.append(&mut panel.marks);
            notes.extend(panel.panel_notes.unwrap_or_default());
            (left, self.bottom) = (left + panel.width, self.bottom.max(top + panel.bottom));
        }
        notes
    }

    /// A line from one end of an interval to the other, with a cap at each.
    pub fn error_bar(&mut self, ends: [Point; 2], colour: RGBColor) {
        let [across, up] = if ends[0][0] == ends[1][0] { [7.0, 0.0] } else { [0.0, 7.0] };
        self.line(ends.into(), 3, colour);
        ends.into_iter().for_each(|[x, y]| {
            self.line(vec![[x - across, y - up], [x + across, y + up]], 3, colour)
        });
    }

    /// The height of the plot area, which shrinks or grows to give the chart its stated size.
    pub fn flexible_height(&mut self, natural: f64, least: f64) -> f64 {
        self.flexible = Flexible { natural, least };
        natural * self.stretch
    }

    pub fn height(&self) -> f64 {
        (self.bottom + MARGIN).round()
    }

    pub fn paragraph(&mut self, text: &str, size: f64, colour: RGBColor) {
        for line in wrapped(text, size, self.width - 2.0 * MARGIN) {
            self.text(&line, [MARGIN, self.bottom + size * 0.65], size, Anchor::Start, colour);
            self.bottom += size * 1.3;
        }
    }

    /// A paragraph in small grey type.
    pub fn note(&mut self, text: &str) {
        match &mut self.panel_notes {
            Some(notes) => notes.push(text.into()),
            None => self.paragraph(text, SMALL_TEXT, MUTED),
        }
    }

    pub fn text(&mut self, text: &str, at: Point, size: f64, anchor: Anchor, colour: RGBColor) {
        self.marks.push(Mark::Text { text: printable(text), at, size, anchor, colour });
    }

    /// Lines that end at `x`, centred on `y`.
    pub fn row_name(&mut self, lines: &[String], [x, y]: Point, size: f64) {
        let first = y - TEXT * (lines.len() as f64 - 1.0) / 2.0;
        for (number, line) in (0..).map(f64::from).zip(lines) {
            self.text(line, [x, first + TEXT * number], size, Anchor::End, INK);
        }
    }

    pub fn line(&mut self, points: Vec<Point>, width: u32, colour: RGBColor) {
        self.marks.push(Mark::Line { points, width, colour });
    }

    pub fn rectangle(&mut self, top_left: Point, bottom_right: Point, colour: RGBColor) {
        self.marks.push(Mark::Rectangle { corners: [top_left, bottom_right], colour });
    }

    /// A rectangle that is hatched as the style says.
    pub fn bar(&mut self, [left, top]: Point, [right, bottom]: Point, style: Style) {
        const PITCH: f64 = 16.0;
        const RIM: f64 = 3.0;
        self.rectangle([left, top], [right, bottom], style.colour());
        let (left, top, right, bottom) = (left + RIM, top + RIM, right - RIM, bottom - RIM);
        if left >= right || top >= bottom {
            return;
        }
        let slopes: &[f64] = match style.hatching() {
            Hatching::Solid => &[],
            Hatching::Hollow => return self.rectangle([left, top], [right, bottom], WHITE),
            Hatching::Pale => {
                let RGBColor(red, green, blue) = style.colour();
                let [red, green, blue] = [red, green, blue].map(|part| 170 + part / 3);
                return self.rectangle([left, top], [right, bottom], RGBColor(red, green, blue));
            }
            Hatching::Stripes(slopes) => slopes,
        };
        for &slope in slopes {
            let reach = (right - left) * slope.abs();
            let starts = (0..).map(|n| bottom + reach - PITCH * (f64::from(n) + 0.5));
            for start in starts.take_while(|&y| y > top - reach) {
                let end = |x: f64| {
                    let level = start + (x - left) * slope;
                    let inside = level.clamp(top, bottom);
                    [if level == inside { x } else { left + (inside - start) / slope }, inside]
                };
                if end(left) != end(right) {
                    self.line(vec![end(left), end(right)], 4, WHITE);
                }
            }
        }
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
                from = [0, 1].map(|n| from[n] + (to[n] - from[n]) * (left / distance(from, to)));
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

    pub fn into_svg(self) -> Result<String> {
        let (mut svg, height) = (String::new(), self.height());
        let width = self.width;
        let pixel = |[x, y]: Point| (x.round() as i32, y.round() as i32);
        let pixels = |points: Vec<Point>| points.into_iter().map(pixel).collect::<Vec<_>>();
        let (area, family) = (
            SVGBackend::with_string(&mut svg, (width as u32, height as u32)).into_drawing_area(),
            families(),
        );
        area.fill(&WHITE)?;
        for mark in self.marks {
            match mark {
                Mark::Line { points, width, colour } => {
                    area.draw(&PathElement::new(pixels(points), colour.stroke_width(width)))
                }
                Mark::Rectangle { corners, colour } => {
                    area.draw(&Rectangle::new(corners.map(pixel), colour.filled()))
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
                        Anchor::Hanging => (HPos::Right, FontTransform::Rotate270),
                    };
                    // plotters takes the height of a line, which it holds to be 1.24 times the font's size.
                    let font = (family.as_str(), size * 1.24).into_font().transform(turn);
                    let style = font.color(&colour).pos(Pos::new(side, VPos::Center));
                    area.draw(&Text::new(text, pixel(at), style))
                }
            }?;
        }
        area.present()?;
        drop(area);
        let in_inches = format!(
            "width=\"{:.4}in\" height=\"{:.4}in\"",
            (width * self.zoom).round() / UNITS_PER_INCH,
            (height * self.zoom).round() / UNITS_PER_INCH
        );
        Ok(svg.replacen(&format!("width=\"{width}\" height=\"{height}\""), &in_inches, 1))
    }
}

pub(crate) fn distance(a: Point, b: Point) -> f64 {
    libm::hypot(a[0] - b[0], a[1] - b[1])
}
