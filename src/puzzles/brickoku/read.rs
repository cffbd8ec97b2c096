//! Puzzles and models from text.

use super::{
    model::{Brick, MOST_BRICKS, Model},
    number::Number,
};
use crate::{
    input::{InputError, Line, Table, decode, lines},
    puzzles::Instance,
};

/// The least number of a brick that has another on top. Every puzzle of two or more bricks has one,
/// which tells three numbers from a position.
const LEAST_CARRYING_NUMBER: i64 = 1 << 11;
const FARTHEST_COORDINATE: i32 = 1_000_000;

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
    // A list of numbers with a slip in the first is no title.
    let (numbers, others): (Vec<&str>, Vec<&str>) = text
        .split(is_separator)
        .filter(|word| !word.is_empty())
        .take(16)
        .partition(|word| word.parse::<u16>().is_ok());
    let is_list = numbers.len() > 2 * others.len();
    text.is_empty() || (above_data && text.starts_with(char::is_alphabetic) && !is_list)
}

fn without_comment(text: &str) -> &str {
    let text = text.split_once('#').map_or(text, |(before, _)| before);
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

/// How a puzzle was written down.
pub(crate) enum Given {
    /// In decimal or as bit strings. They are sorted.
    Numbers(Vec<Number>),
    Model(Model),
}

/// The sorted numbers of a puzzle, however it is given.
pub(crate) fn read_puzzle(text: &str) -> Result<Vec<Number>, InputError> {
    Ok(match read_given(text)? {
        Given::Numbers(numbers) => numbers,
        Given::Model(model) => model.numbers(),
    })
}

pub(crate) fn read_given(text: &str) -> Result<Given, InputError> {
    let words = words(text)?;
    let in_threes = |starts_group: fn(&Word) -> bool| {
        words.iter().enumerate().all(|(place, word)| starts_group(word) == (place % 3 == 0))
    };
    let small =
        |word: &Word| word.text.parse().is_ok_and(|value: i64| value < LEAST_CARRYING_NUMBER);
    let grouped = in_threes(|word| word.after_bracket) || in_threes(|word| word.after_space);
    // Three small numbers are a puzzle without a model, unless they spell the lone brick `0,0,0`.
    let is_origin = words.iter().all(|word| word.text == "0") && text.contains(',');
    let is_shaped_right = words.len().is_multiple_of(3) && (words.len() > 3 || is_origin);
    if is_shaped_right && grouped && words.iter().all(small) {
        return model_of(&words).map(Given::Model);
    }
    let (mut numbers, mut rest) = (Vec::new(), &words[..]);
    while let Some(first) = rest.first() {
        let (value, used) = value_at(rest)?;
        numbers.push(Number::new(value).map_err(|cause| first.error(cause))?);
        if numbers.len() > MOST_BRICKS {
            return Err(first.error(format!("a puzzle has at most {MOST_BRICKS} bricks")));
        }
        rest = &rest[used..];
    }
    numbers.sort_unstable();
    Ok(Given::Numbers(numbers))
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
    model_of(&words(text)?)
}

fn model_of(words: &[Word]) -> Result<Model, InputError> {
    let coordinate = |word: &Word| {
        let range = -FARTHEST_COORDINATE..=FARTHEST_COORDINATE;
        (word.text.parse().ok().filter(|value| range.contains(value))).ok_or_else(|| {
            word.error(format!("`{}` is not a whole number within a million of 0", word.text))
        })
    };
    let brick = |group: &[Word]| match group {
        [x, y, z] => Ok(Brick { x: coordinate(x)?, y: coordinate(y)?, z: coordinate(z)? }),
        _ => Err(group[0].error("a position has three numbers: x, y and z")),
    };
    let bricks: Vec<Brick> = words.chunks(3).map(brick).collect::<Result<_, _>>()?;
    Model::new(&bricks).map_err(|cause| words[0].error(cause))
}

/// One puzzle a line, or one a row of a table with the columns `numbers` and, if known, `models`.
pub(super) fn split_corpus(file: &[u8]) -> Result<Vec<Instance>, InputError> {
    let text = decode(file)?;
    let on_line =
        |line, source: &str| Instance { line: Some(line), ..Instance::new(source.into()) };
    let Some(table) = Table::find(&text, "numbers")? else {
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
