//! The built-in font, and the system's fonts for what it lacks. Those are read only when a name needs them.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError},
};

use fontdb::{Database, Family, Query, Source};
use ttf_parser::Face;

use crate::{input::unknown_name, text::spelled_out};

const FONT_FAMILY: &str = "DejaVu Sans";
const LEFT_TO_RIGHT_MARK: char = '\u{200e}';

static FONT: LazyLock<Face> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the built-in font is valid"));

static BUILT_IN: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_font_source(Source::Binary(Arc::new(dejavu::sans::regular())));
    fonts.set_sans_serif_family(FONT_FAMILY);
    Arc::new(fonts)
});

static WITH_SYSTEM: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::clone(&BUILT_IN);
    fonts.load_system_fonts();
    Arc::new(fonts)
});

/// The family that the report asked for. A process writes one report, so it holds for all charts.
static CHOSEN: OnceLock<(String, Face)> = OnceLock::new();

/// Letters all charts in an installed font. What it lacks comes from the others.
pub(crate) fn choose_font(family: &str) -> Result<(), String> {
    let families = || WITH_SYSTEM.faces().flat_map(|face| &face.families).map(|it| it.0.as_str());
    let name = families().find(|it| it.eq_ignore_ascii_case(family.trim()));
    let name = name.ok_or_else(|| {
        unknown_name("installed font", family, std::collections::BTreeSet::from_iter(families()))
    })?;
    let id = WITH_SYSTEM.query(&Query { families: &[Family::Name(name)], ..Query::default() });
    let load = |data: &[u8], index| Face::parse(data.to_vec().leak(), index).ok();
    let face = id
        .and_then(|id| WITH_SYSTEM.with_face_data(id, load)?)
        .ok_or(format!("the font `{name}` cannot be read"))?;
    CHOSEN.get_or_init(|| (name.into(), face));
    Ok(())
}

/// For an SVG file's `font-family`.
pub(crate) fn families() -> String {
    let chosen =
        CHOSEN.get().map(|(name, _)| format!("'{}', ", name.replace(['\'', '"', '<', '&'], "")));
    format!("{}{FONT_FAMILY}, Verdana, sans-serif", chosen.unwrap_or_default())
}

/// The fonts that it takes to draw `text`.
#[cfg(feature = "export")]
pub(crate) fn fonts_for(text: &str) -> Arc<Database> {
    let is_built_in = |symbol: char| symbol.is_ascii() || FONT.glyph_index(symbol).is_some();
    if CHOSEN.get().is_none() && text.chars().all(is_built_in) {
        BUILT_IN.clone()
    } else {
        WITH_SYSTEM.clone()
    }
}

/// A character's width in ems, if any font has it.
fn advance(symbol: char) -> Option<f64> {
    static FOUND: LazyLock<Mutex<HashMap<char, Option<f64>>>> = LazyLock::new(Mutex::default);
    let in_face = |face: &Face| {
        let units = face.glyph_hor_advance(face.glyph_index(symbol)?)?;
        Some(f64::from(units) / f64::from(face.units_per_em()))
    };
    let in_system = || {
        let in_file = |data: &[u8], index| in_face(&Face::parse(data, index).ok()?);
        WITH_SYSTEM.faces().find_map(|face| WITH_SYSTEM.with_face_data(face.id, in_file)?)
    };
    CHOSEN.get().and_then(|(_, face)| in_face(face)).or_else(|| in_face(&FONT)).or_else(|| {
        *FOUND
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(symbol)
            .or_insert_with(in_system)
    })
}

/// The text with what no font has spelled out.
pub(crate) fn printable(text: &str) -> String {
    let mut text = spelled_out(text, |symbol| !symbol.is_control() && advance(symbol).is_some());
    // Or a name that is written from right to left would draw the figures after it to its left.
    let last = text.char_indices().rfind(|(_, symbol)| ('\u{590}'..='\u{8ff}').contains(symbol));
    if let Some((place, symbol)) = last {
        text.insert(place + symbol.len_utf8(), LEFT_TO_RIGHT_MARK);
    }
    text
}

pub(crate) fn text_width(text: &str, size: f64) -> f64 {
    printable(text).chars().filter_map(advance).sum::<f64>() * size
}

pub(crate) fn widest<'a>(texts: impl IntoIterator<Item = &'a String>, size: f64) -> f64 {
    texts.into_iter().map(|text| text_width(text, size)).fold(0.0, f64::max)
}

/// The text, with its middle left out if it is wider than `room`.
pub(crate) fn shortened(text: &str, size: f64, room: f64) -> String {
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

/// The text as lines no wider than `room`. A word that is too long breaks after a `-`, `/` or `_`.
pub(crate) fn wrapped(text: &str, size: f64, room: f64) -> Vec<String> {
    let (mut lines, fits) = (Vec::<String>::new(), |text: &str| text_width(text, size) <= room);
    for word in text.split_whitespace() {
        let is_whole = fits(word);
        let pieces = word.split_inclusive(|symbol| !is_whole && "-/_".contains(symbol));
        for (number, piece) in pieces.enumerate() {
            let space = if number == 0 { " " } else { "" };
            match lines.last_mut().filter(|line| fits(&format!("{line}{space}{piece}"))) {
                Some(line) => line.extend([space, piece]),
                None => lines.push(shortened(piece, size, room)),
            }
        }
    }
    lines
}

/// A label as at most three lines. A remark in brackets at its end stays on one line if it can.
pub(crate) fn in_lines(label: &str, size: f64, room: f64) -> Vec<String> {
    let mut lines = wrapped(label, size, room);
    if let (Some((name, remark)), 2..) = (label.split_once(" ("), lines.len()) {
        let mut apart = wrapped(name, size, room);
        apart.extend(wrapped(&format!("({remark}"), size, room));
        lines = if apart.len() <= 3 { apart } else { lines };
    }
    if lines.len() > 3 {
        let rest = lines.split_off(2).join(" ");
        lines.push(shortened(&rest, size, room));
    }
    lines
}
