//! The four level formats, with the header and the reader of each.

use super::{comma, editor, plain, spaced};
use crate::{
    input::{InputError, Line},
    puzzles::sokobond::level::Level,
};

#[derive(Clone, Copy)]
pub(super) enum Format<'a> {
    Plain,
    Spaced { multiple: bool },
    Comma { delimiter: char, has_title: bool },
    Editor { header: Line<'a>, controlled: (usize, usize) },
}

impl<'a> Format<'a> {
    pub fn named_by(header: &Line<'a>) -> Option<Result<Self, InputError>> {
        let spaced = spaced::header(header).map(|it| it.map(|multiple| Self::Spaced { multiple }));
        let editor = |controlled| Ok(Self::Editor { header: *header, controlled });
        spaced.or_else(|| editor::header(header).map(editor))
    }

    /// Reads lines that are all rows.
    pub fn read(self, rows: &[Line]) -> Result<Level, InputError> {
        match self {
            _ if rows.is_empty() => Err(InputError::new("there is no level in this file")),
            Self::Plain => plain::read(rows),
            Self::Spaced { multiple } => spaced::read(rows, multiple),
            Self::Comma { delimiter, has_title } => comma::read(rows, delimiter, has_title),
            Self::Editor { header, controlled } => editor::read(header, rows, controlled),
        }
    }
}
