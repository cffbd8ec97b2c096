//! Puzzles and models from text.

use super::{
    model::{Brick, MOST_BRICKS, Model},
    number::Number,
};
use crate::{
    input::{InputError, Line, Table, TableRow, decode, lines},
    puzzles::Instance,
};

/// The least number of a brick that has another on top. Every puzzle of two or more bricks has one,
/// which tells three numbers from a position.
const LEAST_CARRYING_NUMBER: i64 = 1 << 11;
const FARTHEST_COORDINATE: i32 = 1_000_000;
/// What spreadsheets and data frames write in place of a value. They look like titles or comments.
const NO_VALUE: [&str; 10] =
    ["NaN", "NA", "n/a", "#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
const CELL_SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

struct Word<'a> {
    line: Line<'a>,
    index: usize,
    text: &'a str,
    /// Whether a bracket or a line end, or else a space, lies between it and the word before.
    after_bracket: bool,
    after_space: bool,
}

impl Word<'_> {
    fn error(&self, cause: impl Into<String>) -> InputError {
        self.line.error(self.index, cause)
    }
}

/// Whether a line is empty or a comment, or a title where `above_data`.
fn says_nothing(line: &Line, above_data: bool) -> bool {
    let text = without_comment(line.text).trim_start_matches(is_separator);
    text.is_empty()
        || (above_data && text.starts_with(char::is_alphabetic) && !is_spoilt_data(text))
}

/// Whether it is a list of numbers or a row of a table with a slip in the first value, and so no title.
fn is_spoilt_data(text: &str) -> bool {
    let (numbers, others): (Vec<&str>, Vec<&str>) = text
        .split(is_separator)
        .filter(|word| !word.is_empty())
        .take(16)
        .partition(|word| word.parse::<u16>().is_ok());
    let is_list = numbers.len() > 2 * others.len();
    let mut further_cells =
        text.split(CELL_SEPARATORS).skip(1).map(|cell| cell.trim_matches(is_separator));
    let is_position =
        further_cells.clone().count() == 2 && further_cells.all(|cell| coordinate(cell).is_ok());
    is_list || is_position || starts_with_no_value(text)
}

fn starts_with_no_value(text: &str) -> bool {
    let first = text.split(is_separator).next().unwrap_or(text);
    NO_VALUE.iter().any(|mark| mark.eq_ignore_ascii_case(first))
}

fn without_comment(text: &str) -> &str {
    let comment = text.match_indices('#').find(|&(at, _)| !starts_with_no_value(&text[at..]));
    let text = comment.map_or(text, |(at, _)| &text[..at]);
    text.split_once("//").map_or(text, |(before, _)| before)
}

fn is_separator(symbol: char) -> bool {
    symbol.is_whitespace() || ",;|\"'()[]{}".contains(symbol)
}

fn words(text: &str) -> Result<Vec<Word<'_>>, InputError> {
    let mut words = Vec::new();
    for line in lines(text).skip_while(|line| says_nothing(line, true)) {
        let (mut index, mut after_bracket, mut after_space) = (0, true, true);
        for part in without_comment(line.text).split_inclusive(is_separator) {
            let text = part.trim_end_matches(is_separator);
            if !text.is_empty() {
                words.push(Word { line, index, text, after_bracket, after_space });
                (after_bracket, after_space) = (false, false);
            }
            if words.len() > 4 * MOST_BRICKS {
                return Err(line.error(index, format!("a puzzle has at most {MOST_BRICKS} bricks")));
            }
            after_bracket |= part.ends_with(['(', '[', '{']);
            after_space |= part.ends_with(char::is_whitespace);
            index += part.chars().count();
        }
    }
    if words.is_empty() { Err(InputError::new("there are no numbers")) } else { Ok(words) }
}

/// Whether the words stand two to a line, and the first ones count the lines. No brick has number 1.
fn are_counted_rows(words: &[Word]) -> bool {
    let counts_from = |start: usize| {
        words.chunks(2).zip(start..).all(|(row, count)| {
            matches!(row, [label, number] if label.text.parse() == Ok(count)
                && label.line.number == number.line.number)
        })
    };
    let lines = words.chunk_by(|a, b| a.line.number == b.line.number).count();
    words.len() == 2 * lines && (counts_from(1) || (lines > 1 && counts_from(0)))
}

/// A table of several columns with one brick a row, if its header has `key`.
fn brick_table(text: &str, key: &str) -> Result<Option<Table>, InputError> {
    let has_several = |line: Line| {
        let names = || line.text.split(CELL_SEPARATORS).map(|name| name.trim_matches([' ', '"']));
        names().any(|name| name.eq_ignore_ascii_case(key))
            && names().filter(|name| !name.is_empty()).count() > 1
            // Columns in this order need no table, so their rows may be written in any way.
            && !names().map(str::to_lowercase).eq(["x", "y", "z"])
    };
    let mut titles = lines(text).take_while(|line| says_nothing(line, true));
    if titles.any(has_several) { Table::find(text, key) } else { Ok(None) }
}

/// What a table's columns `x`, `y` and `z` give, if there are such.
fn tabled_model(text: &str) -> Result<Option<Model>, InputError> {
    let Some(table) = brick_table(text, "x")? else { return Ok(None) };
    let [Some(x), Some(y), Some(z)] = ["x", "y", "z"].map(|name| table.column(name)) else {
        return Ok(None);
    };
    let brick = |row: &TableRow| {
        let at = |column| coordinate(row.cell(column)).map_err(|cause| row.error(column, cause));
        Ok(Brick { x: at(x)?, y: at(y)?, z: at(z)? })
    };
    let bricks: Vec<Brick> = table.rows.iter().map(brick).collect::<Result<_, InputError>>()?;
    Model::new(&bricks).map(Some).map_err(InputError::new)
}

/// What a table's column `number` gives, if there is one.
fn tabled_numbers(text: &str) -> Result<Option<Vec<Number>>, InputError> {
    let Some(table) = brick_table(text, "number")? else { return Ok(None) };
    let column = table.column("number").unwrap_or(0);
    let number = |row: &TableRow| match numbers_of(&words(row.cell(column)).unwrap_or_default()) {
        Ok(numbers) if numbers.len() == 1 => Ok(numbers[0]),
        Ok(_) => Err(row.error(column, "each row needs one number")),
        Err(error) => Err(row.error(column, error.cause())),
    };
    let mut numbers: Vec<Number> = table.rows.iter().map(number).collect::<Result<_, _>>()?;
    if !(1..=MOST_BRICKS).contains(&numbers.len()) {
        return Err(InputError::new(format!("a puzzle has from 1 to {MOST_BRICKS} bricks")));
    }
    numbers.sort_unstable();
    Ok(Some(numbers))
}

/// How a puzzle was written down.
pub(crate) enum Given {
    /// In decimal or as bit strings. They are sorted.
    Numbers(Vec<Number>),
    Model(Model),
}

impl Given {
    pub fn numbers(self) -> Vec<Number> {
        match self {
            Self::Numbers(numbers) => numbers,
            Self::Model(model) => model.numbers(),
        }
    }
}

/// The sorted numbers of a puzzle, however it is given.
pub(crate) fn read_puzzle(text: &str) -> Result<Vec<Number>, InputError> {
    read_given(text).map(Given::numbers)
}

pub(crate) fn read_given(text: &str) -> Result<Given, InputError> {
    if let Some(model) = tabled_model(text)? {
        return Ok(Given::Model(model));
    } else if let Some(numbers) = tabled_numbers(text)? {
        return Ok(Given::Numbers(numbers));
    }
    let mut words = words(text)?;
    if are_counted_rows(&words) {
        words = words.into_iter().skip(1).step_by(2).collect();
        return numbers_of(&words).map(Given::Numbers);
    }
    let in_threes = |starts_group: fn(&Word) -> bool| {
        words.iter().enumerate().all(|(place, word)| starts_group(word) == (place % 3 == 0))
    };
    // A word that is no number at all counts, so that the error names it and not a coordinate.
    let small = |word: &Word| match word.text.parse::<i64>() {
        Ok(value) => value < LEAST_CARRYING_NUMBER,
        Err(_) => value_at(std::slice::from_ref(word)).is_err(),
    };
    let grouped = in_threes(|word| word.after_bracket) || in_threes(|word| word.after_space);
    // Three small numbers are a puzzle without a model, unless they are spelled as a lone brick.
    let is_origin = words.iter().all(|word| word.text == "0") && text.contains(',');
    let opening: String = words[0].line.text.chars().take(words[0].index).collect();
    let is_lone_brick = is_origin || opening.contains('(') || opening.matches('[').count() > 1;
    let is_shaped_right = words.len().is_multiple_of(3) && (words.len() > 3 || is_lone_brick);
    if is_shaped_right && grouped && words.iter().all(small) {
        return model_of(&words).map(Given::Model);
    }
    numbers_of(&words).map(Given::Numbers)
}

fn numbers_of(words: &[Word]) -> Result<Vec<Number>, InputError> {
    let (mut numbers, mut rest) = (Vec::new(), words);
    while let Some(first) = rest.first() {
        let (value, used) = value_at(rest)?;
        numbers.push(Number::new(value).map_err(|cause| first.error(cause))?);
        if numbers.len() > MOST_BRICKS {
            return Err(first.error(format!("a puzzle has at most {MOST_BRICKS} bricks")));
        }
        rest = &rest[used..];
    }
    numbers.sort_unstable();
    Ok(numbers)
}

/// The value that `words` begin with, and how many of them it takes.
fn value_at(words: &[Word]) -> Result<(u64, usize), InputError> {
    let lengths: Vec<usize> = words.iter().take(4).map(|word| word.text.len()).collect();
    let used = if lengths == [3, 4, 4, 3] { 4 } else { 1 };
    let joined: String = words[..used].iter().map(|word| word.text).collect();
    let bits = joined.trim_start_matches("0b").replace('_', "");
    let first = &words[0];
    match (u64::from_str_radix(&bits, 2), first.text.parse()) {
        (Ok(value), _) if bits.len() == 14 => Ok((value, used)),
        (_, Ok(value)) => Ok((value, 1)),
        _ => {
            Err(first.error(format!("`{}` is neither a whole number nor a bit string", first.text)))
        }
    }
}

/// A model from the x, y and z of each brick.
pub(crate) fn read_model(text: &str) -> Result<Model, InputError> {
    tabled_model(text)?.map_or_else(|| model_of(&words(text)?), Ok)
}

fn coordinate(text: &str) -> Result<i32, String> {
    let range = -FARTHEST_COORDINATE..=FARTHEST_COORDINATE;
    (text.parse().ok().filter(|value| range.contains(value)))
        .ok_or_else(|| format!("`{text}` is not a whole number within a million of 0"))
}

fn model_of(words: &[Word]) -> Result<Model, InputError> {
    let coordinate = |word: &Word| coordinate(word.text).map_err(|cause| word.error(cause));
    let brick = |group: &[Word]| match group {
        [x, y, z] => Ok(Brick { x: coordinate(x)?, y: coordinate(y)?, z: coordinate(z)? }),
        _ => Err(group[0].error("a position has three numbers: x, y and z")),
    };
    let bricks: Vec<Brick> = words.chunks(3).map(brick).collect::<Result<_, _>>()?;
    Model::new(&bricks).map_err(|cause| words[0].error(cause))
}

/// One puzzle a line, or one a row of a table with the columns `numbers` and, if known, `models`.
/// A table with one brick a row is one puzzle.
pub(super) fn split_corpus(file: &[u8]) -> Result<Vec<Instance>, InputError> {
    let text = decode(file)?;
    let on_line =
        |line, source: &str| Instance { line: Some(line), ..Instance::new(source.into()) };
    let Some(table) = Table::find(&text, "numbers")? else {
        let is_table = |key| brick_table(&text, key).is_ok_and(|table| table.is_some());
        if is_table("number")
            || is_table("x")
            || words(&text).is_ok_and(|all| are_counted_rows(&all))
        {
            return Ok(vec![Instance::new(text.into())]);
        }
        let data = lines(&text).skip_while(|line| says_nothing(line, true));
        let puzzles = data.filter(|line| !says_nothing(line, false));
        return Ok(puzzles.map(|line| on_line(line.number, line.text.trim_end())).collect());
    };
    let instance = |row: &crate::input::TableRow| {
        let mut instance = on_line(row.line, row.cell(table.column("numbers")));
        instance.known.solvable = row.count(table.column("models"))?.map(|models| models > 0);
        Ok(instance)
    };
    table.rows.iter().map(instance).collect()
}
