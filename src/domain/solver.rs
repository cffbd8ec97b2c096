//! The name of a solver, as an experiment or a command gives it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    catalog::{NO_HEURISTIC, Params, Settings},
    input::InputError,
    script::Script,
};

/// An algorithm with its heuristic and parameters.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Solver {
    /// The algorithm's name.
    pub algorithm: String,
    /// The heuristic's name, or `none`.
    pub heuristic: String,
    /// Values for the parameters of the algorithm and of the domain.
    pub params: Params,
    /// The heuristic itself, if it is a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub script: Option<Arc<Script>>,
}

impl Solver {
    /// A solver with default parameters.
    pub fn new(algorithm: &str, heuristic: Option<&str>) -> Self {
        Self {
            algorithm: algorithm.to_owned(),
            heuristic: heuristic.unwrap_or(NO_HEURISTIC).to_owned(),
            params: Params::default(),
            script: None,
        }
    }

    /// The settings that [`HeuristicInfo::with_settings`] declared.
    pub fn heuristic_settings<S: Settings>(&self) -> S {
        S::from_params(&self.params.of_heuristic(&self.heuristic))
    }

    /// The error for a [`Domain::solve`] that has no such algorithm or heuristic.
    pub fn unknown(&self) -> InputError {
        InputError::new(format!("there is no solver {} with {}", self.algorithm, self.heuristic))
    }
}
