//! Reads the format with cells between commas or the like. The lower-case atom is controlled.

use super::builder::{LevelBuilder, Location, Tile, require_row};
use crate::{
    input::{InputError, Line},
    puzzles::sokobond::level::{Element, Level},
};

pub(super) fn delimiter(rows: &[Line]) -> Option<char> {
    let parts = |delimiter: &char| {
        let parted = rows.iter().filter(|line| line.text.trim_end().contains(*delimiter));
        parted.count() * 2 > rows.len()
    };
    [',', ';', '\t', '|'].into_iter().find(parts)
}

pub(super) fn read(rows: &[Line], delimiter: char, has_title: bool) -> Result<Level, InputError> {
    let fields: Vec<Vec<(usize, &str)>> = rows.iter().map(|line| fields(line, delimiter)).collect();
    // A blank field at the end of a row follows a trailing comma, unless another row fills its column.
    let filled = |row: &Vec<(usize, &str)>| row.iter().rposition(|(_, field)| !field.is_empty());
    let last_filled = fields.iter().filter_map(filled).max().unwrap_or(0);
    let trailing_commas =
        fields.iter().all(|row| row.last().is_none_or(|(_, field)| field.is_empty()));
    let mut builder = LevelBuilder::default();
    for (row, (line, fields)) in rows.iter().zip(&fields).enumerate() {
        if !line.text.contains(delimiter) {
            require_row(line)?;
        }
        for (column, &(index, field)) in fields.iter().enumerate() {
            let mark = Location { line: *line, index };
            let is_last = column + 1 == fields.len();
            if !(is_last && field.is_empty() && (trailing_commas || column != last_filled)) {
                builder.tile(row, column, tile(field, mark)?, mark)?;
            }
        }
    }
    let cause = "no atom is controlled; in this format, write exactly one in lower case";
    let level = builder.finish(false, rows[0].error(0, cause))?;
    // Walls written `x` suggest the plain format, where the capital is the controlled atom.
    let cells =
        || rows.iter().zip(&fields).flat_map(|(line, row)| row.iter().map(move |it| (line, *it)));
    if level.drawn.atoms.len() == 2
        && let Some((line, (index, _))) = cells().find(|(_, it)| it.1 == "x")
    {
        return Err(line.error(index, "either atom may be the controlled one; write walls as # if it is the lower-case one, or else remove the separators"));
    }
    if has_title
        && rows[0].text.chars().all(|symbol| symbol == delimiter)
        && level.playfield().origin.row == 0
    {
        return Err(rows[0].error(0, "this empty row may be floor, or a gap under the title; write - for floor, or remove it"));
    }
    Ok(level)
}

/// Whether a line has a cell that is text, and no mistyped wall or atom.
pub(super) fn is_text(line: &Line, delimiter: char) -> bool {
    let mut filled = fields(line, delimiter);
    filled.retain(|(_, field)| !field.is_empty());
    let is_alone = matches!(filled[..], [(0, _)]);
    filled.iter().any(|&(index, field)| {
        let is_long = field.chars().count() > 2;
        let is_letter = field.chars().count() == 1 && field.starts_with(char::is_alphabetic);
        tile(field, Location { line: *line, index }).is_err()
            && ((is_alone && !is_letter) || (is_long && (index == 0 || filled.len() == 1)))
    })
}

/// Each field without spaces and quotes, with the index of its first character.
fn fields<'a>(line: &Line<'a>, delimiter: char) -> Vec<(usize, &'a str)> {
    let mut next = 0;
    let locate = |field: &'a str| {
        let start = next;
        next += field.chars().count() + 1;
        (start, field.trim_matches([' ', '\t', '"']))
    };
    line.text.split(delimiter).map(locate).collect()
}

fn tile(field: &str, mark: Location) -> Result<Tile, InputError> {
    let element = match field.chars().collect::<Vec<_>>()[..] {
        [] | ['-' | '.'] => return Ok(Tile::Floor),
        ['#' | 'x' | 'X'] => return Ok(Tile::Wall),
        ['H' | 'h', 'e'] => Some(Element::Helium),
        [letter] => Element::from_letter(letter),
        _ => None,
    };
    let cause =
        || format!("unknown cell `{field}`; a cell is a wall (#), blank, or an atom (H O N C E)");
    let element = element.ok_or_else(|| mark.error(cause()))?;
    Ok(Tile::Atom { element, controlled: field.starts_with(char::is_lowercase) })
}
