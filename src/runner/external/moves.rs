//! From an outside solver's own letters or words for moves to the domain's letters.

use std::collections::BTreeSet;

use crate::{domain::DomainInfo, record::Moves};

const ARROWS: [&str; 3] = ["-->", "->", "=>"];
const PUNCTUATION: &str = ",;|[](){}\"'>→⇒⟶➔";

/// In lower case.
fn words_of(moves: &Moves) -> Vec<String> {
    match moves {
        Moves::Letters(letters) => letters.chars().map(|it| it.to_lowercase().collect()).collect(),
        Moves::Words(words) => words.iter().map(|word| word.trim().to_lowercase()).collect(),
    }
}

pub(in crate::runner) fn check(moves: &Moves, info: &DomainInfo) -> Result<(), String> {
    let (own, words) = (info.answer_letters, words_of(moves));
    let distinct = BTreeSet::from_iter(words.iter().filter(|word| !word.is_empty()));
    match own.chars().count() {
        0 => Err(format!("{} answers are not spelled in moves", info.name)),
        count if distinct.len() == count && words.len() == count => Ok(()),
        count => Err(format!(
            "give {count} different letters, or a list of {count} different words, for {own} in that order"
        )),
    }
}

/// `text` less the separator that it starts with, if it does.
fn after_separator(text: &str) -> Option<&str> {
    let is_separator = |it: char| it.is_whitespace() || PUNCTUATION.contains(it);
    ARROWS.iter().find_map(|arrow| text.strip_prefix(arrow)).or(text.strip_prefix(is_separator))
}

fn first_word(text: &str) -> &str {
    let end = text.char_indices().find(|&(at, _)| after_separator(&text[at..]).is_some());
    &text[..end.map_or(text.len(), |(at, _)| at)]
}

/// Reads one solver's moves.
pub(super) struct Translator {
    /// Each word with the domain's letter.
    words: Vec<(String, char)>,
    /// No word starts another, so words that are run together can be read in only one way.
    is_prefix_free: bool,
    has_only_letters: bool,
}

impl Translator {
    pub fn new(moves: &Moves, letters: &str) -> Self {
        let own = words_of(moves);
        let starts_another =
            |word: &String| own.iter().any(|it| it != word && it.starts_with(word));
        Self {
            is_prefix_free: !own.iter().any(starts_another),
            has_only_letters: own.iter().all(|word| word.chars().count() == 1),
            words: own.into_iter().zip(letters.chars()).filter(|it| !it.0.is_empty()).collect(),
        }
    }

    /// The line in the domain's letters, or else its first word that is no move, in lower case.
    pub fn translate(&self, line: &str) -> Result<String, String> {
        let line = line.trim().to_lowercase();
        // Among separate words, `upleft` is one unknown move and not two known ones.
        let may_run_together =
            self.has_only_letters || (self.is_prefix_free && first_word(&line) == line);
        let (mut letters, mut rest, mut word_start) = (String::new(), &*line, &*line);
        while !rest.is_empty() {
            let readings = self.words.iter().filter_map(|(word, letter)| {
                let after = rest.strip_prefix(word)?;
                let ends = may_run_together || after.is_empty() || after_separator(after).is_some();
                ends.then_some((after, *letter))
            });
            if let Some((after, letter)) = readings.min_by_key(|(after, _)| after.len()) {
                letters.push(letter);
                rest = after;
            } else {
                rest = after_separator(rest).ok_or_else(|| first_word(word_start).to_owned())?;
                word_start = rest;
            }
        }
        Ok(letters)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_read_however_they_are_listed_and_none_is_skipped() {
        let usual = "up left down right";
        for (words, line, expected) in [
            (usual, "Right RIGHT,down;  up", Ok("RRDU")),
            (usual, "['right', 'left'] [\"up\"]", Ok("RLU")),
            (usual, "right->down --> up → left => up", Ok("RDULU")),
            (usual, "RightRightDown", Ok("RRD")),
            (usual, "[]", Ok("")),
            (usual, "right wait down", Err("wait")),
            (usual, "right upleft", Err("upleft")),
            (usual, "upward", Err("upward")),
            (usual, "right 2 down", Err("2")),
            ("go go-left go-on g", "go-on g go go-left", Ok("DRUL")),
            ("1 11 2 22", "11 1 22 2", Ok("LURD")),
            ("1 11 2 22", "111", Err("111")),
            ("0 1 2 3", "[3, 3] 22", Ok("RRDD")),
            ("0 1 2 3", "3 -1", Err("-1")),
            ("↑ ← ↓ →", "→→ ↓", Ok("RRD")),
            ("^ < v >", "> -> >V", Ok("RRD")),
        ] {
            let moves = Moves::Words(words.split(' ').map(String::from).collect());
            let read = Translator::new(&moves, "ULDR").translate(line);
            assert_eq!(read.as_deref().map_err(String::as_str), expected, "{line}");
        }
    }
}
