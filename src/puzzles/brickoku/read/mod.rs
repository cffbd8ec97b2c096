//! Puzzles and models from text, by the grammar in `docs/brickoku.md`.

mod list;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use list::Given;

use super::{
    model::{Brick, Model},
    number::{Face, Number},
    puzzle::imbalance,
};
use crate::{
    domain::Instance,
    input::{InputError, Line, TITLE_LINES, Table, TableRow, decode, lines},
};

/// What `generate` and `encode` print above a model's bricks, and before its numbers.
pub(crate) const PRINTED_HEADER: &str = "position     number  bit string";
pub(crate) const PRINTED_LABEL: &str = "numbers:";

/// The form of a text. Its header decides, and a text without one is a list.
enum Form<'a> {
    /// The lines with values. They are one puzzle, or one each.
    List(Vec<Line<'a>>),
    /// A list under the header `number`, which is always one puzzle.
    NumberColumn(Vec<Line<'a>>),
    NumberTable(Table),
    PositionTable(Table),
    /// One puzzle per row or line.
    Puzzles(Vec<Entry>),
}

/// One of several puzzles in a text, as yet unread.
struct Entry {
    line: usize,
    text: String,
    solvable: Option<bool>,
}

impl Entry {
    fn on(line: &Line) -> Self {
        Self { line: line.number, text: line.text.trim_end().into(), solvable: None }
    }

    fn read(&self) -> Result<Given, InputError> {
        list::given_by(&list::words([Line { number: self.line, text: &self.text }])?)
    }

    fn stands_alone(&self) -> bool {
        self.read().is_ok_and(|it| adds_up(&it.numbers()))
    }
}

impl<'a> Form<'a> {
    fn of(text: &'a str) -> Result<Self, InputError> {
        if text.trim_start().starts_with("{\"") {
            return Err(InputError::new(
                "JSON objects are not read; for a file of puzzles, use `generate --numbers-only`",
            ));
        }
        for header in lines(text).take(TITLE_LINES) {
            if let Some(form) = Self::under(header, text)? {
                return Ok(form);
            }
        }
        Ok(Self::List(list::filled(lines(text)).skip_while(list::is_title).collect()))
    }

    /// The form that `header` announces, if it is a header.
    fn under(header: Line, text: &'a str) -> Result<Option<Self>, InputError> {
        let cells = list::without_comment(header.text).split([',', ';', '\t', '|']);
        let names = Vec::from_iter(cells.map(|name| name.trim_matches([' ', '"']).to_lowercase()));
        let has = |name: &str| names.iter().any(|own| own == name);
        let below = || list::filled(lines(text).skip(header.number)).collect();
        let table = |key| Table::find(text, key);
        Ok(if header.text.trim_end() == PRINTED_HEADER {
            let labelled = |line: Line<'a>| {
                Some(Entry::on(&Line {
                    text: line.text.strip_prefix(PRINTED_LABEL)?.trim(),
                    ..line
                }))
            };
            Some(Self::Puzzles(lines(text).filter_map(labelled).collect()))
        } else if names == ["numbers"] {
            Some(Self::List(below()))
        } else if names == ["number"] {
            Some(Self::NumberColumn(below()))
        } else if has("numbers") {
            table("numbers")?.as_ref().map(puzzles_in).transpose()?.map(Self::Puzzles)
        } else if has("x") && has("y") && has("z") {
            table("x")?.map(Self::PositionTable)
        } else if has("number") {
            table("number")?.map(Self::NumberTable)
        } else if is_shuffled_xyz(&names[0]) {
            return Err(
                header.error(0, "a table needs commas, semicolons or tabs between its cells")
            );
        } else {
            None
        })
    }

    /// Reads the whole text as one puzzle.
    fn given(&self) -> Result<Given, InputError> {
        match self {
            Self::List(lines) => list::given_by(&list::words(lines.iter().copied())?),
            Self::NumberColumn(lines) => {
                list::numbers_of(&list::words(lines.iter().copied())?).map(Given::Numbers)
            }
            Self::NumberTable(table) => table::numbers(table).map(Given::Numbers),
            Self::PositionTable(table) => table::model(table).map(Given::Model),
            Self::Puzzles(puzzles) => match &puzzles[..] {
                [] => Err(InputError::new("there are no numbers")),
                [only] => only.read(),
                all => Err(several(all)),
            },
        }
    }
}

/// A header such as `z y x` must not pass for a title, which would swap the axes.
fn is_shuffled_xyz(header: &str) -> bool {
    let mut names = Vec::from_iter(header.split_whitespace());
    let is_in_order = names.is_sorted();
    names.sort_unstable();
    names == ["x", "y", "z"] && !is_in_order
}

/// Reads the puzzles in the column `numbers`, with their known counts of `models` if given.
fn puzzles_in(table: &Table) -> Result<Vec<Entry>, InputError> {
    let puzzle = |row: &TableRow| {
        let solvable = row.count(table.column("models"))?.map(|models| models > 0);
        Ok(Entry { line: row.line, text: row.cell(table.column("numbers")).into(), solvable })
    };
    table::data_rows(table).map(puzzle).collect()
}

fn several(puzzles: &[Entry]) -> InputError {
    InputError::new(format!(
        "these are {} puzzles, one a line. Give one at a time, or solve all with `run --corpus`; \
         if they are one puzzle, put it on one line",
        puzzles.len()
    ))
    .at(puzzles[1].line, 1, &puzzles[1].text)
}

/// The sorted numbers of a puzzle, however it is given.
pub(crate) fn read_puzzle(text: &str) -> Result<Vec<Number>, InputError> {
    Form::of(text)?.given().map(Given::numbers)
}

/// Refuses a puzzle whose text may tell more about the model than its sorted numbers do.
pub(super) fn require_bare_numbers(text: &str) -> Result<(), InputError> {
    let form = Form::of(text)?;
    match (form.given()?, form) {
        (Given::Model(_), _) => Err(InputError::new("it is given as a model, which is the answer")),
        (_, Form::List(lines) | Form::NumberColumn(lines)) => {
            list::require_bare_numbers(&list::words(lines)?, text)
        }
        _ => Err(InputError::new("the other columns of its table may give the model away")),
    }
}

/// A model from the x, y and z of each brick.
pub(crate) fn read_model(text: &str) -> Result<Model, InputError> {
    match Form::of(text)? {
        Form::PositionTable(table) => table::model(&table),
        Form::List(lines) => list::model_of(&list::words(lines)?),
        _ => Err(InputError::new("a model is a list of positions, or a table of `x`, `y` and `z`")),
    }
}

/// The bricks of an answer, up to the first that cannot be read. They need not form a model.
pub(crate) fn read_bricks(text: &str) -> Option<Vec<Brick>> {
    match Form::of(text).ok()? {
        Form::PositionTable(table) => Some(table::bricks(&table).map_while(Result::ok).collect()),
        Form::List(lines) => {
            Some(list::bricks_of(&list::words(lines).ok()?).map_while(Result::ok).collect())
        }
        _ => None,
    }
}

/// One puzzle, which may be wrapped over lines. Several puzzles are not run together.
pub(crate) fn read_single(text: &str) -> Result<Given, InputError> {
    let form = Form::of(text)?;
    let given = form.given()?;
    let (Form::List(lines), Given::Numbers(whole)) = (&form, &given) else {
        return Ok(given);
    };
    let puzzles = Vec::from_iter(lines.iter().map(Entry::on));
    let alone = puzzles.iter().filter(|puzzle| puzzle.stands_alone()).count();
    if puzzles.len() > 1 && (alone == puzzles.len() || (alone > 0 && !adds_up(whole))) {
        return Err(several(&puzzles));
    }
    Ok(given)
}

/// Whether the joins of these numbers balance, and there is a top brick and a bottom one.
fn adds_up(numbers: &[Number]) -> bool {
    let has_end = |face: &Face| numbers.iter().any(|number| number.side(*face).count == 0);
    imbalance(numbers).is_none() && Face::BOTH.iter().all(has_end)
}

/// The sorted numbers of [`read_single`].
pub(crate) fn read_single_puzzle(text: &str) -> Result<Vec<Number>, InputError> {
    read_single(text).map(Given::numbers)
}

/// Splits a file into one puzzle per line or row. A table or a list with one brick per row is one
/// puzzle.
pub(super) fn split_corpus(file: &[u8]) -> Result<Vec<Instance>, InputError> {
    let text = decode(file)?;
    let form = Form::of(&text)?;
    let is_one_brick = |line: &Line| {
        let entry = Entry::on(line);
        !entry.stands_alone() && entry.read().is_ok_and(|it| it.numbers().len() == 1)
    };
    let is_whole = matches!(&form, Form::List(lines) if lines.iter().all(is_one_brick))
        && form.given().is_ok_and(|whole| adds_up(&whole.numbers()));
    let puzzles = match form {
        Form::List(lines) if !is_whole => lines.iter().map(Entry::on).collect(),
        Form::Puzzles(puzzles) => puzzles,
        _ => return Ok(vec![Instance::new(text.as_bytes().into())]),
    };
    // A file that holds something else gets one message, and not one for each line.
    if puzzles.len() > 1 && puzzles.iter().all(|puzzle| puzzle.read().is_err()) {
        puzzles[0].read()?;
    }
    let instance = |Entry { line, text, solvable }| {
        let mut instance = Instance { line: Some(line), ..Instance::new(text.into()) };
        instance.known.solvable = solvable;
        instance
    };
    Ok(puzzles.into_iter().map(instance).collect())
}
