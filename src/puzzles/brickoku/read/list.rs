//! Reads a list of values with any common separator, comments and an optional title.

use crate::{
    input::{InputError, Line},
    puzzles::brickoku::{
        model::{Brick, MOST_BRICKS, Model},
        number::Number,
    },
};

/// The least number of a brick that has another on top. Every puzzle of two or more bricks has one,
/// which tells numbers from positions.
const LEAST_CARRYING_NUMBER: i64 = 1 << 11;
const FARTHEST_COORDINATE: i32 = 1_000_000;

/// How a puzzle was written down.
pub(crate) enum Given {
    /// Sorted brick numbers, which were written in decimal or as bit strings.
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

pub(super) struct Word<'a> {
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

    /// The error for a word that is not `expected`, with a hint in case it was not meant as a value.
    fn unexpected(&self, expected: &str) -> InputError {
        let is_text = self.text.starts_with(|first: char| first == '#' || first.is_alphabetic());
        let hint = if is_text { "; a title or a comment starts with `#` and a space" } else { "" };
        self.error(format!("`{}` is {expected}{hint}", self.text))
    }
}

pub(super) fn is_separator(symbol: char) -> bool {
    symbol.is_whitespace() || ",;|\"'()[]{}".contains(symbol)
}

/// Strips a comment. The space after `#` tells one from a spreadsheet's error value, like `#N/A`.
pub(super) fn without_comment(text: &str) -> &str {
    let starts_comment = |&(at, _): &(usize, &str)| {
        text[at + 1..].starts_with(char::is_whitespace)
            || text[at..].len() == 1 && !text.ends_with("##")
    };
    let comment = text.match_indices('#').find(starts_comment);
    let text = comment.map_or(text, |(at, _)| text[..at].trim_end_matches('#'));
    text.split_once("//").map_or(text, |(before, _)| before)
}

/// Whether the line is a title. A single word is not, since `NaN` may mark a missing value.
pub(super) fn is_title(line: &Line) -> bool {
    let text = without_comment(line.text).trim_matches(is_separator);
    let mut words = (text.split(is_separator))
        .filter(|word| word.starts_with(char::is_alphabetic) && !word.contains(char::is_numeric));
    let has_two_words = words.next().is_some_and(|one| words.any(|other| other != one));
    // Numbers after a label are bricks, which must not be lost with it.
    let is_number = |word: &&str| word.is_empty() || word.parse::<f64>().is_ok();
    let has_values = text.rsplit_once(':').is_some_and(|(label, values)| {
        !label.ends_with(char::is_numeric) && values.split(is_separator).all(|it| is_number(&it))
    });
    text.starts_with(char::is_alphabetic) && (text.ends_with(':') || (has_two_words && !has_values))
}

/// The lines that hold more than separators and a comment.
pub(super) fn filled<'a>(lines: impl Iterator<Item = Line<'a>>) -> impl Iterator<Item = Line<'a>> {
    lines.filter(|line| !without_comment(line.text).chars().all(is_separator))
}

pub(super) fn words<'a>(
    lines: impl IntoIterator<Item = Line<'a>>,
) -> Result<Vec<Word<'a>>, InputError> {
    let mut words = Vec::new();
    for line in lines {
        let (mut index, mut after_bracket, mut after_space) = (0, true, true);
        let (mut rest, mut after_quote) = (without_comment(line.text), false);
        while let Some(first) = rest.chars().next() {
            let mut text = rest.split(is_separator).next().unwrap_or(rest);
            if text.is_empty() {
                text = &rest[..first.len_utf8()];
                after_bracket |= "([{".contains(first);
                after_space |= first.is_whitespace();
            } else {
                let quoted = after_quote.then(|| rest.split_once('"')).flatten();
                text = quoted.map(|it| it.0).filter(|it| has_thousands(it)).unwrap_or(text);
                words.push(Word { line, index, text, after_bracket, after_space });
                (after_bracket, after_space) = (false, false);
            }
            if words.len() > 4 * MOST_BRICKS {
                return Err(line.error(index, format!("a puzzle has at most {MOST_BRICKS} bricks")));
            }
            (rest, after_quote) = (&rest[text.len()..], first == '"');
            index += text.chars().count();
        }
    }
    if words.is_empty() { Err(InputError::new("there are no numbers")) } else { Ok(words) }
}

/// Whether `text` has a thousands separator, as `2,769` has. No brick has a number from 1 to 8 or
/// the number 10, so it cannot be a list of two numbers.
pub(super) fn has_thousands(text: &str) -> bool {
    text.split_once([',', '.', '\'', '’', ' ', '\u{a0}', '\u{202f}']).is_some_and(|(high, low)| {
        matches!(high.parse(), Ok(1..=8 | 10_u8))
            && low.len() == 3
            && low.bytes().all(|digit| digit.is_ascii_digit())
    })
}

pub(super) fn digits_of(text: &str) -> String {
    text.chars().filter(char::is_ascii_digit).collect()
}

/// Parses a whole number, which data frames and spreadsheets may write as `122.0` or `122.00`.
fn whole(text: &str) -> Option<i64> {
    text.strip_suffix(".0").or(text.strip_suffix(".00")).unwrap_or(text).parse().ok()
}

/// Reads the words as positions if they are small and come in threes, and else as numbers.
pub(super) fn given_by(words: &[Word]) -> Result<Given, InputError> {
    let in_threes = |starts_group: fn(&Word) -> bool| {
        words.iter().enumerate().all(|(place, word)| starts_group(word) == (place % 3 == 0))
    };
    // A word that is no number at all counts, so that the error names it and not a coordinate.
    let is_small = |word: &Word| match whole(word.text) {
        Some(value) => value < LEAST_CARRYING_NUMBER,
        None => value_at(std::slice::from_ref(word)).is_err(),
    };
    let grouped = in_threes(|word| word.after_bracket) || in_threes(|word| word.after_space);
    // Three small numbers are a puzzle without a model, unless they are spelled as a lone brick.
    let Word { line, index, .. } = words[0];
    let is_origin = words.iter().all(|word| word.text == "0") && line.text.contains(',');
    let opening: String = line.text.chars().take(index).collect();
    let is_lone_brick = is_origin || opening.contains('(') || opening.matches('[').count() > 1;
    let is_shaped_right = words.len().is_multiple_of(3) && (words.len() > 3 || is_lone_brick);
    if is_shaped_right && grouped && words.iter().all(is_small) {
        return model_of(words).map(Given::Model);
    }
    numbers_of(words).map(Given::Numbers)
}

/// Reads brick numbers, and sorts them.
pub(super) fn numbers_of(words: &[Word]) -> Result<Vec<Number>, InputError> {
    let mut numbers = numbers_as_written(words)?;
    numbers.sort_unstable();
    Ok(numbers)
}

/// Requires that the `words` of `text` are sorted numbers, and that it has no other numbers.
pub(super) fn require_bare_numbers(words: &[Word], text: &str) -> Result<(), InputError> {
    let digits: usize = words.iter().map(|word| digits_of(word.text).len()).sum();
    if !numbers_as_written(words)?.is_sorted() {
        Err(InputError::new("its numbers are not sorted, and their order may give the model away"))
    } else if digits < digits_of(text).len() {
        Err(InputError::new("the numbers in its title or comment may give the model away"))
    } else {
        Ok(())
    }
}

fn numbers_as_written(words: &[Word]) -> Result<Vec<Number>, InputError> {
    let (mut numbers, mut rest) = (Vec::new(), words);
    while let Some(first) = rest.first() {
        let (value, used) = value_at(rest)?;
        numbers.push(Number::new(value).map_err(|cause| first.error(cause))?);
        if numbers.len() > MOST_BRICKS {
            return Err(first.error(format!("a puzzle has at most {MOST_BRICKS} bricks")));
        }
        rest = &rest[used..];
    }
    Ok(numbers)
}

/// The value that `words` begin with, and how many of them it takes.
fn value_at(words: &[Word]) -> Result<(u64, usize), InputError> {
    let lengths: Vec<usize> = words.iter().take(4).map(|word| word.text.len()).collect();
    // A bit string may be written as its four fields, such as `001 1010 0000 000`.
    let used = if lengths == [3, 4, 4, 3] { 4 } else { 1 };
    let joined: String = words[..used].iter().map(|word| word.text).collect();
    let bits = joined.trim_start_matches("0b").replace('_', "");
    let first = &words[0];
    // Only a word in quotes can hold a separator.
    let is_grouped = first.text.contains(is_separator);
    let decimal = if is_grouped { whole(&digits_of(first.text)) } else { whole(first.text) };
    match (u64::from_str_radix(&bits, 2), decimal.map(u64::try_from)) {
        (Ok(value), _) if bits.len() == 14 => Ok((value, used)),
        (_, Some(Ok(value))) => Ok((value, 1)),
        _ => Err(first.unexpected("neither a whole number nor a bit string")),
    }
}

pub(super) fn coordinate(word: &Word) -> Result<i32, InputError> {
    let range = -FARTHEST_COORDINATE..=FARTHEST_COORDINATE;
    let value = whole(word.text).and_then(|value| i32::try_from(value).ok());
    (value.filter(|value| range.contains(value)))
        .ok_or_else(|| word.unexpected("not a whole number within a million of 0"))
}

pub(super) fn model_of(words: &[Word]) -> Result<Model, InputError> {
    let bricks: Vec<Brick> = bricks_of(words).collect::<Result<_, _>>()?;
    Model::new(&bricks).map_err(|cause| words[0].error(cause))
}

pub(super) fn bricks_of(words: &[Word]) -> impl Iterator<Item = Result<Brick, InputError>> {
    words.chunks(3).map(|group| match group {
        [x, y, z] => Ok(Brick { x: coordinate(x)?, y: coordinate(y)?, z: coordinate(z)? }),
        _ => Err(group[0].error("a position has three numbers: x, y and z")),
    })
}
