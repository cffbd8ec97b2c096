//! A claim made from a sample of levels must hold on all of them.
//!
//! `tests/samples/core.csv` has some columns of a batch of every solver on `core`, with 20,000 nodes
//! each. Set `REPLICATION_BATCH` to test another results folder.

use std::{collections::BTreeMap, path::PathBuf};

use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::{Answer, solvers};
use crate::{
    analysis::{Batch, Comparison, Filter, IgnoredSettings, Sources},
    domain::Registry,
    record::Results,
    search::seeded,
};

const SAMPLES: u64 = 200;
const CLASSIC: &[&str] = &["manhattan", "prioritise-electrons", "minimise-electrons"];

fn answers(comparison: &Comparison) -> [Option<Answer>; 4] {
    let all = &[comparison];
    let heuristics = |algorithm| solvers::heuristics(all, algorithm, CLASSIC);
    [solvers::best_proving(all), solvers::best(all), heuristics("astar"), heuristics("greedy")]
}

#[test]
fn a_samples_best_solvers_seldom_leave_out_the_best_of_all() {
    let other = std::env::var_os("REPLICATION_BATCH").map(PathBuf::from);
    let core = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/samples/core.csv");
    let (results, registry) =
        ([Results::read_any(other.as_ref().unwrap_or(&core)).unwrap()], &Registry::builtin());
    let ignored = [IgnoredSettings::of(registry, &results[0].manifest.experiment, None)];
    let (batches, names) = (&Batch::labelled(&results, &ignored), &BTreeMap::new());
    let all = Sources { registry, batches, solvers: None, baseline: None, names }
        .comparisons(Filter::default());
    let whole = all.iter().find(|it| !it.is_measurement).unwrap();
    let truths = answers(whole).map(|answer| answer.unwrap().best);
    println!("{truths:?}");
    if other.is_none() {
        assert!(truths[2..].iter().flatten().all(|label| !label.ends_with("prioritise-electrons")));
    }
    let ids = Vec::from_iter(whole.solvers.iter().map(|it| it.id.as_str()));
    for size in [8, 15, 40] {
        let best_of = |seed| {
            let keys =
                Vec::from_iter(whole.puzzles.sample(&mut seeded(seed, size as u64), size).copied());
            let found = answers(&Comparison::pooled(&[whole], &ids, &|key| {
                keys.iter().any(|it| it.instance == key.instance)
            }));
            found.map(|answer| answer.map(|it| it.best))
        };
        let bests: Vec<_> = (0..SAMPLES).into_par_iter().map(best_of).collect();
        let of_question = |n: usize| bests.iter().filter_map(move |sample| sample[n].as_ref());
        let counts =
            [0, 1, 2, 3].map(|n| of_question(n).filter(|it| !it.contains(&truths[n][0])).count());
        let ties =
            [0, 1, 2, 3].map(|n| of_question(n).map(Vec::len).sum::<usize>() / SAMPLES as usize);
        println!("{size} levels: {counts:?} of {SAMPLES} miss, with {ties:?} solvers in `best`");
        assert!(
            counts.iter().all(|&count| count as f64 <= 0.065 * SAMPLES as f64),
            "{size}: {counts:?}"
        );
    }
}
