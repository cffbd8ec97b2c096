//! The settings that an experiment chose, as part of a run's key.

use std::{cmp::Ordering, fmt, hash::Hash, ops::Deref};

use serde::{Deserialize, Serialize};

use crate::search::Params;

/// The values, with the text by which keys are compared and stored.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub(crate) struct Chosen {
    text: String,
    pub values: Params,
}

impl Chosen {
    /// Threads are part of a solver, so that one experiment can compare several counts.
    pub fn with_threads(mut self, threads: usize) -> Self {
        if threads > 1 {
            self.text = format!("{} threads={threads}", self.text).trim_start().into();
            self.values.insert("threads", threads.to_string());
        }
        self
    }

    pub fn without(&self, names: &[&str]) -> Self {
        self.values.clone().without(names).into()
    }
}

impl From<Params> for Chosen {
    fn from(values: Params) -> Self {
        Self { text: values.to_string(), values }
    }
}

impl From<String> for Chosen {
    fn from(text: String) -> Self {
        Self { values: Params::of_key(&text), text }
    }
}

impl From<Chosen> for String {
    fn from(chosen: Chosen) -> Self {
        chosen.text
    }
}

impl Deref for Chosen {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Chosen {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self)
    }
}

impl PartialEq for Chosen {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Chosen {}

impl PartialOrd for Chosen {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Chosen {
    fn cmp(&self, other: &Self) -> Ordering {
        self.text.cmp(&other.text)
    }
}

impl Hash for Chosen {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}
