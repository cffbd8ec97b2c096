//! Reads the plain format: one character per cell, with the controlled atom as a capital.

use super::builder::{LevelBuilder, Location, Tile, require_row};
use crate::{
    input::{InputError, Line},
    puzzles::sokobond::level::{Element, Level},
};

pub(super) fn read(rows: &[Line]) -> Result<Level, InputError> {
    require_unspaced(rows)?;
    let mut builder = LevelBuilder::default();
    for (row, (line, text)) in rows.iter().zip(without_padding(rows)).enumerate() {
        require_row(line)?;
        for (index, symbol) in text.chars().enumerate() {
            let mark = Location { line: *line, index };
            builder.tile(row, index, tile(symbol, mark)?, mark)?;
        }
    }
    builder.finish(false, no_capital_atom(rows))
}

/// Refuses a spaced level that lacks its header, since its spaces would be read as floor.
fn require_unspaced(rows: &[Line]) -> Result<(), InputError> {
    let is_wall = |symbol| "xX#".contains(symbol);
    let is_spaced = |row: &&Line| row.text.split_whitespace().all(|cell| cell.len() == 1);
    let mut open = rows.iter().filter(|row| !row.text.trim().chars().all(is_wall));
    // A row such as `# H h #` is not enough to tell, since its spaces may be floor.
    let shows_it = |row: &&Line| {
        let cells = Vec::from_iter(row.text.split_whitespace());
        let is_spaced_wall = cells.iter().all(|cell| cell.starts_with(is_wall))
            && row.text.trim().len() < 2 * cells.len();
        cells.len() > 1 && (row.text.contains(['-', '.']) || (cells.len() > 2 && is_spaced_wall))
    };
    let has_solid_wall = rows.iter().any(|row| !is_spaced(&row));
    let has_floor_symbol = rows.iter().any(|row| row.text.contains(['-', '.']));
    match open.clone().find(shows_it) {
        Some(row) if open.all(|row| is_spaced(&row)) && (has_floor_symbol || !has_solid_wall) => {
            Err(row.error(
                0,
                "these cells have spaces between them. Remove the spaces, or start the level with a \
                 line `v2` and put an empty line between its rows",
            ))
        }
        _ => Ok(()),
    }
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

pub(super) fn tile(symbol: char, mark: Location) -> Result<Tile, InputError> {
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
