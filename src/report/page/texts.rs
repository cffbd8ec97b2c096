//! A list of texts in which each stands once.

use std::{borrow::Cow, collections::HashMap};

use serde::{Serialize, Serializer};

/// A place in the list.
pub(super) type Text = usize;

#[derive(Default)]
pub(super) struct Texts<'a> {
    numbers: HashMap<Cow<'a, str>, Text>,
    bytes: usize,
}

impl<'a> Texts<'a> {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn number(&mut self, text: impl Into<Cow<'a, str>>) -> Text {
        let next = self.numbers.len();
        *self.numbers.entry(text.into()).or_insert_with_key(|text| {
            self.bytes += text.len();
            next
        })
    }

    /// Nothing if the text is new, and the list would then have more than `most_bytes`.
    pub fn number_within(&mut self, text: &'a str, most_bytes: usize) -> Option<Text> {
        if self.bytes + text.len() <= most_bytes {
            Some(self.number(text))
        } else {
            self.numbers.get(text).copied()
        }
    }
}

impl Serialize for Texts<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut list = vec![""; self.numbers.len()];
        for (text, &number) in &self.numbers {
            list[number] = text;
        }
        list.serialize(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_list_still_finds_what_it_has() {
        let mut texts = Texts::default();
        let numbers = ["abc", "defg", "de", "abc", "f"].map(|text| texts.number_within(text, 5));
        assert_eq!(numbers, [Some(0), None, Some(1), Some(0), None]);
        assert_eq!(serde_json::to_string(&texts).unwrap(), r#"["abc","de"]"#);
    }
}
