//! The keys of `[[suite.external]]` that say how to read a solver's output, and what to file it under.

use std::sync::Arc;

use toml::Value;

use super::file::{ExperimentFile, ExternalTable, Name, SuiteTable, bare};
use crate::{
    domain::{DomainInfo, NO_HEURISTIC},
    input::InputError,
    record::{External, Filing, Moves},
    runner::external::{moves, output},
};

impl ExternalTable {
    /// Checks those keys, and adds them to `solver`.
    pub fn describe(
        &self,
        solver: External,
        file: &ExperimentFile,
        info: &DomainInfo,
    ) -> Result<External, InputError> {
        if let Some(answer) = &self.answer {
            output::pattern(answer.get_ref()).map_err(|cause| file.error(answer.span(), cause))?;
        }
        let moves = self.moves.as_ref().map(|value| {
            read_moves(value.get_ref(), info).map_err(|cause| file.error(value.span(), cause))
        });
        for name in self.algorithm.iter().chain(&self.heuristic) {
            if name.get_ref().is_empty() || name.get_ref().trim() != name.get_ref() {
                return Err(file.error(name.span(), "give a name, with no spaces around it"));
            }
        }
        let filing =
            Filing { algorithm: self.algorithm().into(), heuristic: self.heuristic().into() };
        let is_filed = (self.algorithm(), self.heuristic()) != (self.name.get_ref(), NO_HEURISTIC);
        Ok(External {
            answer: self.answer.clone().map(Name::into_inner),
            moves: moves.transpose()?,
            filing: is_filed.then(|| Arc::new(filing)),
            ..solver
        })
    }

    fn algorithm(&self) -> &str {
        self.algorithm.as_ref().unwrap_or(&self.name).get_ref()
    }

    fn heuristic(&self) -> &str {
        self.heuristic.as_ref().map_or(NO_HEURISTIC, |name| name.get_ref())
    }

    /// What `--algorithm` selects it by.
    pub fn algorithm_names(&self) -> [String; 2] {
        [self.name.get_ref().clone(), self.algorithm().into()]
    }
}

/// Drops the outside solvers that are filed under another heuristic than those `wanted`. Gives each
/// domain with each heuristic that its outside solvers were filed under.
pub(super) fn keep_heuristics(
    suites: &mut [SuiteTable],
    wanted: &[String],
) -> Vec<(String, String)> {
    let mut filed = Vec::new();
    for SuiteTable { domain, external, .. } in suites {
        external.retain(|solver| {
            let Some(name) = &solver.heuristic else { return true };
            filed.push((domain.get_ref().clone(), name.get_ref().clone()));
            name.get_ref() == NO_HEURISTIC || wanted.contains(name.get_ref())
        });
    }
    filed
}

fn read_moves(value: &Value, info: &DomainInfo) -> Result<Moves, String> {
    let moves = match value {
        Value::String(letters) => Moves::Letters(letters.clone()),
        Value::Array(words) if words.iter().all(|it| it.is_str() || it.is_integer()) => {
            Moves::Words(words.iter().map(bare).collect())
        }
        _ => return Err("`moves` is a string of letters, or a list of words".into()),
    };
    moves::check(&moves, info).map(|()| moves)
}
