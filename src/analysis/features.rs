//! The properties of instances: what their domain reads off them, and the user's own columns of
//! `known.csv`. They come from the record, so a stored batch has them with no solver run.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use rayon::prelude::*;

use crate::{
    domain::{DomainInfo, Registry},
    record::{Archive, Features, InstanceRecord, Results, Row, columns::is_own_column},
};

/// A user's column keeps its name, unless a run has a column of that name.
fn column_name(name: &str, info: &DomainInfo, metrics: &BTreeSet<&str>) -> String {
    let is_taken = is_own_column(name)
        || ["solved", "length_ratio", "batch"].contains(&name)
        || metrics.contains(name)
        || (info.variants_change_answers && info.variants.specs().iter().any(|it| it.name == name))
        || info.features.contains(&name)
        || info.metrics.iter().any(|it| it.name == name);
    if is_taken { format!("known_{name}") } else { name.into() }
}

/// The names of an instance's features, before any run.
pub(crate) fn names(info: &DomainInfo, instance: &InstanceRecord) -> Vec<String> {
    let own = instance.columns.keys().map(|name| column_name(name, info, &BTreeSet::new()));
    info.features.iter().map(|&name| name.into()).chain(own).collect()
}

/// Gives each row the features of its instance.
pub(crate) fn fill_in(registry: &Registry, results: &mut Results) {
    let archive = Archive::open(&results.folder).ok();
    let metrics =
        results.rows.iter().flat_map(|row| row.result.metrics.keys()).map(String::as_str).collect();
    let of_instance = |instance: &InstanceRecord| {
        let domain = registry.domain(&instance.domain).ok();
        let info = domain.map_or(DomainInfo::new("", ""), |it| it.info());
        let source = || {
            archive.as_ref()?.read(instance.archived().filter(|_| !info.features.is_empty())?).ok()
        };
        let values = domain.and_then(|domain| domain.features(&source()?).ok()).unwrap_or_default();
        let declared = info.features.iter().map(|&name| name.to_owned()).zip(values);
        let own = instance
            .columns
            .iter()
            .map(|(name, value)| (column_name(name, &info, &metrics), value.clone()));
        Arc::new(declared.chain(own).collect::<Features>())
    };
    let instances = results.manifest.experiment.instances.par_iter();
    let all: HashMap<_, _> =
        instances.map(|it| ((&it.domain, &it.corpus, &it.name), of_instance(it))).collect();
    for Row { key, features, .. } in &mut results.rows {
        if let Some(found) = all.get(&(&key.domain, &key.corpus, &key.instance)) {
            features.clone_from(found);
        }
    }
}

/// A feature as a number. A time such as 1:20:05 or 12:30 is one of seconds.
pub(crate) fn number(row: &Row, name: &str) -> Option<f64> {
    let mut parts = row.features.get(name)?.split(':');
    parts
        .try_fold(0.0, |sum, part| Some(60.0 * sum + part.trim().parse::<f64>().ok()?))
        .filter(|it| it.is_finite())
}
