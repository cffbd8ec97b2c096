//! The runs of an experiment, and the differences between two batches.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Result, ensure};
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::{Experiment, InstanceRecord, Manifest, RunKey, Shard, SolverRecord, Suite};
use crate::search::Params;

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
    pub fn key(&self) -> RunKey {
        // Threads are part of the solver, so that one experiment can compare several counts.
        let threads = if self.suite.threads > 1 {
            format!(" threads={}", self.suite.threads)
        } else {
            String::new()
        };
        RunKey {
            domain: self.instance.domain.clone(),
            corpus: self.instance.corpus.clone(),
            instance: self.instance.name.clone(),
            variant: self.variant.to_string(),
            algorithm: self.solver.algorithm.clone(),
            heuristic: self.solver.heuristic.clone(),
            params: format!("{}{threads}", self.solver.params).trim_start().into(),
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
            let externals = suite.solvers.iter().filter_map(|solver| solver.external.as_ref());
            ensure!(
                externals.into_iter().all(|external| !external.command.is_empty()),
                "a command is empty"
            );
        }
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
        let mut seen = HashSet::new();
        self.products().into_iter().filter(|run| seen.insert(run.key())).collect()
    }

    /// The runs in the order in which they start. It is shuffled, so that a slow spell of the machine
    /// falls on no one solver, and so that shards are equally heavy.
    pub fn schedule(&self) -> Vec<Run<'_>> {
        let mut runs = self.runs();
        runs.shuffle(&mut ChaCha8Rng::seed_from_u64(self.order_seed));
        runs
    }
}

impl Shard {
    /// This part of a schedule.
    pub fn select<'a>(self, schedule: &[Run<'a>]) -> Vec<Run<'a>> {
        schedule.iter().skip(self.number - 1).step_by(self.count).copied().collect()
    }
}

impl Manifest {
    /// The runs that this folder is for, in the order in which they start.
    pub fn schedule(&self) -> Vec<Run<'_>> {
        let whole = self.experiment.schedule();
        self.shard.map(|shard| shard.select(&whole)).unwrap_or(whole)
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
        let mut unmatched: HashMap<RunKey, Run> =
            self.experiment.runs().into_iter().map(|r| (r.key(), r)).collect();
        let mut added = Vec::new();
        for now in other.experiment.runs() {
            match unmatched.remove(&now.key()) {
                Some(then) => found.extend(difference(&then, &now)),
                None => added.push(now.key()),
            }
        }
        for (verb, keys) in [("added", added), ("left out", unmatched.into_keys().collect())] {
            if let Some(first) = keys.iter().min() {
                found.insert(format!("runs: {} are {verb}, such as {first}", keys.len()));
            }
        }
        found.into_iter().collect()
    }
}

fn difference(then: &Run, now: &Run) -> Option<String> {
    let contents =
        |run: &Run| (run.instance.sha256.clone(), run.instance.solvable, run.instance.shortest);
    let program = |run: &Run| {
        let external = run.solver.external.clone()?;
        let digests: Vec<_> = external.files.into_iter().map(|(_, digest)| digest).collect();
        Some((external.command, external.letters, digests))
    };
    if then.suite.limits != now.suite.limits {
        Some(format!("limits: they were {} and are now {}", then.suite.limits, now.suite.limits))
    } else if contents(then) != contents(now) {
        Some(format!(
            "instance: {}/{} or its known answer has changed",
            now.instance.corpus, now.instance.name
        ))
    } else {
        (program(then) != program(now))
            .then(|| format!("solver: {} has changed", now.solver.algorithm))
    }
}
