use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

/// A named setting, with its default and the values that it takes.
#[derive(Debug, Clone, Copy)]
pub struct ParamSpec {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    values: Values,
}

#[derive(Debug, Clone, Copy)]
enum Values {
    Integer { default: u64, least: u64, most: u64 },
    Real { default: f64, least: f64, most: f64 },
    Word(&'static [&'static str]),
    Switch(bool),
}

impl ParamSpec {
    /// A whole number within `[least, most]`.
    pub const fn integer(
        name: &'static str,
        default: u64,
        [least, most]: [u64; 2],
        about: &'static str,
    ) -> Self {
        Self { name, about, values: Values::Integer { default, least, most } }
    }

    /// A number within `[least, most]`.
    pub const fn real(
        name: &'static str,
        default: f64,
        [least, most]: [f64; 2],
        about: &'static str,
    ) -> Self {
        Self { name, about, values: Values::Real { default, least, most } }
    }

    /// One of `words`; the first is the default.
    pub const fn word(
        name: &'static str,
        words: &'static [&'static str],
        about: &'static str,
    ) -> Self {
        assert!(!words.is_empty());
        Self { name, about, values: Values::Word(words) }
    }

    /// `true` or `false`.
    pub const fn switch(name: &'static str, default: bool, about: &'static str) -> Self {
        Self { name, about, values: Values::Switch(default) }
    }

    pub(crate) fn default_value(&self) -> String {
        match self.values {
            Values::Integer { default, .. } => default.to_string(),
            Values::Real { default, .. } => default.to_string(),
            Values::Word(words) => words[0].to_owned(),
            Values::Switch(default) => default.to_string(),
        }
    }

    /// The one spelling of `value` that goes into a run's key, or why it is not allowed.
    pub(crate) fn canonical(&self, value: &str) -> Result<String, String> {
        let (spelled, wanted) = match self.values {
            Values::Integer { least, most, .. } => (
                value.parse().ok().filter(|n| (least..=most).contains(n)).map(|n| n.to_string()),
                format!("a whole number from {least} to {most}"),
            ),
            Values::Real { least, most, .. } => (
                value.parse().ok().filter(|n| (least..=most).contains(n)).map(|n| n.to_string()),
                format!("a number from {least} to {most}"),
            ),
            Values::Word(words) => (
                words.contains(&value).then(|| value.to_owned()),
                format!("one of {}", words.join(", ")),
            ),
            Values::Switch(_) => {
                (value.parse::<bool>().ok().map(|on| on.to_string()), "true or false".into())
            }
        };
        spelled.ok_or_else(|| format!("`{}` must be {wanted}, not `{value}`", self.name))
    }
}

/// Chosen values of [`ParamSpec`]s. They display as `name=value`, parted by spaces and sorted.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Params(BTreeMap<String, String>);

impl Params {
    /// Chooses a value.
    ///
    /// # Errors
    /// `spec` does not allow it.
    pub fn set(&mut self, spec: &ParamSpec, value: &str) -> Result<(), String> {
        self.0.insert(spec.name.to_owned(), spec.canonical(value)?);
        Ok(())
    }

    /// The chosen value, or the default.
    ///
    /// # Panics
    /// `T` is not a type that the values of `spec` parse to.
    pub fn get<T: std::str::FromStr>(&self, spec: &ParamSpec) -> T {
        let value = self.0.get(spec.name).cloned().unwrap_or_else(|| spec.default_value());
        value.parse().unwrap_or_else(|_| panic!("`{}={value}` has another type", spec.name))
    }

    /// Reads what they display as.
    pub(crate) fn of_key(text: &str) -> Self {
        let pairs = text.split(' ').filter_map(|pair| pair.split_once('='));
        Self(pairs.map(|(name, value)| (name.into(), value.into())).collect())
    }

    pub(crate) fn has(&self, spec: &ParamSpec) -> bool {
        self.0.contains_key(spec.name)
    }

    pub(crate) fn without(mut self, names: &[&str]) -> Self {
        self.0.retain(|name, _| !names.contains(&name.as_str()));
        self
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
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
