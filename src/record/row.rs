//! A result together with the conditions under which it came about.

use std::sync::Arc;

use super::{BuildId, Digest, Features, Filing, MachineKind, Run, RunKey, RunResult};
use crate::search::{Limits, Params, Status};

/// The `detail` of a user's `unsolvable`, or of a user's heuristic's `optimal`, that nothing backs.
pub(super) const UNCONFIRMED: &str = "unconfirmed: no known answer or built-in proof says the same";

/// A line of `runs.csv`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Row {
    pub key: RunKey,
    pub limits: Limits,
    pub threads: usize,
    /// Whether its solver is an outside one, whose claims and counts nothing checks.
    pub is_outside: bool,
    pub filing: Option<Arc<Filing>>,
    /// The hash of its heuristic, if that is a file.
    pub source_hash: Option<Digest>,
    /// Of the instance's contents. There is none if it could not be read, or in an older baseline.
    pub instance_hash: Option<Digest>,
    /// What that hash would be with LF for each CRLF, if the instance has any.
    pub instance_lf_hash: Option<Digest>,
    /// The least cost of the instance, where the corpus gives it or a run has proved it.
    pub shortest: Option<u64>,
    /// The build that did it. Only the journal tells.
    pub build: Option<BuildId>,
    /// An older baseline does not tell.
    pub machine: Option<MachineKind>,
    /// Every setting of a built-in solver, defaults included. Older formats have none.
    pub settings: Arc<Params>,
    /// The values of what the key's variant leaves out, likewise.
    pub variant_defaults: Arc<Params>,
    /// Empty until a report fills them in.
    pub features: Arc<Features>,
    pub result: RunResult,
}

impl Row {
    /// `key` is that of `run`.
    pub fn new(key: RunKey, run: &Run, mut result: RunResult) -> Self {
        let is_unbacked = match result.status {
            Status::Unsolvable => {
                (run.solver.external.is_some() || result.unconfirmed)
                    && run.known_solvable() != Some(false)
            }
            Status::Solved => result.unconfirmed && run.known_shortest().is_none(),
            _ => false,
        };
        if is_unbacked {
            result.detail = Some(UNCONFIRMED.into());
        }
        Self {
            limits: run.suite.limits,
            threads: run.suite.threads,
            is_outside: run.solver.external.is_some(),
            filing: run.solver.external.as_ref().and_then(|it| it.filing.clone()),
            source_hash: run.solver.script.as_ref().map(|script| script.id.clone()),
            instance_hash: run.instance.sha256.clone(),
            instance_lf_hash: run.instance.lf_sha256.clone(),
            shortest: run.known_shortest(),
            settings: run.solver.built_in_settings(),
            variant_defaults: run.suite.variant_defaults.clone(),
            ..Self::bare(key, result)
        }
    }

    /// A row about which nothing else is known.
    pub fn bare(key: RunKey, mut result: RunResult) -> Self {
        // `runs.csv` has times to the microsecond, and every figure must follow from that file.
        for seconds in [&mut result.seconds, &mut result.cpu_seconds].into_iter().flatten() {
            *seconds = (*seconds * 1e6).round() / 1e6;
        }
        Self {
            key,
            limits: Limits::default(),
            threads: 1,
            is_outside: false,
            filing: None,
            source_hash: None,
            instance_hash: None,
            instance_lf_hash: None,
            shortest: None,
            build: None,
            machine: None,
            settings: Arc::default(),
            variant_defaults: Arc::default(),
            features: Arc::default(),
            result,
        }
    }

    /// Its columns `algorithm` and `heuristic`.
    pub fn filed_under(&self) -> [&str; 2] {
        self.key.filed_under(self.filing.as_deref())
    }

    /// Every setting of its variant, defaults included.
    pub fn variant(&self) -> Params {
        self.key.variant.values.clone().or(&self.variant_defaults)
    }

    pub fn has_instance_of(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|row| [&row.instance_hash, &row.instance_lf_hash]);
        Digest::agree(own, others)
    }

    /// The seconds that its limit is about, and that it is ranked by.
    pub fn time(&self) -> Option<f64> {
        self.result.time_by(self.limits.clock)
    }

    /// Whether it counts as solved: it has a checked answer, or a confirmed proof that there is none.
    pub fn is_solved(&self) -> bool {
        self.result.status.is_settled() && !self.is_unconfirmed()
    }

    /// Whether its claim of a shortest answer is no proof by itself.
    pub fn only_claims(&self) -> bool {
        self.is_outside || self.result.unconfirmed
    }

    pub fn is_unconfirmed(&self) -> bool {
        self.result.status == Status::Unsolvable
            && self.result.detail.as_deref() == Some(UNCONFIRMED)
    }
}

/// One run by an old build and by a new one, straight after each other.
pub(crate) type Sample = [Row; 2];

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::record::columns::Column;

    #[test]
    fn a_time_halfway_between_two_microseconds_is_the_same_in_the_file_and_in_the_figures() {
        for nanoseconds in (500..400_000).step_by(1000) {
            let seconds = Some(Duration::from_nanos(nanoseconds).as_secs_f64());
            let result =
                RunResult { seconds, cpu_seconds: seconds, ..RunResult::new(Status::Solved) };
            let row = Row::bare(RunKey::default(), result);
            for column in ["seconds", "cpu_seconds"].map(|name| Column::named(name).unwrap()) {
                let written = column.text(&row).and_then(|text| text.parse().ok());
                assert_eq!([column.value(&row), row.time()], [written; 2], "{nanoseconds}");
            }
        }
    }
}
