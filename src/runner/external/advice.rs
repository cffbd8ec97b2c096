//! The `detail` of an outside solver's invalid run: the cause, the line, and how to mend it.

use crate::{
    domain::DomainInfo,
    record::{External, Redaction},
};

/// In bytes. A cause and a line of this length leave room for the remedy in a `detail`.
const LONGEST_CAUSE: usize = 140;
const LONGEST_LINE: usize = 90;
const LONGEST_WORD: usize = 30;
/// No more of a text than this is searched for private parts, or shown.
const LONGEST_REDACTED: usize = 8192;

const SET_ANSWER: &str =
    "If that is not the answer, set `answer` to a pattern for the line that is.";
const NARROW_ANSWER: &str = "If that is more than the answer, narrow `answer`.";

pub(super) struct Advice<'a> {
    pub external: &'a External,
    pub info: &'a DomainInfo,
}

impl Advice<'_> {
    /// Redacts before it shortens, since half of a secret would no longer be recognised.
    fn shown(&self, text: &str, longest: usize) -> String {
        let redaction = Redaction::of_this_machine().with_environment();
        let text = text[..text.floor_char_boundary(LONGEST_REDACTED)].trim();
        let mut text = redaction.with_commands([self.external]).apply(text);
        if text.len() > longest {
            text.replace_range(text.floor_char_boundary(longest).., "…");
        }
        text.replace(char::is_control, " ")
    }

    pub fn quoting(&self, cause: &str, line: &str) -> String {
        let (cause, line) = (self.shown(cause, LONGEST_CAUSE), self.shown(line, LONGEST_LINE));
        format!("{cause}. It printed `{line}`.")
    }

    fn about_answer(&self) -> &'static str {
        if self.external.answer.is_some() { NARROW_ANSWER } else { SET_ANSWER }
    }

    pub fn bad_statement(&self, cause: &str, line: &str) -> String {
        format!("{} Set `answer` to have such lines ignored.", self.quoting(cause, line))
    }

    pub fn no_match(&self, last_line: Option<&str>) -> String {
        let Some(line) = last_line else {
            return "no line matches `answer`: it printed nothing on standard output".into();
        };
        format!(
            "no line matches `answer`. The last line is `{}`. Mend the pattern, or have the solver \
             print `unsolvable` or `incomplete` when it has no answer.",
            self.shown(line, LONGEST_LINE)
        )
    }

    /// `word` is in lower case.
    pub fn unknown_move(&self, word: &str, line: &str) -> String {
        // Cut out of its line, a part of a path or a secret would not be recognised.
        let is_public = self.shown(line, LONGEST_REDACTED).to_lowercase().contains(word);
        let word = match is_public && word.len() <= LONGEST_WORD {
            true => format!("`{word}`"),
            false => "a word".into(),
        };
        let fault = self.quoting(&format!("{word} is none of its moves"), line);
        format!("{fault} {} Otherwise mend `moves`.", self.about_answer())
    }

    /// `answer` has each line that is part of the answer, and that part.
    pub fn failed_check(&self, cause: &str, answer: &[(&str, &str)]) -> String {
        let letters = self.info.answer_letters;
        let is_foreign = |it: char| {
            let is_move = letters.chars().any(|own| own.eq_ignore_ascii_case(&it));
            !(is_move || it.is_whitespace() || it == ',')
        };
        let uses_own_letters = !letters.is_empty() && self.external.moves.is_none();
        let misspelled = answer.iter().find(|it| uses_own_letters && it.1.contains(is_foreign));
        let named = line_named_by(cause).and_then(|number| answer.get(number.checked_sub(1)?));
        let Some((line, _)) = misspelled.or(named).or(answer.first()) else { return cause.into() };
        let about_moves = if misspelled.is_some() {
            " If it spells moves its own way, give `moves`.".into()
        } else if self.external.moves.is_some() {
            format!(" Check that `moves` is in the order {letters}.")
        } else {
            String::new()
        };
        format!("{} {}{about_moves}", self.quoting(cause, line), self.about_answer())
    }
}

/// The number in a cause that starts as `line 3`.
fn line_named_by(cause: &str) -> Option<usize> {
    cause.strip_prefix("line ")?.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
}
