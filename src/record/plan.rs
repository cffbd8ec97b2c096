//! The runs of an experiment, and the differences between two batches.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    ptr,
};

use anyhow::{Result, ensure};
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::{Chosen, Experiment, InstanceRecord, Manifest, RunKey, Shard, SolverRecord, Suite};
use crate::{search::Params, sort::Sort};

const MOST_RUNS: u128 = 10_000_000;

/// One planned run.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Run<'a> {
    pub suite: &'a Suite,
    pub instance: &'a InstanceRecord,
    pub variant: &'a Params,
    pub solver: &'a SolverRecord,
    pub seed: u64,
    pub repeat: u64,
}

impl Run<'_> {
    /// Whether the corpus says that there is an answer under this run's rules.
    pub fn known_solvable(&self) -> Option<bool> {
        self.instance.solvable.filter(|_| self.has_known_rules())
    }

    /// The least cost that the corpus gives under this run's rules.
    pub fn known_shortest(&self) -> Option<u64> {
        self.instance.shortest.filter(|_| self.has_known_rules())
    }

    fn has_known_rules(&self) -> bool {
        let is_known_for = |(name, usual): (&str, &str)| {
            let known_for = self.instance.columns.get(name).map_or(usual, String::as_str);
            self.variant
                .chosen::<String>(name)
                .as_deref()
                .unwrap_or(usual)
                .eq_ignore_ascii_case(known_for)
        };
        !self.suite.variants_change_answers || self.suite.variant_defaults.iter().all(is_known_for)
    }

    pub fn key(&self) -> RunKey {
        RunKey {
            domain: self.instance.domain.clone(),
            corpus: self.instance.corpus.clone(),
            instance: self.instance.name.clone(),
            variant: self.variant.clone().into(),
            algorithm: self.solver.algorithm.clone(),
            heuristic: self.solver.heuristic.clone(),
            params: Chosen::from(self.solver.params.clone()).with_threads(self.suite.threads),
            seed: self.seed,
            repeat: self.repeat,
        }
    }
}

impl Experiment {
    /// Refuses an experiment that is too large to plan, or that does not hang together.
    pub fn validate(&self) -> Result<()> {
        let size = |suite: &Suite| {
            let axes = [
                suite.instances.len(),
                suite.variants.len(),
                suite.solvers.len(),
                suite.seeds.len(),
            ];
            axes.iter()
                .fold(u128::from(suite.repeats), |runs, &axis| runs.saturating_mul(axis as u128))
        };
        let runs = self.suites.iter().map(size).fold(0, u128::saturating_add);
        ensure!(runs <= MOST_RUNS, "the experiment has {runs} runs; the limit is {MOST_RUNS}");
        for suite in &self.suites {
            ensure!(
                suite.instances.iter().all(|id| id.0 < self.instances.len()),
                "a suite names a missing instance"
            );
            ensure!(suite.threads > 0, "a suite has no threads");
        }
        ensure!(self.externals().all(|(_, it)| !it.command.is_empty()), "a command is empty");
        Ok(())
    }

    /// Every suite's runs in plan order, also those that an earlier suite has already.
    pub fn products(&self) -> Vec<Run<'_>> {
        let mut runs = Vec::new();
        for suite in &self.suites {
            for instance in suite.instances.iter().map(|id| &self.instances[id.0]) {
                for (variant, solver) in
                    suite.variants.iter().flat_map(|v| suite.solvers.iter().map(move |s| (v, s)))
                {
                    for &seed in &suite.seeds {
                        let repeats = 0..suite.repeats;
                        runs.extend(repeats.map(|repeat| Run {
                            suite,
                            instance,
                            variant,
                            solver,
                            seed,
                            repeat,
                        }));
                    }
                }
            }
        }
        runs
    }

    /// Each run once, in plan order.
    pub fn runs(&self) -> Vec<Run<'_>> {
        let mut runs = Vec::with_capacity(self.count_runs());
        self.each_series(|series| runs.extend(series.runs()));
        runs
    }

    /// The runs in the order that shards are dealt from. Stored shards depend on it.
    fn shuffled(&self) -> Vec<Run<'_>> {
        let mut runs = self.runs();
        runs.shuffle(&mut ChaCha8Rng::seed_from_u64(self.order_seed));
        runs
    }

    /// For each instance, how far into the batch its runs are done, from 0 to 1. The instances of
    /// every suite are shuffled and spread evenly, so that any part of a night is a fair sample.
    fn places(&self) -> HashMap<*const InstanceRecord, f64> {
        let (mut random, mut places) = (ChaCha8Rng::seed_from_u64(self.order_seed), HashMap::new());
        for suite in &self.suites {
            let mut own = Vec::from_iter(
                suite.instances.iter().map(|id| ptr::from_ref(&self.instances[id.0])),
            );
            own.retain(|instance| !places.contains_key(instance));
            own.shuffle(&mut random);
            let (count, offset) = (own.len() as f64, random.random::<f64>());
            places.extend(
                own.into_iter().zip((0_u32..).map(|place| (f64::from(place) + offset) / count)),
            );
        }
        places
    }
}

impl Shard {
    /// This part of a schedule.
    pub fn select<'a>(self, schedule: &[Run<'a>]) -> Vec<Run<'a>> {
        schedule.iter().skip(self.number - 1).step_by(self.count).copied().collect()
    }
}

impl Manifest {
    /// The runs that this folder is for, in the order in which they start: instance by instance, and
    /// shuffled within each, so that a slow spell of the machine falls on no one solver.
    pub fn schedule(&self) -> Vec<Run<'_>> {
        let (whole, places) = (self.experiment.shuffled(), self.experiment.places());
        let mut runs = self.shard.map(|shard| shard.select(&whole)).unwrap_or(whole);
        runs.order_by_key(|run| places[&ptr::from_ref(run.instance)].to_bits());
        runs
    }

    /// Why results made under `self` cannot be mixed with those of `other`, shards aside.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let mut found = BTreeSet::new();
        if self.build.sha256 != other.build.sha256 {
            let (there, here) = (self.build.sha256.short(), other.build.sha256.short());
            found.insert(format!("build: the program was {there} and is now {here}"));
        }
        if self.experiment.order_seed != other.experiment.order_seed {
            found.insert("order: the order seed is another".into());
        }
        if self.experiment != other.experiment {
            found.extend(differences_in_runs(&self.experiment, &other.experiment));
        }
        found.into_iter().collect()
    }
}

/// By the key of its first repeat, each run and how often it is done.
fn repeated(experiment: &Experiment) -> HashMap<RunKey, (Run<'_>, u64)> {
    let mut all = HashMap::new();
    experiment.each_series(|series| {
        let first = Run { repeat: 0, ..series.first };
        all.entry(first.key()).or_insert((first, 0)).1 += series.length;
    });
    all
}

impl Experiment {
    /// Why a run or an instance that both have is not the same in both.
    pub fn conflicts(&self, other: &Self) -> BTreeSet<String> {
        let (then, now) = (repeated(self), repeated(other));
        let mut compared = HashSet::new();
        let pairs = now.iter().filter_map(|(key, (run, _))| Some([then.get(key)?.0, *run]));
        // A solver's code is compared once, and not for each instance.
        let is_new = |pair: &[Run; 2]| {
            compared.insert(pair.map(|run| (ptr::from_ref(run.solver), ptr::from_ref(run.variant))))
        };
        let runs = pairs.filter(is_new).filter_map(|[then, now]| difference(&then, &now));
        let name = |it: &'_ InstanceRecord| [&it.domain, &it.corpus, &it.name].map(String::clone);
        let known: HashMap<_, _> = self.instances.iter().map(|it| (name(it), it)).collect();
        let instances =
            other.instances.iter().filter_map(|now| change_in(known.get(&name(now))?, now));
        runs.chain(instances).collect()
    }
}

fn differences_in_runs(then: &Experiment, now: &Experiment) -> BTreeSet<String> {
    let mut found = then.conflicts(now);
    let (then, now) = (repeated(then), repeated(now));
    for (verb, more, fewer) in [("added", &now, &then), ("left out", &then, &now)] {
        let extra = more.iter().filter_map(|(key, &(_, repeats))| {
            let shared = fewer.get(key).map_or(0, |&(_, repeats)| repeats);
            (repeats > shared).then(|| (RunKey { repeat: shared, ..key.clone() }, repeats - shared))
        });
        let count: u64 = extra.clone().map(|(_, count)| count).sum();
        if let Some((first, _)) = extra.min() {
            found.insert(format!("runs: {count} are {verb}, such as {first}"));
        }
    }
    found
}

fn change_in(then: &InstanceRecord, now: &InstanceRecord) -> Option<String> {
    let is_same =
        super::Digest::agree([&then.sha256, &then.lf_sha256], [&now.sha256, &now.lf_sha256])
            && (then.solvable, then.shortest) == (now.solvable, now.shortest);
    (!is_same)
        .then(|| format!("instance: {}/{} or its known answer has changed", now.corpus, now.name))
}

fn difference(then: &Run, now: &Run) -> Option<String> {
    let [old_variant, new_variant] = [then, now].map(|run| run.suite.resolved(run.variant));
    let defaults = [(&*then.solver.settings, &*now.solver.settings), (&old_variant, &new_variant)];
    let other_default = defaults.into_iter().find_map(|(old, new)| {
        let (was, is) = (old.differing_from(new), new.differing_from(old));
        (!was.is_empty()).then(|| format!("it had the default {was}, and now has {is}"))
    });
    let other_code = || match (&then.solver.external, &now.solver.external) {
        (Some(then), Some(now)) => then.difference(now),
        (then, now) => (then != now).then(|| "only one is an outside solver".into()),
    };
    if let (Some(old), Some(new)) = (&then.solver.script, &now.solver.script)
        && old != new
    {
        Some(format!("heuristic: {} has changed: {}", new.name, old.difference(new)))
    } else if then.suite.limits != now.suite.limits {
        Some(format!("limits: they were {} and are now {}", then.suite.limits, now.suite.limits))
    } else {
        let what = other_default.or_else(other_code)?;
        Some(format!("solver: {} has changed: {what}", now.solver.algorithm))
    }
}
