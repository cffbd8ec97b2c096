//! The runs that `report --domain`, `--corpus`, `--algorithm` and `--heuristic` select.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use crate::{
    input::unknown_name,
    record::{Results, RunKey},
};

/// The runs to report on. An empty list selects all.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Selection {
    pub domains: Vec<String>,
    pub corpora: Vec<String>,
    pub algorithms: Vec<String>,
    pub heuristics: Vec<String>,
}

impl Selection {
    fn lists<'a>(&'a self, key: &'a RunKey) -> [(&'static str, &'a [String], &'a String); 4] {
        [
            ("domain", &self.domains, &key.domain),
            ("corpus", &self.corpora, &key.corpus),
            ("algorithm", &self.algorithms, &key.algorithm),
            ("heuristic", &self.heuristics, &key.heuristic),
        ]
    }

    /// Leaves only the selected runs. Algorithms without a heuristic stay when heuristics are selected.
    pub fn apply(&self, batches: &mut [Results]) -> Result<()> {
        let keys = || batches.iter().flat_map(|batch| &batch.rows).map(|row| &row.key);
        for (place, (kind, wanted, _)) in keys().take(1).flat_map(|key| self.lists(key)).enumerate()
        {
            let known: BTreeSet<&str> =
                keys().map(|key| self.lists(key)[place].2.as_str()).collect();
            if let Some(unknown) = wanted.iter().find(|name| !known.contains(name.as_str())) {
                anyhow::bail!(unknown_name(kind, unknown, known));
            }
        }
        let selects = |key: &RunKey| {
            let admits = |(kind, wanted, name): (&str, &[String], &String)| {
                wanted.is_empty()
                    || wanted.contains(name)
                    || (kind == "heuristic" && name == "none")
            };
            self.lists(key).into_iter().all(admits)
        };
        for batch in batches.iter_mut() {
            batch.rows.retain(|row| selects(&row.key));
            batch.missing.retain(|(key, _)| selects(key));
            batch.elsewhere.retain(|(key, _)| selects(key));
        }
        let any_left = batches.iter().any(|batch| !batch.rows.is_empty());
        ensure!(any_left || *self == Self::default(), "no run matches the selection");
        Ok(())
    }
}
