//! The error type for bad input, which names the file, line, column and cause.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// Why some input could not be read, and where.
///
/// It displays as one line, `file:line:column: cause`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InputError {
    file: Option<String>,
    place: Option<Place>,
    cause: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Place {
    line: usize,
    column: usize,
    text: String,
}

impl InputError {
    /// An error about the input as a whole.
    pub fn new(cause: impl Into<String>) -> Self {
        Self { file: None, place: None, cause: cause.into() }
    }

    /// Points at a character of the line `text`. Lines and columns count from 1.
    #[must_use]
    pub fn at(mut self, line: usize, column: usize, text: &str) -> Self {
        self.place = Some(Place { line, column, text: text.to_owned() });
        self
    }

    /// Points at the byte `offset` of a whole text.
    #[must_use]
    pub(crate) fn at_offset(self, text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line = text[start..].lines().next().unwrap_or("");
        self.at(before.matches('\n').count() + 1, before[start..].chars().count() + 1, line)
    }

    /// Moves the place to `line`, for input that was cut out of a longer file.
    #[must_use]
    pub(crate) fn on_line(mut self, line: Option<usize>) -> Self {
        if let (Some(place), Some(line)) = (&mut self.place, line) {
            place.line = line;
        }
        self
    }

    /// Names the file, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Leaves out what the cause quotes of the input, beyond a few characters. A file that cannot be
    /// read may be a private one.
    #[must_use]
    pub(crate) fn without_long_quotes(mut self) -> Self {
        const LONGEST: usize = 5;
        let Some(Place { text, .. }) = &self.place else { return self };
        let shown = |(place, part): (usize, &'_ str)| {
            let is_input = place % 2 == 1 && text.contains(part.trim_end_matches('…'));
            if is_input && part.chars().count() > LONGEST { "…" } else { part }.to_owned()
        };
        self.cause = Vec::from_iter(self.cause.split('`').enumerate().map(shown)).join("`");
        self
    }

    /// The cause without its place.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The message for a terminal, with the line quoted and a mark under the place.
    pub fn annotated(&self) -> String {
        let Some(place) = &self.place else {
            return format!("error: {self}");
        };
        let (start, width) = (place.text.char_indices().nth(place.column.saturating_sub(1)))
            .map_or((place.text.len(), 0), |(start, found)| (start, found.len_utf8()));
        let snippet = Snippet::source(&place.text)
            .line_start(place.line)
            .path(self.file.as_deref().unwrap_or("input"))
            .annotation(AnnotationKind::Primary.span(start..start + width));
        Renderer::plain().render(&[Level::ERROR.primary_title(&self.cause).element(snippet)])
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, &self.place) {
            (Some(file), Some(place)) => write!(out, "{file}:{}:{}: ", place.line, place.column)?,
            (Some(file), None) => write!(out, "{file}: ")?,
            (None, Some(place)) => write!(out, "line {}, column {}: ", place.line, place.column)?,
            (None, None) => {}
        }
        out.write_str(&self.cause)
    }
}

impl std::error::Error for InputError {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_offset_becomes_a_line_and_a_column_of_characters() {
        let error = InputError::new("bad").at_offset("one\ntwö x\n", 9).in_file("f.txt");
        assert_eq!(error.to_string(), "f.txt:2:5: bad");
        assert!(error.annotated().contains("twö x"));
    }
}
