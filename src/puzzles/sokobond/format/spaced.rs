//! Reads and writes the `v2` format, in which rows of cells alternate with rows of corners.

use super::{
    builder::{LevelBuilder, Location, require_row},
    plain,
};
use crate::{
    input::{InputError, Line},
    puzzles::sokobond::level::{Cell, Level, Modifier, Pair, Position},
};

/// If the line is this format's header, whether it says `multiple`.
pub(super) fn header(line: &Line) -> Option<Result<bool, InputError>> {
    let lower = line.text.to_lowercase();
    match lower.split_whitespace().collect::<Vec<_>>()[..] {
        ["v2"] => Some(Ok(false)),
        ["v2", "multiple"] => Some(Ok(true)),
        ["v2", ..] => Some(Err(line.error(3, "only `multiple` may follow `v2`"))),
        _ => None,
    }
}

pub(super) fn read(lines: &[Line], multiple: bool) -> Result<Level, InputError> {
    let mut builder = LevelBuilder::default();
    for (y, (line, text)) in lines.iter().zip(plain::without_padding(lines)).enumerate() {
        if y % 2 == 0 {
            require_row(line)?;
        }
        for (x, symbol) in text.chars().enumerate() {
            let mark = Location { line: *line, index: x };
            if let Some(modifier) = Modifier::ALL.into_iter().find(|m| m.symbol() == symbol) {
                builder.modifier(y, x, modifier, mark)?;
            } else if ('1'..='4').contains(&symbol) {
                builder.bond(y, x, symbol as u8 - b'0', mark)?;
            } else if y % 2 == 0 && x % 2 == 0 {
                builder.tile(y / 2, x / 2, plain::tile(symbol, mark)?, mark)?;
            } else if symbol != ' ' {
                return Err(mark.error(if y % 2 == 0 {
                    format!("{symbol:?} where the space between two cells belongs")
                } else {
                    format!("{symbol:?} on a corner row, which holds only / + @ and may be empty")
                }));
            }
        }
    }
    builder.finish(multiple, plain::no_capital_atom(lines))
}

/// The level in the spaced format, with the atoms and bonds of `position`.
pub(crate) fn write(level: &Level, position: &Position) -> String {
    let symbol = |y: i32, x: i32| {
        let cell = Cell::new(y / 2, x / 2);
        match (y % 2, x % 2, position.atoms.get(&cell)) {
            (0, 0, Some(atom)) if cell == position.controlled => atom.letter().to_ascii_uppercase(),
            (0, 0, Some(atom)) => atom.letter(),
            (0, 0, None) if level.floor.contains(&cell) => '-',
            (0, 0, None) => 'x',
            (1, 1, _) => level.modifiers.get(&cell).map_or(' ', |modifier| modifier.symbol()),
            _ => {
                let bond = position.bonds.get(&Pair(cell, Cell::new((y + 1) / 2, (x + 1) / 2)));
                bond.map_or(' ', |order| char::from(b'0' + order))
            }
        }
    };
    let mut text = String::from(if level.multiple { "v2 multiple\n" } else { "v2\n" });
    for y in 0..2 * level.rows - 1 {
        let row: String = (0..2 * level.columns - 1).map(|x| symbol(y, x)).collect();
        text.push_str(row.trim_end());
        text.push('\n');
    }
    text
}
