//! Candidates go through the ordinary runner, unless the journal has their results already.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::Path,
};

use anyhow::{Result, bail, ensure};

use super::objective::{Objective, Outcome, common_columns};
use crate::{
    input::unknown_name,
    record::{Entry, Journal, Row, Run, RunKey, SolverRecord, Suite},
    runner::{batch::Batch, progress::Progress},
    search::Status,
};

/// What a tuning needs to do runs.
pub(super) struct Bench<'a> {
    pub batch: Batch<'a>,
    pub jobs: usize,
    pub progress: Progress,
}

/// The runs under one set of limits. Each such set has a journal of its own.
pub(super) struct Trials<'a> {
    suite: &'a Suite,
    journal: &'a mut Journal,
    finished: Finished<'a>,
}

struct Finished<'a> {
    objective: &'a Objective,
    results: HashMap<RunKey, (Status, Option<f64>)>,
    /// For the message about a column that no run fills.
    metrics: BTreeSet<String>,
}

impl Finished<'_> {
    fn note(&mut self, Entry { key, result, .. }: Entry) {
        let row = Row::bare(key, result);
        let value = self.objective.read(&row);
        self.results.entry(row.key).or_insert((row.result.status, value));
        self.metrics.extend(row.result.metrics.into_keys());
    }
}

impl<'a> Trials<'a> {
    /// `journal` is the one at `path`.
    pub fn new(
        suite: &'a Suite,
        objective: &'a Objective,
        path: &Path,
        journal: &'a mut Journal,
    ) -> Result<Self> {
        let mut finished =
            Finished { objective, results: HashMap::new(), metrics: BTreeSet::new() };
        Entry::read_all(path, |entry| {
            finished.note(entry);
            Ok(())
        })?;
        Ok(Self { suite, journal, finished })
    }

    /// For each solver, how it did on the cases that could be posed.
    pub fn run(
        &mut self,
        bench: &mut Bench,
        solvers: &[SolverRecord],
        cases: &[Run],
    ) -> Result<Vec<Vec<Outcome>>> {
        let suite = self.suite;
        let runs: Vec<Run> = (cases.iter())
            .flat_map(|case| solvers.iter().map(move |solver| Run { suite, solver, ..*case }))
            .collect();
        let keys: Vec<RunKey> = runs.iter().map(Run::key).collect();
        let mut planned = HashSet::new();
        let missing: Vec<Run> = (runs.iter().zip(&keys))
            .filter(|&(_, key)| !self.finished.results.contains_key(key) && planned.insert(key))
            .map(|(run, _)| *run)
            .collect();
        bench.progress.leave_out(runs.len() - missing.len());
        if !missing.is_empty() {
            let note = |entry| self.finished.note(entry);
            bench.batch.run_noting(
                &missing,
                bench.jobs,
                self.journal,
                &mut bench.progress,
                note,
            )?;
        }
        let results: Option<Vec<_>> =
            keys.iter().map(|key| self.finished.results.get(key)).collect();
        let Some(results) = results else { bail!("interrupted") };
        let mut outcomes = vec![Vec::new(); solvers.len()];
        for (case, results) in cases.iter().zip(results.chunks(solvers.len())) {
            if results.iter().all(|(status, _)| *status == Status::BadInput) {
                continue;
            }
            // Otherwise an outside solver or a script would be tuned to give up at once.
            let is_believed = (case.solver.external.is_none() && case.solver.script.is_none())
                || case.known_solvable() == Some(false);
            for (outcomes, &&(status, value)) in outcomes.iter_mut().zip(results) {
                let solved =
                    status == Status::Solved || (status == Status::Unsolvable && is_believed);
                outcomes.push(Outcome { solved, faulty: status.is_fault(), value });
            }
        }
        Ok(outcomes)
    }

    /// Refuses a column that these runs should have filled.
    pub fn require_column(&self, outcomes: &[Outcome]) -> Result<()> {
        if outcomes.iter().any(|run| run.value.is_some()) || !outcomes.iter().any(|run| run.solved)
        {
            return Ok(());
        }
        let Finished { objective: Objective { column, .. }, metrics, .. } = &self.finished;
        ensure!(common_columns().all(|known| known != column), "the solver reports no `{column}`");
        bail!(unknown_name(
            "column",
            column,
            common_columns().chain(metrics.iter().map(String::as_str))
        ))
    }
}
