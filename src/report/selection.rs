//! The runs that `report --domain`, `--corpus`, `--algorithm` and `--heuristic` select.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, ensure};

use crate::{
    input::unknown_name,
    record::{Filing, Results, RunKey},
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
    /// Each list with the run's names for it. An outside solver goes by its name and by its algorithm.
    fn lists<'a>(
        &'a self,
        key: &'a RunKey,
        filing: Option<&'a Filing>,
    ) -> [(&'static str, &'a [String], [&'a str; 2]); 4] {
        let [algorithm, heuristic] = key.filed_under(filing);
        [
            ("domain", &self.domains, [&key.domain; 2].map(String::as_str)),
            ("corpus", &self.corpora, [&key.corpus; 2].map(String::as_str)),
            ("algorithm", &self.algorithms, [&key.algorithm, algorithm]),
            ("heuristic", &self.heuristics, [heuristic; 2]),
        ]
    }

    /// Leaves only the selected runs. Algorithms without a heuristic stay when heuristics are selected.
    pub fn apply(&self, batches: &mut [Results]) -> Result<()> {
        let rows = batches.iter().flat_map(|batch| &batch.rows);
        let lists = rows.map(|row| self.lists(&row.key, row.filing.as_deref()));
        for (place, (kind, wanted, _)) in lists.clone().take(1).flatten().enumerate() {
            let known: BTreeSet<&str> = lists.clone().flat_map(|lists| lists[place].2).collect();
            if let Some(unknown) = wanted.iter().find(|name| !known.contains(name.as_str())) {
                anyhow::bail!(unknown_name(kind, unknown, known));
            }
        }
        let selects = |key: &RunKey, filing: Option<&Filing>| {
            let admits = |(kind, wanted, names): (&str, &[String], [&str; 2])| {
                wanted.is_empty()
                    || wanted.iter().any(|name| names.contains(&name.as_str()))
                    || (kind == "heuristic" && names[0] == "none")
            };
            self.lists(key, filing).into_iter().all(admits)
        };
        for batch in batches.iter_mut() {
            batch.rows.retain(|row| selects(&row.key, row.filing.as_deref()));
            let filings: HashMap<&str, &Filing> = (batch.manifest.experiment.externals())
                .filter_map(|(name, solver)| Some((name, solver.filing.as_deref()?)))
                .collect();
            for runs in [&mut batch.missing, &mut batch.elsewhere] {
                runs.retain(|(key, _)| selects(key, filings.get(&*key.algorithm).copied()));
            }
        }
        let any_left = batches.iter().any(|batch| !batch.rows.is_empty());
        ensure!(any_left || *self == Self::default(), "no run matches the selection");
        Ok(())
    }
}
