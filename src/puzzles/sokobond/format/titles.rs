//! Separates a level's rows from the titles and comments above and below them.
//!
//! Most text cannot be a row, and is left out by its spelling. But `Xenon` and `# one` are spelled
//! with cells alone. Such a line is left out if the file makes sense in no other way, and is refused
//! if it makes sense in both.

use super::{comma, kind::Format};
use crate::{
    input::{InputError, Line},
    puzzles::sokobond::level::{Element, Level},
};

/// A line with this many foreign characters is text, and not a mistyped row.
const MANY_UNKNOWN: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Above,
    Below,
}

impl Side {
    /// The lines from this side inward.
    fn inward<'a>(self, lines: &[Line<'a>]) -> impl Iterator<Item = Line<'a>> {
        let last = lines.len().saturating_sub(1);
        (0..lines.len()).map(move |n| lines[if self == Self::Above { n } else { last - n }])
    }

    fn without<'b, 'a>(self, count: usize, lines: &'b [Line<'a>]) -> &'b [Line<'a>] {
        match self {
            Self::Above => &lines[count..],
            Self::Below => &lines[..lines.len() - count],
        }
    }

    /// Whether a wall keeps all atoms from the level's outermost row on this side.
    fn is_closed(self, level: &Level) -> bool {
        let field = level.playfield();
        match self {
            Self::Above => field.origin.row > 0,
            Self::Below => field.origin.row + field.rows < level.rows,
        }
    }
}

/// Reads the level among `lines`.
pub(super) fn read_level(lines: &[Line], format: Format) -> Result<Level, InputError> {
    let mut rows = without_text(lines, format);
    for side in [Side::Above, Side::Below] {
        rows = without_lookalike(rows, side, format)?;
    }
    let level = format.read(rows)?;
    for side in [Side::Above, Side::Below] {
        let outermost = |lines| side.inward(lines).find(|line| !line.is_blank());
        let has_text = outermost(lines).map(|it| it.number) != outermost(rows).map(|it| it.number);
        let underline = underline(rows, side, has_text).filter(|_| !side.is_closed(&level));
        if let (Some(line), Format::Plain) = (underline, format) {
            return Err(ambiguous(&line));
        }
    }
    Ok(level)
}

/// Refuses a grid above the header of another.
pub(super) fn require_no_rows(above_header: &[Line]) -> Result<(), InputError> {
    let is_row = |line: &&Line| {
        line.text.contains(is_atom) && !is_text(line, Format::Plain) && !is_wordy(line.text)
    };
    above_header.iter().find(is_row).map_or(Ok(()), |line| {
        Err(line.error(0, "a row above the level's first line; a file holds one level"))
    })
}

fn ambiguous(line: &Line) -> InputError {
    line.error(
        0,
        "this line is ambiguous: it could be a title or a row of the level. Start a title with \
         `// `; if it is a row, put walls around the level",
    )
}

/// Strips the text at both ends, and any lines that lie beyond that text.
pub(super) fn without_text<'b, 'a>(mut lines: &'b [Line<'a>], format: Format) -> &'b [Line<'a>] {
    let is_gap = |line: &Line| match format {
        // With tabs, a row of nothing but floor looks like an empty line.
        Format::Comma { delimiter, .. } => line.is_blank() && !line.text.contains(delimiter),
        _ => line.is_blank(),
    };
    let is_no_row = |line: &Line| is_gap(line) || is_text(line, format);
    for side in [Side::Above, Side::Below] {
        lines = side.without(side.inward(lines).take_while(is_no_row).count(), lines);
    }
    for side in [Side::Above, Side::Below] {
        let may_be_margin = |line: &Line| is_no_row(line) || is_rule(line) || is_wordy(line.text);
        let margin: Vec<Line> = side.inward(lines).take_while(may_be_margin).collect();
        let last_text = margin.iter().rposition(|line| is_text(line, format));
        if let Some(last) = last_text.filter(|_| margin.len() < lines.len()) {
            lines = side.without(last + 1, lines);
            lines = side.without(side.inward(lines).take_while(is_gap).count(), lines);
        }
    }
    lines
}

/// Whether the spelling alone shows that a line is no row, not even one with a typing error.
fn is_text(line: &Line, format: Format) -> bool {
    let text = line.text.trim();
    let symbols = match format {
        Format::Comma { delimiter, .. } => return comma::is_text(line, delimiter),
        Format::Plain => "xX#-. \thHoOnNcCeE,;|\"",
        Format::Spaced { .. } => "xX#-. hHoOnNcCeE1234/+@",
        Format::Editor { .. } => "0WHONCh1234-+.",
    };
    let is_unknown = |symbol: char| !symbols.contains(symbol);
    let unknown = text.chars().filter(|&symbol| is_unknown(symbol)).count();
    let is_marked = text.starts_with("//")
        || (text.starts_with(';') && text.matches(';').count() == 1)
        || (unknown > 0 && text.starts_with('#') && !text.ends_with('#') && is_wordy(text));
    let has_word = (text.split(|symbol: char| !symbol.is_alphabetic()))
        .any(|word| word.chars().count() >= 3 && word.contains(is_unknown));
    let is_gridlike = is_walled(text)
        || ["xx", "XX", "##", "--", "..", "00", "W0"].iter().any(|run| text.contains(run))
        || (text.contains('-') && 2 * unknown < text.chars().count());
    is_marked
        || unknown >= MANY_UNKNOWN
        || (unknown > 0 && !is_gridlike && (has_word || !text.contains(is_atom)))
}

fn is_atom(symbol: char) -> bool {
    Element::from_letter(symbol).is_some()
}

/// Whether the outermost cells that are not floor are walls.
fn is_walled(text: &str) -> bool {
    let inner =
        text.trim_matches(|symbol: char| symbol.is_whitespace() || "-.,;|0".contains(symbol));
    let is_wall = |symbol| "xX#W".contains(symbol);
    inner.starts_with(is_wall) && inner.ends_with(is_wall)
}

/// Whether a line repeats one symbol, as a horizontal rule does.
fn is_rule(line: &Line) -> bool {
    ['#', '-'].iter().any(|&symbol| line.text.trim().chars().all(|other| other == symbol))
}

/// Whether a line is laid out like words: after any `#`, it has single spaces and no run of cells.
fn is_wordy(text: &str) -> bool {
    let words = text.trim().trim_start_matches('#');
    let is_marked = text.trim().starts_with('#') && words.starts_with(' ');
    let words = words.trim_start();
    words.starts_with(char::is_alphanumeric)
        && !is_walled(text)
        && !["  ", "xx", "XX", "##", "..", "--", "00"].iter().any(|run| words.contains(run))
        && (is_marked || !words.contains(['-', ',', ';', '|', '\t', '#']))
}

/// Whether two atoms stand side by side, as the letters of a word do.
fn has_word(text: &str) -> bool {
    text.split(|symbol| !is_atom(symbol)).any(|run| run.len() > 1)
}

fn width(line: &Line) -> usize {
    line.text.trim_end().chars().count()
}

/// Strips the outermost line with an atom's letter if it is a title that looks like a row.
fn without_lookalike<'b, 'a>(
    rows: &'b [Line<'a>],
    side: Side,
    format: Format,
) -> Result<&'b [Line<'a>], InputError> {
    let found = side.inward(rows).enumerate().find(|(_, line)| line.text.contains(is_atom));
    let Some((depth, line)) = found else { return Ok(rows) };
    let rest = without_text(side.without(depth + 1, rows), format);
    let Some(neighbour) = side.inward(rest).next() else { return Ok(rows) };
    let text = line.text.trim();
    let Ok(level) = format.read(rest) else {
        // If the level has no controlled atom, a capital in the title must not become one.
        let is_cut_off = |whole: Level| {
            let reach = whole.floor_around([whole.drawn.controlled]);
            reach.iter().all(|cell| cell.row == whole.drawn.controlled.row)
        };
        let is_doubtful = matches!(format, Format::Plain)
            && (depth == 0 && is_wordy(text) && has_word(text))
            && rest.iter().any(|row| row.text.contains(is_atom))
            && format.read(rows).is_ok_and(is_cut_off);
        return if is_doubtful { Err(ambiguous(&line)) } else { Ok(rows) };
    };
    let is_outside = side.is_closed(&level);
    let is_comment = text.starts_with("# ") && !neighbour.text.trim_start().starts_with('#');
    let is_as_wide = width(&line) == width(&neighbour);
    let has_digit = text.contains(|symbol: char| symbol.is_ascii_digit());
    let is_apart = side.inward(rows).nth(1).is_some_and(|next| next.text.is_empty());
    // An invalid line is dropped as a title only if it is off the grid. Otherwise it is an error.
    let is_off_grid = is_outside || is_comment || is_apart || (has_digit && !is_as_wide);
    let is_title_like = match format {
        Format::Plain if is_walled(text) => {
            (is_outside && has_word(text) && text.contains(' ')) || (depth == 0 && is_comment)
        }
        Format::Plain => {
            let is_lone_atom = text.contains('-') && text.matches(is_atom).count() == 1;
            let shares = |floor| line.text.contains(floor) && neighbour.text.contains(floor);
            let fits = line.text.len() == neighbour.text.len() && (shares('.') || shares(' '));
            let is_name = depth == 0 && is_wordy(text) && (has_word(text) || has_digit) && !fits;
            is_comment || (is_outside && !is_lone_atom) || is_name
        }
        Format::Comma { delimiter, .. } => {
            !line.text.contains(delimiter) || (is_outside && !is_walled(&text.replace('"', "")))
        }
        Format::Spaced { .. } | Format::Editor { .. } => {
            (is_comment && !is_walled(text)) || (!is_as_wide && is_wordy(text))
        }
    };
    match format.read(rows) {
        _ if !is_title_like => Ok(rows),
        Err(_) if depth == 0 && is_off_grid => Ok(rest),
        Err(_) => Ok(rows),
        Ok(_) => Err(ambiguous(&line)),
    }
}

/// The outermost row, if it is a line of dashes that does not fit the grid.
fn underline<'a>(rows: &[Line<'a>], side: Side, is_beside_text: bool) -> Option<Line<'a>> {
    let mut inward = side.inward(rows);
    let line = inward.next().filter(|line| line.text.starts_with("---") && is_rule(line))?;
    let widest = inward.map(|row| width(&row)).max()?;
    (width(&line) > widest || (is_beside_text && width(&line) != widest)).then_some(line)
}
