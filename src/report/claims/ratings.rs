//! Answers about the instances, from the runs that rated them.

use std::collections::HashMap;

use crate::{
    analysis::{ALPHA, Comparison, FEWEST_INSTANCES, mean, mean_interval},
    sort::Sort,
    text::{counted, figure},
};

const NAMED: usize = 3;

/// A puzzle's rating, and how it was posed.
struct Rated {
    rating: Option<f64>,
    /// Of the variant in question.
    value: String,
    is_default: bool,
    /// The other settings of its variant.
    rest: String,
}

fn rated(comparison: &Comparison, rating: &str, variant: &str) -> Option<Vec<Rated>> {
    let spec = comparison.info.variants.specs().into_iter().find(|spec| spec.name == variant)?;
    let of_puzzle = |(key, run): (&&crate::record::RunKey, &Option<&crate::record::Row>)| {
        let params = key.variant.values.clone();
        let value: String = run.map_or_else(|| params.get(&spec), |row| row.variant().get(&spec));
        Rated {
            rating: run
                .filter(|row| row.is_solved())
                .and_then(|row| row.result.metrics.get(rating).copied()),
            is_default: value == spec.default_value(),
            value,
            rest: params.without(&[variant]).to_string(),
        }
    };
    Some(comparison.puzzles.iter().zip(&comparison.solvers.first()?.runs).map(of_puzzle).collect())
}

pub(super) fn hardest(comparison: &Comparison, rating: &str, variant: &str) -> Option<String> {
    let rated = rated(comparison, rating, variant)?;
    let rest = &rated.iter().find(|it| it.is_default)?.rest;
    let of_instance = |puzzles: &Vec<usize>| {
        let own = puzzles
            .iter()
            .map(|&puzzle| &rated[puzzle])
            .filter(|it| it.is_default && it.rest == *rest);
        Some((mean(own.filter_map(|it| it.rating))?, &comparison.puzzles[puzzles[0]].instance))
    };
    let mut all: Vec<(f64, &String)> =
        comparison.instances.iter().filter_map(of_instance).collect();
    all.order_by(|a, b| b.0.total_cmp(&a.0));
    let (easiest, harder) = all.split_last().filter(|(_, harder)| !harder.is_empty())?;
    let named = |(rating, name): &(f64, &String)| format!("{name} ({})", figure(*rating));
    let hardest: Vec<String> = harder.iter().take(NAMED).map(named).collect();
    let (hardest, noun) = (hardest.join(", "), rating.replace('_', " "));
    let mut text = format!("{hardest}, in {noun}. The easiest is {}.", named(easiest));
    let unrated = comparison.instances.len() - all.len();
    if unrated > 0 {
        text += &format!(" {} got no rating, and may be harder.", counted(unrated, "instance"));
    }
    Some(text)
}

pub(super) fn handicap(comparison: &Comparison, rating: &str, variant: &str) -> Option<String> {
    let rated = rated(comparison, rating, variant)?;
    let twin_key = |puzzle: usize| {
        let key = comparison.puzzles[puzzle];
        (&key.corpus, &key.instance, key.seed, &rated[puzzle].rest)
    };
    let plain: HashMap<_, f64> = (0..rated.len())
        .filter(|&n| rated[n].is_default)
        .filter_map(|n| Some((twin_key(n), rated[n].rating?)))
        .collect();
    let mut values: Vec<&String> = Vec::new();
    for it in rated.iter().filter(|it| !it.is_default) {
        values.extend((!values.contains(&&it.value)).then_some(&it.value));
    }
    let describe = |value: &&String| {
        let logs = comparison.fold(|puzzle| {
            let own = rated[puzzle].rating.filter(|_| rated[puzzle].value == **value)?;
            Some(libm::log(own / plain.get(&twin_key(puzzle))?)).filter(|log| log.is_finite())
        });
        let ratio = figure(libm::exp(mean(logs.iter().copied())?));
        let interval = mean_interval(&logs, ALPHA / values.len() as f64)
            .filter(|_| logs.len() >= FEWEST_INSTANCES);
        let interval = interval.map(|ends| ends.map(|end| figure(libm::exp(end))));
        let interval = interval
            .map_or("too few instances for an interval".into(), |[low, high]| {
                format!("{low} to {high}")
            });
        let most = figure(libm::exp(logs.iter().copied().fold(f64::MIN, f64::max)));
        Some(format!("{value} {ratio}× ({interval}; at most {most}×)"))
    };
    let parts: Vec<String> = values.iter().filter_map(describe).collect();
    let noun = rating.replace('_', " ");
    (!parts.is_empty()).then(|| {
        format!(
            "Typically, in {noun}: {}. An interval that includes 1 shows no handicap.",
            parts.join(", ")
        )
    })
}
