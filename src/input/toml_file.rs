//! A TOML file whose errors point at their place.

use std::{fmt, marker::PhantomData, ops::Range, path::Path};

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{self, DeserializeOwned, IntoDeserializer, value::SeqAccessDeserializer},
};
use toml::Spanned;

use super::{Bytes, InputError, read_text, unknown_name};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TomlFile {
    pub name: String,
    pub text: String,
}

impl TomlFile {
    pub fn read(path: &Path) -> Result<Self, InputError> {
        Ok(Self { name: path.to_string_lossy().into(), text: read_text(path, Bytes::mib(4))? })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        toml::from_str(&self.text).map_err(|error| {
            let start = error.span().map_or(0, |span| span.start);
            self.error(start..start + 1, with_suggestion(error.message()))
        })
    }

    /// An error at `span`. An empty span stands for something that is not in the file.
    pub fn error(&self, span: Range<usize>, cause: impl Into<String>) -> InputError {
        let error = InputError::new(cause);
        if span.is_empty() {
            error
        } else {
            error.at_offset(&self.text, span.start).in_file(&self.name)
        }
    }
}

/// Turns serde's "unknown field `a`, expected one of `b`, `c`" into a suggestion.
fn with_suggestion(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next() {
        Some(key) if message.starts_with("unknown field") => unknown_name("key", key, quoted),
        Some(word) if message.starts_with("unknown variant") => unknown_name("value", word, quoted),
        _ if message.contains("unicode value") || message.contains("escaped value") => {
            format!("{}; put a path with backslashes in 'single quotes'", message.trim_end())
        }
        _ => message.trim_end().to_owned(),
    }
}

/// A list, or its only item without the brackets.
#[derive(Clone, Serialize)]
#[serde(transparent)]
pub(crate) struct List<T>(pub Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Visitor<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Visitor<T> {
            type Value = Vec<T>;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("a list")
            }

            fn visit_str<E: de::Error>(self, item: &str) -> Result<Vec<T>, E> {
                Ok(vec![T::deserialize(item.into_deserializer())?])
            }

            fn visit_i64<E: de::Error>(self, item: i64) -> Result<Vec<T>, E> {
                Ok(vec![T::deserialize(item.into_deserializer())?])
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Vec<T>, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(items))
            }
        }
        from.deserialize_any(Visitor(PhantomData)).map(Self)
    }
}

/// As [`List`], for names that each know the place of the list.
#[derive(Clone, Serialize)]
#[serde(transparent)]
pub(crate) struct Names(pub Vec<Spanned<String>>);

impl<'de> Deserialize<'de> for Names {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let list = Spanned::<List<String>>::deserialize(from)?;
        let span = list.span();
        Ok(Self(
            list.into_inner().0.into_iter().map(|name| Spanned::new(span.clone(), name)).collect(),
        ))
    }
}
