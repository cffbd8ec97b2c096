//! Reads the editor format: a line `x_y` for the controlled atom, then a grid at double scale.

use super::builder::{LevelBuilder, Location, Tile, require_row};
use crate::{
    input::{InputError, Line},
    puzzles::sokobond::level::{Element, Level, Modifier},
};

/// If the line is this format's header, the column and row in it.
pub(super) fn header(line: &Line) -> Option<(usize, usize)> {
    let (x, y) = line.text.trim().split_once('_')?;
    Some((x.parse().ok()?, y.parse().ok()?))
}

pub(super) fn read(
    header: Line,
    lines: &[Line],
    controlled: (usize, usize),
) -> Result<Level, InputError> {
    let mut builder = LevelBuilder::default();
    for (y, line) in lines.iter().enumerate() {
        require_row(line)?;
        for (x, symbol) in line.text.trim_end().chars().enumerate() {
            let mark = Location { line: *line, index: x };
            let on_cell = y % 2 == 0 && x % 2 == 0;
            let atom = |element| Tile::Atom { element, controlled: (x, y) == controlled };
            let element = Element::from_letter(symbol).filter(|_| "HONC".contains(symbol));
            match (symbol, element) {
                ('-', _) => builder.modifier(y, x, Modifier::Splitter, mark)?,
                ('+', _) => builder.modifier(y, x, Modifier::Doubler, mark)?,
                ('.', _) => builder.modifier(y, x, Modifier::Rotator, mark)?,
                ('1'..='4', _) => builder.bond(y, x, symbol as u8 - b'0', mark)?,
                ('0' | 'W', _) if !on_cell => {}
                ('h', _) | (_, Some(_)) if !on_cell => {
                    return Err(mark.error("an atom belongs in an even row and column, from 0"));
                }
                ('0', _) => builder.tile(y / 2, x / 2, Tile::Floor, mark)?,
                ('W', _) => builder.tile(y / 2, x / 2, Tile::Wall, mark)?,
                ('h', _) => builder.tile(y / 2, x / 2, atom(Element::Helium), mark)?,
                (_, Some(element)) => builder.tile(y / 2, x / 2, atom(element), mark)?,
                _ => {
                    let known = "0 W H O N C h 1 2 3 4 - + .";
                    return Err(mark
                        .error(format!("unknown character {symbol:?}; this format has {known}")));
                }
            }
        }
    }
    let (x, y) = controlled;
    builder.finish(
        false,
        header.error(0, format!("there is no atom to control at column {x}, row {y}")),
    )
}
