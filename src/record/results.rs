//! A results folder, read: the journal's results in plan order, checked against one another.

use std::{
    collections::{BTreeSet, HashSet},
    path::{Path, PathBuf},
};

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{
    Current, Entry, JOURNAL, Manifest, Proof, Redaction, Row, Run, RunKey, row::UNCONFIRMED,
};
use crate::search::{Limits, Status};

/// Longer answers stay in the journal, so that a report's memory does not depend on them.
const LONGEST_LOADED_ANSWER: usize = 32_000;

/// A results folder, read. Its rows hold nothing that may not be published.
pub(crate) struct Results {
    pub folder: PathBuf,
    pub manifest: Manifest,
    /// The finished runs, in plan order.
    pub rows: Vec<Row>,
    /// Whether it lacks runs of its experiment.
    pub is_partial: bool,
    /// The runs that are not done, with their limits.
    pub missing: Vec<(RunKey, Limits)>,
    /// Likewise, the runs that belong to other shards.
    pub elsewhere: Vec<(RunKey, Limits)>,
    /// How many of the missing runs had a result, which a retry has withdrawn.
    pub withdrawn: usize,
}

impl Results {
    pub fn read(folder: &Path) -> Result<Self> {
        Self::read_with(folder, &[])
    }

    /// Also with the results in `further` journals, which are not yet in the folder's own.
    pub fn read_with(folder: &Path, further: &[PathBuf]) -> Result<Self> {
        let manifest = Manifest::read(folder)?;
        super::require_journal(folder)?;
        let mut finished = FxHashMap::default();
        let current = Current::of(&manifest);
        let mut hosts = BTreeSet::from([manifest.machine.host.clone()]);
        let mut add = |mut entry: Entry| {
            hosts.insert(entry.host);
            entry.result.output = None;
            entry.result.answer.take_if(|answer| answer.len() > LONGEST_LOADED_ANSWER);
            let found = (entry.result, entry.build, entry.machine);
            finished.entry(entry.key).or_insert_with(|| Box::new(found));
            Ok(())
        };
        for journal in [&folder.join(JOURNAL)].into_iter().chain(further) {
            current.read(journal, &mut add)?;
        }
        let in_shard: Option<HashSet<RunKey>> =
            manifest.shard.map(|_| manifest.schedule().iter().map(Run::key).collect());
        let (mut rows, mut missing, mut elsewhere) = (Vec::new(), Vec::new(), Vec::new());
        let runs = manifest.experiment.runs();
        let keys: Vec<RunKey> = runs.par_iter().map(Run::key).collect();
        rows.reserve(finished.len());
        for (run, key) in runs.into_iter().zip(keys) {
            match finished.remove(&key).map(|found| *found) {
                Some((result, build, machine)) => {
                    rows.push(Row { build, machine, ..Row::new(key, &run, result) });
                }
                None if in_shard.as_ref().is_none_or(|keys| keys.contains(&key)) => {
                    missing.push((key, run.suite.limits))
                }
                None => elsewhere.push((key, run.suite.limits)),
            }
        }
        let measured = rows.len();
        rows.extend(Proof::read_all(folder)?.into_iter().map(|it| Row::bare(it.key, it.result)));
        cross_check(&mut rows);
        rows.truncate(measured);
        let withdrawn = missing.iter().filter(|(key, _)| current.was_withdrawn(key)).count();
        // Older builds stored their messages as they were.
        let commands = manifest.experiment.externals().map(|(_, external)| external);
        let redaction = Redaction::of_this_machine()
            .with_home(manifest.machine.home.as_deref())
            .with_hosts(hosts)
            .with_commands(commands);
        rows.iter_mut().for_each(|row| redaction.apply_to_row(row));
        missing.iter_mut().chain(&mut elsewhere).for_each(|(key, _)| redaction.apply_to_key(key));
        let is_partial = !(missing.is_empty() && elsewhere.is_empty());
        Ok(Self {
            folder: folder.to_owned(),
            manifest,
            rows,
            is_partial,
            missing,
            elsewhere,
            withdrawn,
        })
    }

    pub fn has_faults(&self) -> bool {
        self.rows.iter().any(|row| row.result.status.is_fault())
    }
}

/// A claim that there is no answer, or no shorter one, cannot be checked alone. But it falls to any
/// checked answer to the same puzzle, and a built-in proof that stands gives the shortest length. A
/// built-in proof that there is none confirms an outside solver's word.
fn cross_check(rows: &mut [Row]) {
    let mut puzzles: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, Row { key, .. }) in rows.iter().enumerate() {
        puzzles
            .entry((&key.domain, &key.corpus, &key.instance, &key.variant, key.seed))
            .or_default()
            .push(index);
    }
    for members in puzzles.into_values().collect::<Vec<_>>() {
        let is_proof = |row: &Row| row.result.status == Status::Unsolvable && row.is_solved();
        if members.iter().any(|&index| is_proof(&rows[index])) {
            for &index in &members {
                rows[index].result.detail.take_if(|detail| detail == UNCONFIRMED);
            }
        }
        let solved = members
            .iter()
            .map(|&index| &rows[index])
            .filter(|row| row.result.status == Status::Solved);
        let Some(best) = solved.min_by_key(|row| row.result.cost) else { continue };
        let (witness, cost) = (best.key.solver(), best.result.cost);
        for &index in &members {
            rows[index].result.confront(&witness, cost);
        }
        let is_proof = |row: &Row| row.result.optimal == Some(true) && !row.only_claims();
        let proved = members.iter().any(|&index| is_proof(&rows[index]));
        for &index in members.iter().filter(|_| proved) {
            rows[index].shortest = cost;
            rows[index].result.detail.take_if(|detail| detail == UNCONFIRMED);
        }
    }
}
