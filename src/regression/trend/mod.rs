//! What changed from night to night. Each solver is followed on the runs that the nights share, and
//! a change is put down to the first night on which it shows.

mod exact;
mod night;
mod noisy;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap, HashSet};

use rayon::prelude::*;

use super::trend::night::{Night, RunId, Step, run_id};
use crate::{
    analysis::comparison::{Batch, median_repeat},
    domain::Registry,
    record::Row,
    sort::Sort,
};

pub(crate) const CHANGES_CSV: &str = "changes.csv";

pub(crate) struct Change<'a> {
    pub domain: &'a str,
    pub solver: String,
    pub step: Step,
}

pub(crate) struct Trend<'a> {
    pub history: &'a [Batch<'a>],
    pub changes: Vec<Change<'a>>,
    /// What was left out or judged only in part, and why.
    pub notes: Vec<String>,
}

impl<'a> Trend<'a> {
    /// `unread` says which folders could not be read, and why.
    pub fn of(registry: &Registry, history: &'a [Batch<'a>], unread: &[String]) -> Self {
        let mut solvers: BTreeMap<(&str, String), Vec<Night>> = BTreeMap::new();
        for (number, batch) in history.iter().enumerate() {
            let mut repeats: HashMap<_, BTreeMap<RunId, Vec<&Row>>> = HashMap::new();
            for row @ Row { key, .. } in &batch.results.rows {
                let of_solver = repeats.entry((key.domain.as_str(), key.solver())).or_default();
                of_solver.entry(run_id(row)).or_default().push(row);
            }
            for (solver, runs) in repeats {
                let runs = runs
                    .into_iter()
                    .filter_map(|(id, rows)| Some((id, median_repeat(rows)?)))
                    .collect();
                solvers.entry(solver).or_default().push(Night { number, runs });
            }
        }
        let of_solver = |(&(domain, ref solver), nights): (&(&'a str, String), &Vec<Night>)| {
            let metrics = registry.domain(domain).map_or(&[][..], |domain| domain.info().metrics);
            let steps = exact::steps(nights, metrics).into_iter().chain(noisy::steps(nights));
            steps.map(|step| Change { domain, solver: solver.clone(), step }).collect::<Vec<_>>()
        };
        let mut changes: Vec<Change> = solvers.par_iter().flat_map_iter(of_solver).collect();
        changes.order_by_key(|change| change.step.night);
        let notes = unread.iter().cloned().chain(notes(history, solvers.values())).collect();
        Self { history, changes, notes }
    }
}

fn notes<'a>(history: &[Batch], solvers: impl Iterator<Item = &'a Vec<Night<'a>>>) -> Vec<String> {
    let (mut sharing, mut other_limits) = (HashSet::new(), HashSet::new());
    for nights in solvers {
        let mut last: HashMap<RunId, (usize, &Row)> = HashMap::new();
        for Night { number, runs, .. } in nights {
            for (id, row) in runs {
                if let Some((earlier, before)) = last.insert(*id, (*number, row)) {
                    sharing.extend([earlier, *number]);
                    other_limits.extend((before.limits != row.limits).then_some(*number));
                }
            }
        }
    }
    let mut processors = HashSet::new();
    let note = |(number, Batch { label, results, .. }): (usize, &Batch)| {
        let known = processors.len();
        processors.extend(results.rows.iter().map(|row| row.machine.clone()));
        let is_new_processor = processors.len() > known && number > 0;
        if !sharing.contains(&number) {
            return vec![format!("{label} is left out, as it shares no run with another batch.")];
        }
        let remarks = [
            (
                other_limits.contains(&number),
                "has other limits, so what a limit decided is not judged",
            ),
            (is_new_processor, "is the first on its processor, so its times are not judged"),
            (!results.missing.is_empty(), "is partial, and is judged on the runs that it has"),
        ];
        remarks.iter().filter(|it| it.0).map(|(_, remark)| format!("{label} {remark}.")).collect()
    };
    history.iter().enumerate().flat_map(note).collect()
}
