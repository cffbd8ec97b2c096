//! Settings that a run was given but that did nothing to it. They stay in the run's key and in
//! `runs.csv`. Everything else leaves them out, so that no figure seems to be about them.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::{
    domain::{Registry, Setup},
    record::{Archive, Chosen, Experiment, Results, Run, RunKey},
};

/// A domain, an algorithm, a variant, parameters, and whether the instance is a folder.
type SetupKey = (String, String, Chosen, Chosen, bool);

/// What is left of a key's variant and parameters.
struct InEffect {
    variant: Chosen,
    params: Chosen,
    dropped: Vec<&'static str>,
}

#[derive(Default)]
pub(crate) struct IgnoredSettings {
    /// One sentence for each setting that does nothing somewhere.
    pub warnings: BTreeSet<String>,
    in_effect: HashMap<SetupKey, InEffect>,
    /// The instances that are folders, by domain, corpus and name.
    folders: HashSet<[String; 3]>,
}

impl IgnoredSettings {
    pub fn of(registry: &Registry, experiment: &Experiment, archive: Option<&Archive>) -> Self {
        let mut ignored = Self::default();
        for suite in &experiment.suites {
            // What is ignored depends on an instance only by whether it is a folder.
            let mut one_of_each = [None, None];
            for instance in suite.instances.iter().map(|id| &experiment.instances[id.0]) {
                let source = archive.zip(instance.archived());
                let is_folder = source.is_some_and(|(archive, digest)| archive.is_bundle(digest));
                let name =
                    || [&instance.domain, &instance.corpus, &instance.name].map(String::clone);
                ignored.folders.extend(is_folder.then(name));
                one_of_each[usize::from(is_folder)] = Some((instance, is_folder));
            }
            for (instance, is_folder) in one_of_each.into_iter().flatten() {
                for variant in &suite.variants {
                    for solver in &suite.solvers {
                        let run = Run { suite, instance, variant, solver, seed: 0, repeat: 0 };
                        ignored.add(registry, &run, is_folder);
                    }
                }
            }
        }
        ignored
    }

    fn add(&mut self, registry: &Registry, run: &Run, is_folder: bool) {
        let Ok(domain) = registry.domain(&run.instance.domain) else { return };
        let Run { suite, variant, solver, .. } = *run;
        let mut dropped = domain.ignored_settings(&Setup {
            algorithm: &solver.algorithm,
            params: &solver.params,
            threads: suite.threads,
            variant,
            is_folder,
        });
        // An outside solver that is told of a variant may act on it.
        dropped
            .retain(|setting| !solver.external.as_ref().is_some_and(|it| it.is_told(setting.name)));
        if dropped.is_empty() {
            return;
        }
        self.warnings.extend(dropped.iter().map(ToString::to_string));
        let dropped: Vec<&str> = dropped.iter().map(|setting| setting.name).collect();
        let key = run.key();
        let [variant, params] = [&key.variant, &key.params].map(|chosen| chosen.without(&dropped));
        let setup = (key.domain, key.algorithm, key.variant, key.params, is_folder);
        self.in_effect.insert(setup, InEffect { variant, params, dropped });
    }

    /// Takes the settings that did nothing out of the key, and gives their names.
    pub fn strip(&self, key: &mut RunKey) -> &[&'static str] {
        if self.in_effect.is_empty() {
            return &[];
        }
        let RunKey { domain, corpus, instance, variant, algorithm, params, .. } = key.clone();
        let is_folder = self.folders.contains(&[domain.clone(), corpus, instance]);
        let Some(left) = self.in_effect.get(&(domain, algorithm, variant, params, is_folder))
        else {
            return &[];
        };
        (key.variant, key.params) = (left.variant.clone(), left.params.clone());
        &left.dropped
    }

    /// What charts and tables call the run's solver.
    pub fn solver_label(&self, key: &RunKey) -> String {
        if self.in_effect.is_empty() {
            return key.solver();
        }
        let mut key = key.clone();
        self.strip(&mut key);
        key.solver()
    }

    /// Strips the key of every run. Runs whose keys then become equal count as repeats.
    pub fn correct_all(&self, results: &mut Results) {
        for row in &mut results.rows {
            for name in self.strip(&mut row.key) {
                row.result.metrics.remove(*name);
            }
        }
        for (key, _) in results.missing.iter_mut().chain(&mut results.elsewhere) {
            self.strip(key);
        }
    }
}
