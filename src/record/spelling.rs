//! A run is what really ran: its settings with their defaults. Its key only spells those that the
//! experiment chose, so two keys may name one run, and one key two.

use std::{collections::HashSet, sync::Arc};

use super::{Experiment, InstanceRecord, Manifest, SolverRecord, Suite};
use crate::{input::composed, search::Params};

/// Chosen values, and every value that was in force.
#[derive(Clone, Copy)]
pub(crate) struct Resolved<'a> {
    pub chosen: &'a Params,
    pub all: &'a Params,
}

impl Resolved<'_> {
    /// A setting that only one side's build had counts only if it was chosen.
    pub fn agrees_with(self, other: Self) -> bool {
        let is_known_to = |own: Self, other: Self| {
            own.chosen.iter().all(|(name, value)| {
                let value_in = |params: &Params| params.chosen::<String>(name);
                let theirs = value_in(other.chosen).or(value_in(other.all));
                // A heuristic's setting may be chosen under another name than it is stored.
                theirs.map_or(!own.all.is_empty() && value_in(own.all).is_none(), |it| it == value)
            })
        };
        self.all.differing_from(other.all).is_empty()
            && is_known_to(self, other)
            && is_known_to(other, self)
    }
}

impl SolverRecord {
    /// An outside solver has no defaults, so its key tells all.
    pub(super) fn built_in_settings(&self) -> Arc<Params> {
        if self.external.is_some() { Arc::default() } else { self.settings.clone() }
    }

    fn is_same_as(&self, other: &Self) -> bool {
        let [own, others] =
            [self, other].map(|it| Resolved { chosen: &it.params, all: &it.settings });
        (&self.algorithm, &self.heuristic) == (&other.algorithm, &other.heuristic)
            && own.agrees_with(others)
    }
}

impl Suite {
    /// Every setting of one of its variants, defaults included.
    pub fn resolved(&self, variant: &Params) -> Params {
        variant.clone().or(&self.variant_defaults)
    }

    /// Takes the spelling that `others` have for each of its solvers and variants.
    fn respell_as(&mut self, others: &[&Suite]) {
        let solvers = || others.iter().flat_map(|suite| &suite.solvers);
        let name =
            |it: &'_ SolverRecord| (it.algorithm.clone(), it.heuristic.clone(), it.params.clone());
        let known: HashSet<_> = solvers().map(name).collect();
        for solver in self.solvers.iter_mut().filter(|it| !known.contains(&name(it))) {
            if let Some(twin) = solvers().find(|other| other.is_same_as(solver)) {
                solver.params = twin.params.clone();
            }
        }
        let variants =
            || others.iter().flat_map(|&it| it.variants.iter().map(move |own| (it, own)));
        let known: HashSet<&Params> = variants().map(|(_, variant)| variant).collect();
        for variant in self.variants.iter_mut().filter(|it| !known.contains(&**it)) {
            let all = variant.clone().or(&self.variant_defaults);
            let own = Resolved { chosen: variant, all: &all };
            let is_twin = |&(suite, chosen): &(&Suite, &Params)| {
                own.agrees_with(Resolved { chosen, all: &suite.resolved(chosen) })
            };
            if let Some((_, twin)) = variants().find(is_twin) {
                *variant = twin.clone();
            }
        }
    }
}

impl Experiment {
    /// The same runs, with the keys that `wanted` has for them.
    pub fn respelled_as(&self, wanted: &Self) -> Self {
        let mut experiment = self.clone();
        let name = |it: &InstanceRecord| [&it.domain, &it.corpus, &it.name].map(String::clone);
        let names_in = |suite: &Suite, instances: &[InstanceRecord]| -> HashSet<_> {
            suite.instances.iter().map(|id| name(&instances[id.0])).collect()
        };
        let wanted_names: Vec<_> =
            wanted.suites.iter().map(|suite| names_in(suite, &wanted.instances)).collect();
        for instance in &mut experiment.instances {
            (instance.corpus, instance.name) =
                (composed(&instance.corpus), composed(&instance.name));
        }
        for suite in &mut experiment.suites {
            let own = names_in(suite, &experiment.instances);
            let sharing =
                wanted.suites.iter().zip(&wanted_names).filter(|it| !own.is_disjoint(it.1));
            suite.respell_as(&Vec::from_iter(sharing.map(|(suite, _)| suite)));
        }
        // Two runs must not become one, or a result would be lost.
        if experiment.count_runs() == self.count_runs() { experiment } else { self.clone() }
    }
}

impl Manifest {
    /// The same batch with its results, under the keys that `wanted` has for its runs.
    pub fn respelled_as(&self, wanted: &Experiment) -> Self {
        let (mut manifest, experiment) = (self.clone(), self.experiment.respelled_as(wanted));
        if experiment != self.experiment {
            let pairs = self.experiment.products().into_iter().zip(experiment.products());
            let keys = pairs.map(|(old, new)| (old.key(), new.key()));
            let renamed = keys.filter(|(old, new)| old != new).collect();
            manifest.amend(self.build.clone(), None, Vec::new());
            manifest.amendments.last_mut().expect("one was just added").renamed = renamed;
            manifest.experiment = experiment;
        }
        manifest
    }
}
