//! The four level formats, told apart by their content.

mod comma;
mod draft;
mod editor;
mod plain;
mod spaced;
#[cfg(test)]
mod tests;

pub(crate) use spaced::write;

use super::level::Level;
use crate::input::{Bytes, InputError, Line, decode, lines};

pub(crate) const LARGEST_FILE: Bytes = Bytes::mib(1);

pub(crate) fn read(bytes: &[u8]) -> Result<Level, InputError> {
    let text = decode(bytes)?.replace('\u{a0}', " ");
    let all: Vec<Line> = lines(&text).collect();
    let is_header = |line: &Line| spaced::header(line).is_some() || editor::header(line).is_some();
    let first =
        all.iter().position(|line| is_header(line) || !(line.is_blank() || is_prose(line.text)));
    let last = all.iter().rposition(|line| !line.is_blank() && !is_comment(line.text));
    let Some((first, last)) = first.zip(last).filter(|(first, last)| first <= last) else {
        return Err(InputError::new("there is no level in this file"));
    };
    let body = &all[first..=last];
    let below_header = || &body[1 + body[1..].iter().take_while(|line| line.is_blank()).count()..];
    if let Some(multiple) = spaced::header(&body[0]) {
        spaced::read(below_header(), multiple?)
    } else if let Some(controlled) = editor::header(&body[0]) {
        editor::read(body[0], below_header(), controlled)
    } else if let Some(delimiter) = comma::delimiter(body) {
        // With tabs, a row of nothing but floor looks like an empty line.
        let is_row = |line: &&Line| line.is_blank() && line.text.contains(delimiter);
        let (above, below) = (
            all[..first].iter().rev().take_while(is_row),
            all[last + 1..].iter().take_while(is_row),
        );
        let has_title = all[..first].iter().any(|line| !line.is_blank());
        comma::read(&all[first - above.count()..=last + below.count()], delimiter, has_title)
    } else {
        plain::read(body)
    }
}

fn is_foreign_letter(letter: char) -> bool {
    letter.is_alphabetic() && !"xhonce".contains(letter.to_ascii_lowercase())
}

fn is_comment(text: &str) -> bool {
    ["#", ";", "//"].iter().any(|mark| text.trim_start().starts_with(mark))
        && text.contains(' ')
        && text.chars().filter(|&letter| is_foreign_letter(letter)).count() >= 3
}

/// Whether a line above the grid is a title. A row with a slip of the finger must not pass for one.
fn is_prose(text: &str) -> bool {
    let has_word = (text.split(|letter: char| !letter.is_alphabetic()))
        .any(|word| word.chars().count() >= 3 && word.contains(is_foreign_letter));
    let letters = text.chars().filter(|letter| letter.is_alphanumeric() && !"xX".contains(*letter));
    let is_walled = ["xx", "XX", "##", "--"].iter().any(|run| text.contains(run))
        || [text.trim().chars().next(), text.trim().chars().last()]
            .iter()
            .all(|end| end.is_some_and(|end| "xX#-.".contains(end)));
    is_comment(text)
        || (has_word && (!is_walled || letters.filter(|&c| is_foreign_letter(c)).count() >= 3))
}
