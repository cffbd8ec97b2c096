//! Lays out headings, text and rows of drawings on A4 pages.

use std::fmt::Write;

use crate::domain::Illustration;

/// A4 at 300 units per inch. The margins leave room to print it on Letter paper too.
const PAGE: [u32; 2] = [2480, 3508];
const MARGIN: u32 = 220;
pub(super) const LINE_WIDTH: u32 = PAGE[0] - 2 * MARGIN;
const BOTTOM: u32 = PAGE[1] - MARGIN - 60;
const GAP: u32 = 30;

/// The heights of letters.
pub(super) const SMALL: u32 = 34;
const PLAIN: u32 = 42;
const HEADING: u32 = 62;
const HEADING_ROOM: u32 = 2 * HEADING;

/// Text that is our own, and so needs no escaping. It is centred on `x`.
pub(super) fn label([x, y]: [u32; 2], size: u32, text: impl std::fmt::Display) -> String {
    format!(r#"<text x="{x}" y="{y}" font-size="{size}" text-anchor="middle">{text}</text>"#)
}

#[derive(Default)]
pub(super) struct Pages {
    full: Vec<String>,
    page: String,
    /// How far below the top margin the next thing goes.
    used: u32,
}

impl Pages {
    pub fn turn(&mut self) {
        if self.used > 0 {
            self.full.push(std::mem::take(&mut self.page));
            self.used = 0;
        }
    }

    fn fits(&self, height: u32) -> bool {
        MARGIN + self.used + height <= BOTTOM
    }

    fn write(&mut self, text: &str, size: u32, room: u32) {
        self.used += room;
        let y = MARGIN + self.used - size / 2;
        let _ = write!(self.page, r#"<text x="{MARGIN}" y="{y}" font-size="{size}">{text}</text>"#);
    }

    pub fn heading(&mut self, text: &str) {
        self.write(text, HEADING, HEADING_ROOM);
    }

    pub fn line(&mut self, text: &str) {
        self.write(text, PLAIN, PLAIN * 3 / 2);
    }

    /// Drawings of one size under a heading. They stay on one page if any can hold them.
    pub fn section(&mut self, title: &str, drawings: &[Illustration]) {
        let [width, height] = drawings[0].size.map(|side| side + GAP);
        let rows = drawings.chunks(((LINE_WIDTH + GAP) / width).max(1) as usize);
        let whole = HEADING_ROOM + height * rows.len() as u32;
        let is_long = MARGIN + whole > BOTTOM;
        if !self.fits(if is_long { HEADING_ROOM + height } else { whole }) {
            self.turn();
        }
        self.heading(title);
        for row in rows {
            if !self.fits(height) {
                self.turn();
                self.heading(&format!("{title}, continued"));
            }
            for (column, drawing) in (0..).zip(row) {
                let (x, y, body) = (MARGIN + column * width, MARGIN + self.used, &drawing.backdrop);
                let _ = write!(self.page, r#"<g transform="translate({x} {y})">{body}</g>"#);
            }
            self.used += height;
        }
    }

    /// Each page, with `footer` and its number at the foot.
    pub fn finish(mut self, footer: &str) -> Vec<Illustration> {
        self.turn();
        let page = |(body, number): (String, u32)| {
            let at = [PAGE[0] / 2, PAGE[1] - MARGIN];
            let foot = label(at, SMALL, format_args!("{footer}, page {number}"));
            Illustration::new(PAGE, format!(r#"<g font-family="sans-serif">{body}{foot}</g>"#))
        };
        self.full.into_iter().zip(1..).map(page).collect()
    }
}
