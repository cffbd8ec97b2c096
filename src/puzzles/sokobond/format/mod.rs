//! Detects which of the four level formats a file has, and reads it.

mod builder;
mod comma;
mod editor;
mod plain;
mod spaced;
#[cfg(test)]
mod tests;
mod titles;

pub(crate) use spaced::write;

use super::level::Level;
use crate::input::{Bytes, InputError, Line, decode, lines};

pub(crate) const LARGEST_FILE: Bytes = Bytes::mib(1);

#[derive(Clone, Copy)]
enum Format<'a> {
    Plain,
    Spaced { multiple: bool },
    Comma { delimiter: char, has_title: bool },
    Editor { header: Line<'a>, controlled: (usize, usize) },
}

impl<'a> Format<'a> {
    fn named_by(header: &Line<'a>) -> Option<Result<Self, InputError>> {
        let spaced = spaced::header(header).map(|it| it.map(|multiple| Self::Spaced { multiple }));
        let editor = |controlled| Ok(Self::Editor { header: *header, controlled });
        spaced.or_else(|| editor::header(header).map(editor))
    }

    /// The format of a file without a header.
    fn shown_by(all: &[Line]) -> Self {
        let grid = titles::without_text(all, Self::Plain);
        comma::delimiter(grid).map_or(Self::Plain, |delimiter| {
            let commas = |has_title| Self::Comma { delimiter, has_title };
            let first = titles::without_text(all, commas(false)).first().map(|row| row.number);
            commas(all.iter().any(|line| Some(line.number) < first && !line.is_blank()))
        })
    }

    /// Reads lines that are all rows.
    fn read(self, rows: &[Line]) -> Result<Level, InputError> {
        match self {
            _ if rows.is_empty() => Err(InputError::new("there is no level in this file")),
            Self::Plain => plain::read(rows),
            Self::Spaced { multiple } => spaced::read(rows, multiple),
            Self::Comma { delimiter, has_title } => comma::read(rows, delimiter, has_title),
            Self::Editor { header, controlled } => editor::read(header, rows, controlled),
        }
    }
}

pub(crate) fn read(bytes: &[u8]) -> Result<Level, InputError> {
    let text = decode(bytes)?.replace('\u{a0}', " ");
    let all: Vec<Line> = lines(&text).collect();
    let header = all.iter().enumerate().find_map(|(at, line)| Some((at, Format::named_by(line)?)));
    let Some((at, format)) = header else {
        return titles::read_level(&all, Format::shown_by(&all));
    };
    titles::require_no_rows(&all[..at])?;
    titles::read_level(&all[at + 1..], format?)
}
