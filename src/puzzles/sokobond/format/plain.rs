//! One character a cell; the capital atom is controlled.

use super::draft::{Draft, Mark, Tile, require_row};
use crate::{
    input::{InputError, Line},
    puzzles::sokobond::level::{Element, Level},
};

pub(super) fn read(rows: &[Line]) -> Result<Level, InputError> {
    let mut draft = Draft::default();
    for (row, (line, text)) in rows.iter().zip(without_padding(rows)).enumerate() {
        require_row(line)?;
        for (index, symbol) in text.chars().enumerate() {
            let mark = Mark { line: *line, index };
            draft.tile(row, index, tile(symbol, mark)?, mark)?;
        }
    }
    draft.finish(false, no_capital_atom(rows))
}

/// Where the floor has a symbol of its own, spaces at the end of a row are padding and no floor.
pub(super) fn without_padding<'a>(rows: &[Line<'a>]) -> Vec<&'a str> {
    let padded = rows.iter().any(|line| line.text.contains(['-', '.']));
    let trim = |text: &'a str| if padded { text.trim_end() } else { text.trim_end_matches('\t') };
    rows.iter().map(|line| trim(line.text)).collect()
}

pub(super) fn no_capital_atom(rows: &[Line]) -> InputError {
    let cause = "no atom is controlled; write exactly one as a capital (H, O, N, C or E)";
    let first_atom = rows.iter().find_map(|line| {
        let index = line.text.chars().position(|symbol| Element::from_letter(symbol).is_some())?;
        Some(line.error(index, cause))
    });
    first_atom.unwrap_or_else(|| InputError::new("the level has no atoms"))
}

pub(super) fn tile(symbol: char, mark: Mark) -> Result<Tile, InputError> {
    match (symbol, Element::from_letter(symbol)) {
        (_, Some(element)) => Ok(Tile::Atom { element, controlled: symbol.is_ascii_uppercase() }),
        ('x' | 'X' | '#', _) => Ok(Tile::Wall),
        ('-' | '.' | ' ', _) => Ok(Tile::Floor),
        ('/' | '+' | '@', _) => Err(mark.error(
            "a modifier belongs on a corner row of the spaced format, which starts with `v2`",
        )),
        _ => Err(mark.error(format!(
            "unknown character {symbol:?}; a cell is a wall (x #), floor (- . space) or an atom (h o n c e)"
        ))),
    }
}
