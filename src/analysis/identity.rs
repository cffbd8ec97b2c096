//! Which runs of two batches are the same run. Their settings decide, defaults included, and not how
//! an experiment spelled them.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use crate::{
    domain::Registry,
    input::composed,
    record::{Chosen, Resolved, Row, RunKey},
    search::Params,
};

/// Gives this build's defaults to the settings that the rows' format or build did not store.
pub(crate) fn complete(registry: &Registry, rows: &mut [Row]) {
    let (mut solvers, mut variants) = (HashMap::new(), HashMap::new());
    for Row { key, settings, variant_defaults, .. } in rows {
        let Ok(domain) = registry.domain(&key.domain) else { continue };
        let completed = || {
            let catalog = domain.catalog();
            let algorithm = catalog.algorithm(&key.algorithm).ok();
            let offered = algorithm.map(|it| catalog.settings_of(&it, &key.heuristic));
            let here = offered.map(|it| it.resolved(&key.params.values));
            Arc::new(Params::clone(settings).or(&here.unwrap_or_default()))
        };
        let solver = (&key.domain, &key.algorithm, &key.heuristic, &key.params, settings.clone());
        *settings = solvers.entry(solver).or_insert_with(completed).clone();
        let completed = || {
            let here = domain.catalog().variant_settings().resolved(&Params::default());
            Arc::new(
                Params::clone(variant_defaults)
                    .or(&Params::of_key(domain.info().unrecorded_variant))
                    .or(&here),
            )
        };
        let variant = (&key.domain, variant_defaults.clone());
        *variant_defaults = variants.entry(variant).or_insert_with(completed).clone();
    }
}

/// Respells the keys of `rows`, so that each equals a key of `reference` only if it is the same run.
pub(crate) fn align(registry: &Registry, rows: &mut [Row], reference: &mut [Row]) {
    for side in [&mut *rows, &mut *reference] {
        complete(registry, side);
    }
    let mut unmatched: HashMap<&RunKey, &Row> = reference.iter().map(|it| (&it.key, it)).collect();
    let mut left_over = Vec::new();
    for row in rows.iter_mut() {
        match unmatched.get(&row.key) {
            Some(namesake) if write_out_differences(row, namesake) => left_over.push(row),
            Some(_) => _ = unmatched.remove(&row.key),
            None => left_over.push(row),
        }
    }
    let mut candidates: HashMap<RunKey, Vec<&Row>> = HashMap::new();
    for other in reference.iter().filter(|it| unmatched.contains_key(&it.key)) {
        candidates.entry(without_settings(&other.key)).or_default().push(other);
    }
    let mut taken = HashSet::new();
    for row in left_over {
        let mut others = candidates.get(&without_settings(&row.key)).into_iter().flatten();
        if let Some(twin) = others.find(|it| is_same_run(row, it) && taken.insert(&it.key)) {
            row.key = twin.key.clone();
        }
    }
}

/// Adds to the row's key each default in which it differs from `other`, and tells if there was any.
fn write_out_differences(row: &mut Row, other: &Row) -> bool {
    if (&row.settings, &row.variant_defaults) == (&other.settings, &other.variant_defaults) {
        return false;
    }
    let settings = row.settings.differing_from(&other.settings);
    let variant = row.variant().differing_from(&other.variant());
    let differs = !settings.is_empty() || !variant.is_empty();
    for (chosen, values) in [(&mut row.key.params, settings), (&mut row.key.variant, variant)] {
        if !values.is_empty() {
            *chosen = values.or(&chosen.values).into();
        }
    }
    differs
}

fn without_settings(key: &RunKey) -> RunKey {
    let (corpus, instance) = (composed(&key.corpus), composed(&key.instance));
    RunKey {
        corpus,
        instance,
        variant: Chosen::default(),
        params: Chosen::default(),
        ..key.clone()
    }
}

fn is_same_run(one: &Row, other: &Row) -> bool {
    let agree = |chosen: [&Chosen; 2], all: [&Params; 2]| {
        let [own, others] = chosen.map(|it| &it.values);
        match all.map(Params::is_empty) {
            // An outside solver's parameters are free text, and have no defaults.
            [true, true] => chosen[0] == chosen[1],
            _ => Resolved { chosen: own, all: all[0] }
                .agrees_with(Resolved { chosen: others, all: all[1] }),
        }
    };
    one.threads == other.threads
        && agree([&one.key.params, &other.key.params], [&one.settings, &other.settings])
        && agree([&one.key.variant, &other.key.variant], [&one.variant(), &other.variant()])
}
