//! The description of one setting, and the values that are chosen for settings.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

/// A named setting, with its default and the values that it takes.
#[derive(Debug, Clone, Copy)]
pub struct ParamSpec {
    /// What `params` and `--param` call it.
    pub name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) values: Values,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Values {
    Integer {
        default: i128,
        least: i128,
        most: i128,
    },
    Real {
        default: f64,
        least: f64,
        most: f64,
    },
    Word {
        default: usize,
        words: &'static [&'static str],
    },
    Switch(bool),
    /// Any text without white space, which would split a run's key.
    Text(&'static str),
}

impl ParamSpec {
    /// For [`choice!`](crate::choice): one of `words`, by default the one at that position.
    #[doc(hidden)]
    pub const fn choice(
        name: &'static str,
        words: &'static [&'static str],
        default: usize,
        about: &'static str,
    ) -> Self {
        assert!(default < words.len());
        Self { name, about, values: Values::Word { default, words } }
    }

    pub(crate) fn default_value(&self) -> String {
        match self.values {
            Values::Integer { default, .. } => default.to_string(),
            Values::Real { default, .. } => default.to_string(),
            Values::Word { default, words } => words[default].to_owned(),
            Values::Switch(default) => default.to_string(),
            Values::Text(default) => default.into(),
        }
    }

    pub(crate) fn default_json(&self) -> serde_json::Value {
        let text = self.default_value();
        let is_word = matches!(self.values, Values::Word { .. } | Values::Text(_));
        text.parse().ok().filter(|_| !is_word).unwrap_or(text.into())
    }

    /// The values that it takes, in words.
    pub(crate) fn allowed(&self) -> String {
        match self.values {
            Values::Text(_) => "text without spaces".into(),
            Values::Integer { least: i128::MIN, .. } => "a whole number".into(),
            Values::Integer { least, most, .. } => format!("a whole number from {least} to {most}"),
            Values::Real { least: ..=f64::MIN, most: f64::MAX.., .. } => "a number".into(),
            Values::Real { least, most, .. } => format!("a number from {least} to {most}"),
            Values::Word { words, .. } => format!("one of {}", words.join(", ")),
            Values::Switch(_) => "true or false".into(),
        }
    }

    /// The canonical spelling of `value`, which goes into a run's key, or why it is not allowed.
    pub(crate) fn canonical(&self, value: &str) -> Result<String, String> {
        let spelled = match self.values {
            Values::Integer { least, most, .. } => {
                value.parse().ok().filter(|n| (least..=most).contains(n)).map(|n| n.to_string())
            }
            Values::Real { least, most, .. } => {
                value.parse().ok().filter(|n| (least..=most).contains(n)).map(|n| n.to_string())
            }
            Values::Word { words, .. } => words.contains(&value).then(|| value.to_owned()),
            Values::Switch(_) => value.parse::<bool>().ok().map(|on| on.to_string()),
            Values::Text(_) => (!value.contains(char::is_whitespace)).then(|| value.to_owned()),
        };
        spelled.ok_or_else(|| format!("`{}` must be {}, not `{value}`", self.name, self.allowed()))
    }
}

/// Chosen values of [`ParamSpec`]s. They display as `name=value`, separated by spaces and sorted.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Params(BTreeMap<String, String>);

impl Params {
    /// Chooses a value.
    ///
    /// # Errors
    /// `spec` does not allow it.
    pub fn set(&mut self, spec: &ParamSpec, value: &str) -> Result<(), String> {
        self.insert(spec.name, spec.canonical(value)?);
        Ok(())
    }

    /// The chosen value, or the default. It panics if that does not parse as a `T`.
    pub(crate) fn get<T: std::str::FromStr>(&self, spec: &ParamSpec) -> T {
        let value = self.0.get(spec.name).cloned().unwrap_or_else(|| spec.default_value());
        value.parse().unwrap_or_else(|_| panic!("`{}={value}` has another type", spec.name))
    }

    /// The value that was chosen for `name`, if there is one of this type.
    pub fn chosen<T: std::str::FromStr>(&self, name: &str) -> Option<T> {
        self.0.get(name)?.parse().ok()
    }

    /// Chooses a value without validating it. Spell it as its type displays it.
    pub fn insert(&mut self, name: &str, value: String) {
        self.0.insert(name.to_owned(), value);
    }

    /// What a heuristic sees: `heuristic.setting` takes the place of `setting`.
    pub(crate) fn of_heuristic(&self, heuristic: &str) -> Self {
        let mut own = self.clone();
        for (name, value) in self.iter() {
            if let Some(setting) = Self::within(heuristic, name) {
                own.insert(setting, value.into());
            }
        }
        own
    }

    pub(super) fn within<'a>(heuristic: &str, name: &'a str) -> Option<&'a str> {
        name.strip_prefix(heuristic)?.strip_prefix('.')
    }

    /// Parses their displayed form.
    pub(crate) fn of_key(text: &str) -> Self {
        let pairs = text.split(' ').filter_map(|pair| pair.split_once('='));
        Self(pairs.map(|(name, value)| (name.into(), value.into())).collect())
    }

    /// These values, with those of `fallback` where one is not chosen.
    pub(crate) fn or(self, fallback: &Self) -> Self {
        Self(fallback.0.clone().into_iter().chain(self.0).collect())
    }

    /// The settings that have a different value in `other`.
    pub(crate) fn differing_from(&self, other: &Self) -> Self {
        let differs = |(name, value): &(&String, &String)| {
            other.0.get(*name).is_some_and(|theirs| theirs != *value)
        };
        Self(self.0.iter().filter(differs).map(|(name, it)| (name.clone(), it.clone())).collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn has(&self, spec: &ParamSpec) -> bool {
        self.0.contains_key(spec.name)
    }

    pub(crate) fn without(mut self, names: &[&str]) -> Self {
        self.0.retain(|name, _| !names.contains(&name.as_str()));
        self
    }

    /// The names and the chosen values, sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

impl fmt::Display for Params {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs: Vec<String> =
            self.iter().map(|(name, value)| format!("{name}={value}")).collect();
        out.write_str(&pairs.join(" "))
    }
}
