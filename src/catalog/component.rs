//! What a component says about itself.

use std::fmt;

use serde::Serialize;

use super::{ParamSpec, Settings};

/// What every component has, whatever its kind.
pub(crate) struct Component {
    pub kind: Kind,
    pub name: &'static str,
    pub help: &'static str,
    pub settings: Vec<ParamSpec>,
}

/// Settings come one by one, or as the fields of a struct.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Declared {
    pub listed: &'static [ParamSpec],
    pub fields: fn() -> Vec<ParamSpec>,
}

impl Declared {
    pub const NONE: Self = Self { listed: &[], fields: Vec::new };

    pub fn specs(&self) -> Vec<ParamSpec> {
        [self.listed, &(self.fields)()].concat()
    }
}

/// The part that a component plays. In results, an assembler is an `algorithm` and a measure a
/// `heuristic`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(into = "String")]
pub(crate) enum Kind {
    Algorithm,
    Heuristic,
    Assembler,
    Measure,
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(["algorithm", "heuristic", "assembler", "measure"][*self as usize])
    }
}

impl From<Kind> for String {
    fn from(kind: Kind) -> Self {
        kind.to_string()
    }
}

/// What an algorithm promises about the length of its answers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Guarantee {
    /// Nothing.
    None,
    /// They are shortest.
    Shortest,
    /// They are shortest if the heuristic never overestimates.
    ShortestIfAdmissible,
}

/// The description of a search or an assembler, from which the matrix of runs is built.
#[derive(Debug, Clone, Copy)]
pub struct AlgorithmInfo {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) settings: Declared,
    pub(crate) kind: Kind,
    pub(crate) uses_heuristic: bool,
    pub(crate) guarantee: Guarantee,
    pub(crate) given_truth: bool,
    pub(crate) on_request: bool,
    pub(crate) one_thread: bool,
}

impl AlgorithmInfo {
    /// An algorithm with no heuristic, no settings and no guarantee.
    pub const fn new(name: &'static str, about: &'static str) -> Self {
        Self {
            name,
            about,
            settings: Declared::NONE,
            kind: Kind::Algorithm,
            uses_heuristic: false,
            guarantee: Guarantee::None,
            given_truth: false,
            on_request: false,
            one_thread: false,
        }
    }

    /// It runs once for each heuristic.
    #[must_use]
    pub const fn informed(mut self) -> Self {
        self.uses_heuristic = true;
        self
    }

    /// It makes this promise.
    #[must_use]
    pub const fn with_guarantee(mut self, guarantee: Guarantee) -> Self {
        self.guarantee = guarantee;
        self
    }

    /// It takes these settings.
    #[must_use]
    pub const fn with_settings<S: Settings>(mut self) -> Self {
        self.settings.fields = S::specs;
        self
    }

    /// It takes these settings, which are declared one by one and not as a struct.
    #[must_use]
    pub const fn with_params(mut self, params: &'static [ParamSpec]) -> Self {
        self.settings.listed = params;
        self
    }

    /// It uses one thread, however many it is given. A run that asks for more gets a warning.
    #[must_use]
    pub const fn on_one_thread(mut self) -> Self {
        self.one_thread = true;
        self
    }

    /// It measures the instance and is no contestant, so it may see the true answer.
    pub(crate) const fn given_truth(mut self) -> Self {
        self.given_truth = true;
        self
    }

    /// A suite that names no algorithms leaves it out.
    pub(crate) const fn on_request(mut self) -> Self {
        self.on_request = true;
        self
    }

    pub(crate) fn component(&self) -> Component {
        let Self { kind, name, about: help, settings, .. } = *self;
        Component { kind, name, help, settings: settings.specs() }
    }

    pub(crate) const fn of_kind(mut self, kind: Kind) -> Self {
        self.kind = kind;
        self
    }

    /// As in a [`Solver`](crate::domain::Solver) and in the results.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Whether an answer is proved shortest, given whether the heuristic is admissible.
    pub fn proves_shortest(&self, admissible: bool) -> bool {
        match self.guarantee {
            Guarantee::None => false,
            Guarantee::Shortest => true,
            Guarantee::ShortestIfAdmissible => admissible,
        }
    }
}

/// The description of a heuristic or an edge measure.
#[derive(Debug, Clone, Copy)]
pub struct HeuristicInfo {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) settings: Declared,
    pub(crate) kind: Kind,
}

impl HeuristicInfo {
    /// `about` is shown by `list`, and should say when the heuristic is admissible.
    pub const fn new(name: &'static str, about: &'static str) -> Self {
        Self { name, about, settings: Declared::NONE, kind: Kind::Heuristic }
    }

    /// It takes these settings, which [`Solver::heuristic_settings`] reads. The built-in puzzles
    /// see to this for whatever is added to them.
    ///
    /// [`Solver::heuristic_settings`]: crate::domain::Solver::heuristic_settings
    #[must_use]
    pub const fn with_settings<S: Settings>(mut self) -> Self {
        self.settings.fields = S::specs;
        self
    }

    pub(crate) fn component(&self) -> Component {
        let Self { kind, name, about: help, settings, .. } = *self;
        Component { kind, name, help, settings: settings.specs() }
    }

    pub(crate) const fn of_kind(mut self, kind: Kind) -> Self {
        self.kind = kind;
        self
    }

    /// As in a [`Solver`](crate::domain::Solver) and in the results.
    pub const fn name(&self) -> &'static str {
        self.name
    }
}
