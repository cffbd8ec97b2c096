//! Comparisons of chosen solvers, made from all the comparisons in which they met.

use std::collections::{HashMap, HashSet};

use rustc_hash::FxHashMap;

use super::comparison::{Comparison, SolverRuns};
use crate::record::RunKey;

impl<'a> Comparison<'a> {
    pub fn solver(&self, id: &str) -> Option<&SolverRuns<'a>> {
        self.solvers.iter().find(|solver| solver.id == id)
    }

    /// Only the variants that the most instances have, so that no figure mixes unlike sets of puzzles.
    pub fn on_widest_variants(&self) -> Self {
        let mut instances = HashMap::<_, HashSet<_>>::new();
        for key in &self.puzzles {
            instances.entry(&key.variant).or_default().insert((&key.corpus, &key.instance));
        }
        let most = instances.values().map(HashSet::len).max();
        let ids = Vec::from_iter(self.solvers.iter().map(|it| it.id.as_str()));
        Self::pooled(&[self], &ids, &|key| instances.get(&key.variant).map(HashSet::len) == most)
    }

    /// The solvers `ids` on the puzzles of `parts` that are kept. Every part has these
    /// solvers, and the same limits. The first part gives its name.
    pub fn pooled(parts: &[&Self], ids: &[&str], is_kept: &dyn Fn(&RunKey) -> bool) -> Self {
        let first = parts[0];
        let empty = |it: &SolverRuns<'a>| SolverRuns {
            id: it.id.clone(),
            label: it.label.clone(),
            settings: it.settings.clone(),
            rows: Vec::new(),
            runs: Vec::new(),
            ..*it
        };
        let mut whole = Self {
            name: first.name.clone(),
            corpora: Vec::new(),
            swept: Vec::new(),
            is_partial: parts.iter().any(|part| part.is_partial),
            puzzles: Vec::new(),
            instances: Vec::new(),
            solvers: ids.iter().filter_map(|id| first.solver(id)).map(empty).collect(),
            selection: first.selection.clone(),
            baseline: first
                .baseline
                .and_then(|it| ids.iter().position(|id| *id == first.solvers[it].id)),
            ..*first
        };
        let mut instances = FxHashMap::default();
        for part in parts {
            let sources = Vec::from_iter(ids.iter().filter_map(|id| part.solver(id)));
            for (place, &key) in part.puzzles.iter().enumerate().filter(|(_, key)| is_kept(key)) {
                let instance =
                    *instances.entry((&key.corpus, &key.instance)).or_insert_with(|| {
                        whole.instances.push(Vec::new());
                        whole.instances.len() - 1
                    });
                whole.instances[instance].push(whole.puzzles.len());
                whole.puzzles.push(key);
                if !whole.corpora.contains(&key.corpus.as_str()) {
                    whole.corpora.push(&key.corpus);
                }
                for (solver, source) in whole.solvers.iter_mut().zip(&sources) {
                    solver.runs.push(source.runs[place]);
                }
            }
            for (solver, source) in whole.solvers.iter_mut().zip(&sources) {
                solver.rows.extend(source.rows.iter().filter(|row| is_kept(&row.key)));
            }
        }
        whole
    }
}
