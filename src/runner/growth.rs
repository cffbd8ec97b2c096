//! Changing a batch after its start: more runs, or another try under a higher limit.

use std::{collections::HashMap, path::Path};

use anyhow::{Result, ensure};
use clap::ValueEnum;

use super::{
    code, defaults,
    edited_scripts::with_scripts_of,
    environment::{checkout_of, own_build},
    folder::{Folder, listed},
};
use crate::{
    domain::Registry,
    record::{Current, Entry, External, JOURNAL, Manifest, Run, RunKey, SharedScript},
    search::{Limits, Status},
};

/// The manifest that the batch in `folder` has once it includes the runs of `wanted`. The runs of a
/// script that has been edited are withdrawn, to be done again.
pub(crate) fn extended(
    registry: &Registry,
    folder: &Path,
    stored: &Manifest,
    wanted: &Manifest,
) -> Result<Manifest> {
    ensure!(
        stored.shard.is_none(),
        "{} holds a shard; merge the shards, and extend the whole",
        folder.display()
    );
    let edited: HashMap<_, _> =
        wanted.experiment.scripts().map(|it| ((&it.domain, &it.name), &it.id)).collect();
    let is_edited =
        |it: &SharedScript| edited.get(&(&it.domain, &it.name)).is_some_and(|&id| *id != it.id);
    let mut renewed = stored.clone();
    renewed.experiment = with_scripts_of(registry, &stored.experiment, &wanted.experiment);
    defaults::record_variants(registry, &mut renewed.experiment);
    if stored.experiment.scripts().any(is_edited) {
        let mut outdated = stored.experiment.runs();
        outdated.retain(|run| run.solver.script.as_ref().is_some_and(is_edited));
        renewed.amend(
            wanted.build.clone(),
            wanted.checkout.clone(),
            outdated.iter().map(Run::key).collect(),
        );
    }
    let stored = &renewed.respelled_as(&wanted.experiment);
    let mut conflicts = stored.experiment.conflicts(&wanted.experiment);
    if conflicts.is_empty() {
        conflicts = code::changes(stored, &wanted.experiment);
    }
    ensure!(
        conflicts.is_empty(),
        "{} cannot be extended, as its own runs would no longer be what the experiment says:\n{}\n\
         Give the batch's limits, or raise them with `run --resume` and --retry; give a changed solver or instance a new name.",
        folder.display(),
        listed(conflicts.iter())
    );
    let mut manifest = stored.clone().labelled(wanted.label.clone());
    manifest.experiment = stored.experiment.extended_by(&wanted.experiment);
    manifest.experiment.validate()?;
    let is_unfinished = || anyhow::Ok(!Folder::peek(folder, &manifest)?.is_empty());
    if stored.build != wanted.build && is_unfinished()?
        || manifest.experiment.count_runs() > stored.experiment.count_runs()
    {
        manifest.amend(wanted.build.clone(), wanted.checkout.clone(), Vec::new());
    }
    Ok(manifest)
}

/// The ways of ending that can be tried again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Retry {
    TimeLimit,
    NodeLimit,
    MemoryLimit,
    Crashed,
}

impl Retry {
    const LIMITS: [Self; 3] = [Self::TimeLimit, Self::NodeLimit, Self::MemoryLimit];

    fn status(self) -> Status {
        [Status::TimeLimit, Status::NodeLimit, Status::MemoryLimit, Status::Crashed][self as usize]
    }

    /// The placeholder by which an outside solver is told its limit.
    fn placeholder(self) -> String {
        self.status().name().replace('-', "_")
    }

    /// Its limit, in any unit.
    fn limit(self, limits: Limits) -> Option<u128> {
        match self {
            Self::TimeLimit => limits.time.map(|time| time.as_nanos()),
            Self::NodeLimit => limits.nodes.map(u128::from),
            Self::MemoryLimit => limits.memory.map(|bytes| bytes.0.into()),
            Self::Crashed => None,
        }
    }
}

/// The manifest with each of `higher` wherever it was lower, and with the runs to repeat withdrawn.
pub(crate) fn retried(
    folder: &Path,
    stored: &Manifest,
    retries: &[Retry],
    higher: Limits,
) -> Result<Manifest> {
    for retry in Retry::LIMITS {
        let name = retry.status();
        match (retries.contains(&retry), retry.limit(higher).is_some()) {
            (true, is_given) => {
                ensure!(is_given, "--retry {name} needs the higher limit, as --{name}")
            }
            (false, is_given) => ensure!(
                !is_given,
                "--{name} needs --retry {name}, or runs that the old limit stopped would show the new one"
            ),
        }
    }
    let mut results = HashMap::new();
    Current::of(stored).read(&folder.join(JOURNAL), |Entry { key, result, .. }| {
        results.entry(key).or_insert((result.ending(), result.was_stopped_by_machine()));
        Ok(())
    })?;
    let is_repeated = |run: &Run| {
        let Some(&(status, was_stopped_by_machine)) = results.get(&run.key()) else { return false };
        let applies = |retry: &Retry| match (retry.limit(run.suite.limits), retry.limit(higher)) {
            (Some(then), Some(now)) => {
                // A solver that is told its limit may end in any other way under another.
                let is_told = |it: &External| it.is_told(&retry.placeholder());
                let may_differ =
                    status == retry.status() || run.solver.external.as_ref().is_some_and(is_told);
                then < now && may_differ
            }
            _ => *retry == Retry::Crashed && status == Status::Crashed,
        };
        was_stopped_by_machine || retries.iter().any(applies)
    };
    let withdrawn: Vec<RunKey> =
        stored.schedule().iter().filter(|run| is_repeated(run)).map(Run::key).collect();
    let mut manifest = stored.clone();
    for Limits { time, nodes, memory, .. } in
        manifest.experiment.suites.iter_mut().map(|suite| &mut suite.limits)
    {
        // No limit is the highest of all.
        *time = time.and((*time).max(higher.time));
        *nodes = nodes.and((*nodes).max(higher.nodes));
        *memory = memory.and((*memory).max(higher.memory));
    }
    let build = own_build()?;
    let goes_on = stored.build != build && !Folder::peek(folder, stored)?.is_empty();
    if !withdrawn.is_empty() || manifest.experiment != stored.experiment || goes_on {
        manifest.amend(build, checkout_of(Path::new(".")), withdrawn);
    }
    Ok(manifest)
}
