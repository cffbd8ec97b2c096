//! Times from different kinds of machine say nothing about the solvers, so they are never compared.

use std::collections::{BTreeSet, HashMap};

use crate::{
    record::{MachineKind, Results, Row},
    search::Limits,
    text::some_of,
};

/// The kinds of machine of each domain and set of limits that has several. Only runs that share
/// both can meet in a table or a chart.
fn mixed<'a>(
    rows: impl Iterator<Item = &'a Row>,
) -> HashMap<(String, Limits), BTreeSet<MachineKind>> {
    let mut kinds: HashMap<_, BTreeSet<&MachineKind>> = HashMap::new();
    for row in rows {
        kinds.entry((&row.key.domain, row.limits)).or_default().extend(&row.machine);
    }
    kinds.retain(|_, kinds| kinds.len() > 1);
    let owned = |kinds: BTreeSet<&MachineKind>| kinds.into_iter().cloned().collect();
    kinds.into_iter().map(|((domain, limits), it)| ((domain.clone(), limits), owned(it))).collect()
}

/// Takes away the times of runs that could meet those of another kind of machine.
pub(crate) fn drop_mixed_times(batches: &mut [Results]) {
    let mixed = mixed(batches.iter().flat_map(|batch| &batch.rows));
    for row in batches.iter_mut().flat_map(|batch| &mut batch.rows) {
        if !mixed.is_empty() && mixed.contains_key(&(row.key.domain.clone(), row.limits)) {
            (row.result.seconds, row.result.cpu_seconds) = (None, None);
        }
    }
}

/// Tells the reader why times are missing, if any are.
pub(crate) fn caveat<'a>(rows: impl Iterator<Item = &'a Row>) -> Option<String> {
    let mixed = mixed(rows);
    let domains = BTreeSet::from_iter(mixed.keys().map(|(domain, _)| domain.as_str()));
    let kinds = BTreeSet::from_iter(mixed.values().flatten().map(|kind| &*kind.0));
    (!mixed.is_empty()).then(|| {
        format!(
            "Runs of {} come from different machines ({}), so their times are not compared, and a \
             time limit did not allow them all the same work. Each batch's runs.csv has the times.",
            some_of(&Vec::from_iter(domains)),
            Vec::from_iter(kinds).join("; ")
        )
    })
}
