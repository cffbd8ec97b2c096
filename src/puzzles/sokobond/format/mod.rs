//! Detects which of the four level formats a file has, and reads it.

mod builder;
mod comma;
mod editor;
mod kind;
mod plain;
mod spaced;
#[cfg(test)]
mod tests;
mod titles;

use kind::Format;
pub(crate) use spaced::write;

use super::level::Level;
use crate::input::{Bytes, InputError, Line, decode, lines};

pub(crate) const LARGEST_FILE: Bytes = Bytes::mib(1);

/// The format of a file without a header.
fn detect(all: &[Line]) -> Format<'static> {
    let grid = titles::without_text(all, Format::Plain);
    comma::delimiter(grid).map_or(Format::Plain, |delimiter| {
        let commas = |has_title| Format::Comma { delimiter, has_title };
        let first = titles::without_text(all, commas(false)).first().map(|row| row.number);
        commas(all.iter().any(|line| Some(line.number) < first && !line.is_blank()))
    })
}

pub(crate) fn read(bytes: &[u8]) -> Result<Level, InputError> {
    let text = decode(bytes)?.replace('\u{a0}', " ");
    let all: Vec<Line> = lines(&text).collect();
    let header = all.iter().enumerate().find_map(|(at, line)| Some((at, Format::named_by(line)?)));
    let Some((at, format)) = header else {
        return titles::read_level(&all, detect(&all));
    };
    titles::require_no_rows(&all[..at])?;
    titles::read_level(&all[at + 1..], format?)
}
