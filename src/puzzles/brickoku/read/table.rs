//! Reads a table with one brick per row.

use super::list::{self, Word};
use crate::{
    input::{InputError, Line, Table, TableRow},
    puzzles::brickoku::{
        model::{Brick, MOST_BRICKS, Model},
        number::Number,
    },
};

/// The rows, less those that hold a comment and nothing else.
pub(super) fn data_rows(table: &Table) -> impl Iterator<Item = &TableRow> {
    table.rows.iter().filter(|row| {
        !(list::without_comment(row.cell(0)).is_empty()
            && (1..table.header().len()).all(|column| row.cell(column).is_empty()))
    })
}

/// Reads a cell as a list of one value. An error points at the cell.
fn value_in<T>(
    table: &Table,
    row: &TableRow,
    name: &str,
    read: impl Fn(&[Word]) -> Result<Vec<T>, InputError>,
) -> Result<T, InputError> {
    let column = table.column(name).unwrap_or(table.header().len());
    let cell = row.cell(column);
    if cell.starts_with('(') && cell.ends_with(')') {
        let cause = format!("`{cell}` may be a negative number; write it without brackets");
        return Err(row.error(column, cause));
    }
    let text = match cell.strip_suffix(",0").or(cell.strip_suffix(",00")) {
        Some(whole) => whole.into(),
        None if name == "number" && list::has_thousands(cell) => list::digits_of(cell),
        None => cell.to_owned(),
    };
    let words = list::words([Line { number: row.line, text: &text }]).unwrap_or_default();
    let mut values = read(&words).map_err(|error| row.error(column, error.cause()))?;
    let only = values.pop().filter(|_| values.is_empty());
    only.ok_or_else(|| row.error(column, format!("each row needs one value for `{name}`")))
}

/// Reads a model from the columns `x`, `y` and `z`.
pub(super) fn model(table: &Table) -> Result<Model, InputError> {
    let bricks: Vec<Brick> = bricks(table).collect::<Result<_, _>>()?;
    Model::new(&bricks).map_err(InputError::new)
}

pub(super) fn bricks(table: &Table) -> impl Iterator<Item = Result<Brick, InputError>> {
    data_rows(table).map(|row| {
        let at = |name| value_in(table, row, name, |it| it.iter().map(list::coordinate).collect());
        Ok(Brick { x: at("x")?, y: at("y")?, z: at("z")? })
    })
}

/// Reads the column `number`, and sorts it.
pub(super) fn numbers(table: &Table) -> Result<Vec<Number>, InputError> {
    let number = |row| value_in(table, row, "number", list::numbers_of);
    let mut numbers: Vec<Number> = data_rows(table).map(number).collect::<Result<_, _>>()?;
    if !(1..=MOST_BRICKS).contains(&numbers.len()) {
        return Err(InputError::new(format!("a puzzle has from 1 to {MOST_BRICKS} bricks")));
    }
    numbers.sort_unstable();
    Ok(numbers)
}
