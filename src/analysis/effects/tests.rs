//! Simulated batches, in which `prune` halves the nodes on every second instance and `leaps` does nothing.

use std::{collections::BTreeMap, sync::Arc};

use rand::RngExt;
use rayon::prelude::*;

use super::*;
use crate::{
    analysis::{Batch, Filter, IgnoredSettings, Sources},
    domain::Registry,
    record::{Manifest, Results, RunKey, RunResult},
    search::{Status, seeded},
};

const BATCHES: u64 = 400;

fn simulated(registry: &Registry, seed: u64, instances: usize) -> Vec<Effect> {
    let (mut random, mut rows) = (seeded(seed, instances as u64), Vec::new());
    for instance in 0..instances {
        let size = libm::exp10(random.random_range(3.0..6.0));
        for (prune, leaps) in [(false, false), (true, false), (false, true), (true, true)] {
            let noise: f64 = (0..12).map(|_| random.random_range(-0.15..0.15)).sum();
            let nodes =
                size * libm::exp(noise) * if prune && instance % 2 == 0 { 0.5 } else { 1.0 };
            let params = format!("leaps={leaps} prune={prune}").into();
            let key = RunKey {
                domain: "sokobond".into(),
                instance: instance.to_string(),
                algorithm: "a".into(),
                params,
                ..RunKey::default()
            };
            let row = Row::bare(
                key,
                RunResult { expanded: Some(nodes as u64), ..RunResult::new(Status::Solved) },
            );
            rows.push(Row {
                features: Arc::new([("odd".into(), (instance % 2).to_string())].into()),
                ..row
            });
        }
    }
    let (missing, elsewhere, manifest) = (Vec::new(), Vec::new(), Manifest::default());
    let ignored = [IgnoredSettings::of(registry, &manifest.experiment, None)];
    let results = [Results {
        folder: "x".into(),
        manifest,
        rows,
        is_partial: false,
        missing,
        elsewhere,
        withdrawn: 0,
    }];
    let (batches, names) = (&Batch::labelled(&results, &ignored), &BTreeMap::new());
    let comparison = &Sources { registry, batches, solvers: None, baseline: None, names }
        .comparisons(Filter::default())[0];
    effects(
        comparison,
        &Quantity::named("expanded", &comparison.info),
        Some(&Dimension::named("odd", comparison)),
        &|_| true,
    )
}

#[test]
fn intervals_cover_planted_effects_and_an_idle_factor_is_seldom_significant() {
    let registry = Registry::builtin();
    for instances in [12, 60] {
        let batch = |seed| {
            let effects = simulated(&registry, seed, instances);
            assert_eq!(effects.len(), 6);
            let covers = |it: &Effect| {
                let truth = match (&*it.factor, it.group.as_deref()) {
                    ("prune", None) => 0.5_f64.sqrt(),
                    ("prune", Some("0")) => 0.5,
                    _ => 1.0,
                };
                it.difference
                    .unwrap()
                    .ratio()
                    .1
                    .is_some_and(|[low, high]| (low..=high).contains(&truth))
            };
            ["prune", "leaps"]
                .map(|factor| effects.iter().filter(|it| it.factor == factor).all(covers))
        };
        let all: Vec<_> = (0..BATCHES).into_par_iter().map(batch).collect();
        let [covered, quiet] =
            [0, 1].map(|n| all.iter().filter(|it| it[n]).count() as f64 / BATCHES as f64);
        println!("{instances} instances: {covered} covered, {} falsely significant", 1.0 - quiet);
        assert!(covered >= 0.92 && quiet >= 0.935, "{instances}: {covered} {quiet}");
    }
}
