//! The descriptions of components, and the list in which a puzzle registers them.

use super::{ParamSpec, Settings};
use crate::input::{InputError, unknown_name};

/// A component's settings.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Declared {
    /// Those of a struct are listed on demand, so that a description can be a constant.
    Fields(fn() -> Vec<ParamSpec>),
    Listed(&'static [ParamSpec]),
}

impl Declared {
    pub const NONE: Self = Self::Listed(&[]);

    pub fn specs(&self) -> Vec<ParamSpec> {
        match self {
            Self::Fields(list) => list(),
            Self::Listed(specs) => specs.to_vec(),
        }
    }
}

/// Whether an algorithm's answers are optimal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Guarantee {
    /// They may be of any length.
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
    /// Its line of help.
    pub about: &'static str,
    pub(crate) settings: Declared,
    pub(crate) kind: &'static str,
    /// Whether it is [informed](Self::informed).
    pub uses_heuristic: bool,
    pub(crate) guarantee: Guarantee,
    /// Whether it is a [measurement](Self::measurement).
    pub is_measurement: bool,
    pub(crate) needs_truth: bool,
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
            kind: "algorithm",
            uses_heuristic: false,
            guarantee: Guarantee::None,
            is_measurement: false,
            needs_truth: false,
            on_request: false,
            one_thread: false,
        }
    }

    /// It uses a heuristic, and a suite runs it once with each.
    #[must_use]
    pub const fn informed(self) -> Self {
        Self { uses_heuristic: true, ..self }
    }

    /// Its answers come with this guarantee.
    #[must_use]
    pub const fn with_guarantee(self, guarantee: Guarantee) -> Self {
        Self { guarantee, ..self }
    }

    /// It uses one thread, however many it is given. A run that asks for more gets a warning.
    #[must_use]
    pub const fn on_one_thread(self) -> Self {
        Self { one_thread: true, ..self }
    }

    /// It measures the instance, such as its difficulty, and is not ranked against the solvers.
    #[must_use]
    pub const fn measurement(self) -> Self {
        Self { is_measurement: true, ..self }
    }

    /// It is given the true answer in [`Task::truth`](crate::domain::Task::truth), provided that it
    /// is a [measurement](Self::measurement).
    #[must_use]
    pub const fn needs_truth(self) -> Self {
        Self { needs_truth: true, ..self }
    }

    /// A suite that names no algorithms leaves it out.
    #[must_use]
    pub const fn on_request(self) -> Self {
        Self { on_request: true, ..self }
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
    /// Its line of help.
    pub about: &'static str,
    pub(crate) settings: Declared,
    pub(crate) kind: &'static str,
}

impl HeuristicInfo {
    /// `about` is shown by `list`, and should say when the heuristic is admissible.
    pub const fn new(name: &'static str, about: &'static str) -> Self {
        Self { name, about, settings: Declared::NONE, kind: "heuristic" }
    }
}

/// An [`AlgorithmInfo`] or a [`HeuristicInfo`].
pub trait Named: Copy {
    /// The name that chooses the component.
    fn name(&self) -> &'static str;
}

macro_rules! shared_methods {
    ($($info:ty),*) => {$(
        impl $info {
            /// It takes these settings. A heuristic reads them with
            /// [`Solver::heuristic_settings`](crate::domain::Solver::heuristic_settings).
            #[must_use]
            pub const fn with_settings<S: Settings>(self) -> Self {
                Self { settings: Declared::Fields(S::specs), ..self }
            }

            /// What `list` calls it in place of "algorithm" or "heuristic", such as "assembler".
            #[must_use]
            pub const fn of_kind(self, kind: &'static str) -> Self {
                Self { kind, ..self }
            }

            /// As in a [`Solver`](crate::domain::Solver) and in the results.
            pub const fn name(&self) -> &'static str {
                self.name
            }
        }

        impl Named for $info {
            fn name(&self) -> &'static str {
                self.name
            }
        }
    )*};
}

shared_methods!(AlgorithmInfo, HeuristicInfo);

/// A puzzle's components of one kind, in order: each one's description, and the `T` that runs it.
pub struct Components<I, T>(Vec<(I, T)>);

impl<I, T> Default for Components<I, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<I: Named, T: Copy> Components<I, T> {
    /// Adds a component, or replaces the one of the same name.
    pub fn add(&mut self, info: I, implementation: T) {
        match self.0.iter_mut().find(|known| known.0.name() == info.name()) {
            Some(known) => *known = (info, implementation),
            None => self.0.push((info, implementation)),
        }
    }

    /// Their descriptions.
    pub fn infos(&self) -> Vec<I> {
        self.0.iter().map(|known| known.0).collect()
    }

    /// The component of this name.
    ///
    /// # Errors
    /// There is none.
    pub fn get(&self, name: &str) -> Result<T, InputError> {
        let names = self.0.iter().map(|known| known.0.name());
        let found = self.0.iter().find(|known| known.0.name() == name).map(|known| known.1);
        found.ok_or_else(|| InputError::new(unknown_name("component", name, names)))
    }
}
