//! Whether a built-in solver is still the one that made a batch's stored results.
//!
//! Its code is part of the program, so every new build has another hash. But its runs are
//! deterministic, so doing a few of them again shows whether it has changed.

use std::{collections::HashMap, path::Path, sync::atomic::AtomicBool};

use anyhow::{Context, Result, ensure};

use super::batch::Batch;
use crate::{
    record::{Current, Entry, JOURNAL, Manifest, Run, RunResult},
    search::Status,
    sort::Sort,
};

const RUNS_PER_SOLVER: usize = 4;
/// Of the runs that are as quick as this, those with the most nodes tell most.
const QUICK_SECONDS: f64 = 0.25;

/// What is the same on every machine, unless a time or memory limit stopped the run.
fn outcome(result: &RunResult) -> Option<(Status, [Option<u64>; 3])> {
    let has_ended = result.ending().is_settled()
        || matches!(result.ending(), Status::Incomplete | Status::NodeLimit);
    has_ended.then_some((result.status, [result.cost, result.expanded, result.generated]))
}

/// Refuses a solver that `is_used` whose results in `folder` are not what it gives now.
pub(crate) fn require_same_results(
    batch: &Batch,
    folder: &Path,
    manifest: &Manifest,
    is_used: impl Fn(&Run) -> bool,
) -> Result<()> {
    let mut runs = manifest.experiment.runs();
    runs.retain(|run| run.solver.external.is_none() && run.suite.threads == 1 && is_used(run));
    let planned: HashMap<_, _> = runs.into_iter().map(|run| (run.key(), run)).collect();
    let mut by_solver: HashMap<_, Vec<(Run, RunResult)>> = HashMap::new();
    let is_quick = |result: &RunResult| result.seconds <= Some(QUICK_SECONDS);
    Current::of(manifest).read(&folder.join(JOURNAL), |Entry { key, result, .. }| {
        if let Some(&run) =
            planned.get(&key).filter(|_| key.repeat == 0 && outcome(&result).is_some())
        {
            let chosen = by_solver.entry((key.domain.clone(), key.solver())).or_default();
            chosen.push((run, result));
            chosen.order_by_key(|(_, it)| {
                if is_quick(it) { (0, it.expanded.map(|n| !n)) } else { (1, it.expanded) }
            });
            let quick = chosen.iter().filter(|(_, result)| is_quick(result)).count();
            chosen.truncate(quick.clamp(1, RUNS_PER_SOLVER));
        }
        Ok(())
    })?;
    let failed = AtomicBool::new(false);
    let mut slot = batch.slot(&failed)?;
    for (run, stored) in by_solver.values().flatten() {
        let again = slot.perform(run, batch.program)?.context("interrupted")?;
        let describe =
            |it: &RunResult| format!("{} with {} nodes", it.status, it.expanded.unwrap_or(0));
        ensure!(
            outcome(&again).is_none_or(|now| Some(now) == outcome(stored)),
            "the solver {} has changed since the batch began: {} was {}, and is now {}\n\
             Give the changed solver a new name, or start a new batch.",
            run.key().solver(),
            run.key().posed(),
            describe(stored),
            describe(&again)
        );
    }
    Ok(())
}
