//! Iterates over an experiment's runs, with repeats grouped, so that nothing has to list them all.

use std::{collections::HashSet, hash::Hash};

use super::{Experiment, InstanceRecord, Run, SolverRecord, Suite};
use crate::search::Params;

/// Runs that differ only in their repeat.
#[derive(Clone, Copy)]
pub(crate) struct Series<'a> {
    pub first: Run<'a>,
    pub length: u64,
}

impl<'a> Series<'a> {
    pub fn runs(self) -> impl Iterator<Item = Run<'a>> {
        (0..self.length).map(move |step| Run { repeat: self.first.repeat + step, ..self.first })
    }
}

/// One of a suite's lists, without duplicates.
struct Axis<Name, Item> {
    items: Vec<(Name, Item)>,
    names: HashSet<Name>,
}

impl<Name: Clone + Eq + Hash, Item> Axis<Name, Item> {
    fn new(items: impl Iterator<Item = Item>, name: impl Fn(&Item) -> Name) -> Self {
        let mut names = HashSet::new();
        let named = items.map(|item| (name(&item), item));
        Self { items: named.filter(|(name, _)| names.insert(name.clone())).collect(), names }
    }

    fn first_shared(&self, other: &Self) -> Option<&Item> {
        self.items.iter().find(|(name, _)| other.names.contains(name)).map(|(_, item)| item)
    }
}

/// A suite's lists, named as in a [`RunKey`](super::RunKey).
struct Axes<'a> {
    suite: &'a Suite,
    instances: Axis<[&'a str; 3], &'a InstanceRecord>,
    variants: Axis<String, &'a Params>,
    solvers: Axis<SolverName<'a>, &'a SolverRecord>,
    seeds: Axis<u64, u64>,
}

type SolverName<'a> = (&'a str, &'a str, String, usize);

fn solver_name<'a>(solver: &'a SolverRecord, suite: &Suite) -> SolverName<'a> {
    (&solver.algorithm, &solver.heuristic, solver.params.to_string(), suite.threads)
}

impl Experiment {
    fn axes<'a>(&'a self) -> Vec<Axes<'a>> {
        let of_suite = |suite: &'a Suite| Axes {
            suite,
            instances: Axis::new(suite.instances.iter().map(|id| &self.instances[id.0]), |&it| {
                [&*it.domain, &*it.corpus, &*it.name]
            }),
            variants: Axis::new(suite.variants.iter(), ToString::to_string),
            solvers: Axis::new(suite.solvers.iter(), |&solver| solver_name(solver, suite)),
            seeds: Axis::new(suite.seeds.iter().copied(), |&seed| seed),
        };
        self.suites.iter().map(of_suite).collect()
    }

    /// Visits each run once, in plan order. One that several suites have belongs to the first.
    pub fn each_series<'a>(&'a self, mut visit: impl FnMut(Series<'a>)) {
        let all = self.axes();
        for (place, own) in all.iter().enumerate() {
            let suite = own.suite;
            for &(ref name, instance) in &own.instances.items {
                let mut earlier: Vec<&Axes> = all[..place].iter().collect();
                earlier.retain(|other| other.instances.names.contains(name));
                for &(ref variant_name, variant) in &own.variants.items {
                    for &(ref solver_name, solver) in &own.solvers.items {
                        for &(_, seed) in &own.seeds.items {
                            let sharing = earlier.iter().filter(|other| {
                                other.variants.names.contains(variant_name)
                                    && other.solvers.names.contains(solver_name)
                                    && other.seeds.names.contains(&seed)
                            });
                            let repeat = sharing.map(|it| it.suite.repeats).max().unwrap_or(0);
                            if repeat < suite.repeats {
                                let first = Run { suite, instance, variant, solver, seed, repeat };
                                visit(Series { first, length: suite.repeats - repeat });
                            }
                        }
                    }
                }
            }
        }
    }

    pub fn count_runs(&self) -> usize {
        let mut count = 0;
        self.each_series(|series| count += series.length as usize);
        count
    }

    /// A run that is planned twice, with other limits or another command.
    pub fn ambiguous_run<'a>(&'a self) -> Option<Run<'a>> {
        let between = |earlier: &Axes<'a>, later: &Axes<'a>| {
            let suite = later.suite;
            let instance = *later.instances.first_shared(&earlier.instances)?;
            let variant = *later.variants.first_shared(&earlier.variants)?;
            let seed = *later.seeds.first_shared(&earlier.seeds)?;
            let solver = suite.solvers.iter().find(|solver| {
                let name = solver_name(solver, suite);
                let has_other_command = || {
                    let mut twins = earlier.solvers.items.iter().filter(|(twin, _)| *twin == name);
                    twins.any(|(_, twin)| twin.external != solver.external)
                };
                earlier.solvers.names.contains(&name)
                    && (earlier.suite.limits != suite.limits
                        || (solver.external.is_some() && has_other_command()))
            })?;
            Some(Run { suite, instance, variant, solver, seed, repeat: 0 })
        };
        let all = self.axes();
        all.iter().enumerate().find_map(|(place, later)| {
            all[..=place].iter().find_map(|earlier| between(earlier, later))
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;
    use crate::{record::InstanceId, search::Limits};

    fn suites() -> impl Strategy<Value = Suite> {
        let list = || vec(0..3usize, 0..4);
        (list(), list(), list(), 1..4u64, 1..3usize, 0..2u64).prop_map(
            |(instances, solvers, seeds, repeats, threads, nodes)| Suite {
                variant_defaults: Default::default(),
                variants_change_answers: false,
                limits: Limits { nodes: Some(nodes), ..Limits::default() },
                threads,
                instances: instances.into_iter().map(InstanceId).collect(),
                variants: vec![Params::default(); 2],
                solvers: (solvers.iter())
                    .map(|name| SolverRecord {
                        settings: Default::default(),
                        algorithm: name.to_string(),
                        heuristic: "none".into(),
                        params: Params::default(),
                        external: None,
                        script: None,
                    })
                    .collect(),
                seeds: seeds.into_iter().map(|seed| seed as u64).collect(),
                repeats,
            },
        )
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_series_are_the_products_less_what_came_before(suites in vec(suites(), 1..6)) {
            let instance = |name| {
                let fields = serde_json::json!({"domain": "d", "corpus": "c", "name": name, "file": ""});
                serde_json::from_value(fields).unwrap()
            };
            let instances = ["a", "b", "c"].map(instance).into();
            let experiment = Experiment { name: String::new(), order_seed: 0, suites, instances, ..Experiment::default() };
            let meaning = |run: &Run| (run.key(), run.suite.limits);
            let mut expected: Vec<_> = experiment.products().iter().map(meaning).collect();
            let (meanings, mut keys) = (HashSet::<_>::from_iter(expected.clone()), HashSet::new());
            expected.retain(|(key, _)| keys.insert(key.clone()));
            prop_assert_eq!(experiment.count_runs(), expected.len());
            prop_assert_eq!(experiment.runs().iter().map(meaning).collect::<Vec<_>>(), expected);
            prop_assert_eq!(experiment.ambiguous_run().is_some(), meanings.len() > keys.len());
        }
    }
}
