//! Times from different kinds of machine, or of a script and a compiled heuristic, say nothing about
//! the solvers, so they are never compared.

use std::collections::{BTreeSet, HashMap};

use crate::{
    record::{MachineKind, Results, Row},
    search::{Limits, Status},
    text::{counted, some_of},
};

/// Where the runs of one domain under one set of limits come from. Only runs that share both can
/// meet in a table or a chart.
#[derive(Default)]
struct Origins<'a> {
    machines: BTreeSet<&'a MachineKind>,
    scripts: BTreeSet<&'a str>,
    has_compiled: bool,
    /// The runs of scripts that a time limit stopped.
    scripts_stopped: usize,
}

impl Origins<'_> {
    fn mixes_machines(&self) -> bool {
        self.machines.len() > 1
    }

    fn mixes_languages(&self) -> bool {
        self.has_compiled && !self.scripts.is_empty()
    }
}

fn mixed<'a>(rows: impl Iterator<Item = &'a Row>) -> HashMap<(&'a str, Limits), Origins<'a>> {
    let mut groups: HashMap<_, Origins> = HashMap::new();
    for row in rows {
        let origins = groups.entry((&*row.key.domain, row.limits)).or_default();
        origins.machines.extend(&row.machine);
        if row.source_hash.is_some() {
            origins.scripts.insert(&row.key.heuristic);
            origins.scripts_stopped += usize::from(row.result.status == Status::TimeLimit);
        } else {
            origins.has_compiled |= !row.is_outside;
        }
    }
    groups.retain(|_, origins| origins.mixes_machines() || origins.mixes_languages());
    groups
}

/// Takes away the times of runs that could meet those of another kind of machine or language.
pub(crate) fn drop_mixed_times(batches: &mut [Results]) {
    let groups = mixed(batches.iter().flat_map(|batch| &batch.rows)).into_keys();
    let groups = Vec::from_iter(groups.map(|(domain, limits)| (domain.to_owned(), limits)));
    for row in batches.iter_mut().flat_map(|batch| &mut batch.rows) {
        if groups.iter().any(|(domain, limits)| (domain, *limits) == (&row.key.domain, row.limits))
        {
            (row.result.seconds, row.result.cpu_seconds) = (None, None);
        }
    }
}

/// Tells the reader why times are missing, if any are.
pub(crate) fn caveats<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<String> {
    let (mixed, mut caveats) = (mixed(rows), Vec::new());
    let by_machine = || mixed.iter().filter(|(_, origins)| origins.mixes_machines());
    let domains = BTreeSet::from_iter(by_machine().map(|((domain, _), _)| *domain));
    if !domains.is_empty() {
        let kinds = by_machine().flat_map(|(_, origins)| &origins.machines).map(|kind| &*kind.0);
        caveats.push(format!(
            "Runs of {} come from different machines ({}), so their times are not compared, and a \
             time limit did not allow them all the same work. Each batch's runs.csv has the times.",
            some_of(&Vec::from_iter(domains)),
            Vec::from_iter(BTreeSet::from_iter(kinds)).join("; ")
        ));
    }
    let by_language = || mixed.values().filter(|origins| origins.mixes_languages());
    let scripts =
        BTreeSet::from_iter(by_language().flat_map(|origins| origins.scripts.iter().copied()));
    if !scripts.is_empty() {
        caveats.push(format!(
            "Times are not compared where a script ({}) meets compiled solvers; runs.csv has them.",
            some_of(&Vec::from_iter(scripts))
        ));
    }
    if let stopped @ 1.. = by_language().map(|origins| origins.scripts_stopped).sum() {
        caveats.push(format!(
            "A time limit stopped {} of a script. These count as unsolved, but by nodes it is called \
             worse only for those that it had expanded by then. Limit nodes, and allow more time.",
            counted(stopped, "run")
        ));
    }
    caveats
}
