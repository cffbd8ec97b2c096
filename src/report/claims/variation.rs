//! What makes an instance hard: which factors its rating varies with, and whether people agree.

use std::collections::BTreeSet;

use super::claim::{Answer, Number};
use crate::{
    analysis::{Comparison, FEWEST_INSTANCES, ratings::Ratings},
    text::{counted, some_of},
};

/// From the comparison in which the most of `variants` vary.
pub(super) fn shares(
    all: &[&Comparison],
    rating: &str,
    variants: &[&str],
    instance: &str,
) -> Option<Answer> {
    let of = |it: &&Comparison| {
        Some((
            it.name.clone(),
            it.title(),
            Ratings::of(it, rating, variants.first()?)?.variation(variants)?,
        ))
    };
    let (name, title, (instances, shares)) = all
        .iter()
        .filter_map(of)
        .max_by_key(|(.., (instances, shares))| (shares.len(), *instances))?;
    let label = |name: &str| if name == "instance" { instance.to_owned() } else { name.into() };
    let parts = Vec::from_iter(
        shares.iter().map(|(name, share)| format!("{:.0}% to {}", 100.0 * share, label(name))),
    );
    let noun = rating.replace('_', " ");
    let rest = 100.0 * (1.0 - shares.iter().map(|it| it.1).sum::<f64>());
    let fixed = Vec::from_iter(
        variants.iter().copied().filter(|name| shares.iter().all(|it| it.0 != *name)),
    );
    let method = format!(
        "Shares of the variance of the logarithm of {noun}, over {} of {title}.",
        counted(instances, "instance")
    );
    let notes = [
        Some(format!(
            "The other {:.0}% comes from how these combine, and from anything else that varied.",
            rest.max(0.0)
        )),
        (!fixed.is_empty()).then(|| format!("This batch does not vary {}.", some_of(&fixed))),
        Some(method.clone()),
    ];
    Some(Answer {
        sentence: format!(
            "The variation in {noun} is due {}.",
            some_of(&Vec::from_iter(parts.iter().map(String::as_str)))
        ),
        notes: notes.into_iter().flatten().collect(),
        comparisons: vec![name],
        instances,
        quantity: "share of the variance".into(),
        method,
        numbers: shares
            .iter()
            .map(|(name, value)| Number {
                label: label(name),
                value: *value,
                instances,
                ..Number::default()
            })
            .collect(),
        ..Answer::default()
    })
}

/// For each numeric column of the user's: its rank correlation with the rating, and with the size.
pub(super) fn agreement(
    all: &[&Comparison],
    rating: &str,
    variant: &str,
    size: &str,
) -> Option<Answer> {
    all.iter().find_map(|comparison| {
        let ratings = Ratings::of(comparison, rating, variant)?;
        let names =
            comparison.solvers.iter().flat_map(|it| &it.rows).flat_map(|row| row.features.keys());
        let columns = BTreeSet::from_iter(
            names.filter(|name| !comparison.info.features.contains(&name.as_str())),
        );
        let (mut numbers, mut parts) = (Vec::new(), Vec::new());
        for column in columns {
            let [with_rating, with_size] = [rating, size].map(|metric| {
                ratings.correlation(column, metric).filter(|it| it.0 >= FEWEST_INSTANCES)
            });
            let Some((instances, rho)) = with_rating else { continue };
            let other = with_size.map_or(format!(", and {size} do not vary"), |(_, rho)| {
                format!(", and {rho:.2} with {size}")
            });
            parts.push(format!(
                "{column} has a rank correlation of {rho:.2} with {}{other}, on {}",
                rating.replace('_', " "),
                counted(instances, "instance")
            ));
            let number = |(metric, found): (&str, Option<(usize, f64)>)| {
                Some(Number {
                    label: format!("{column} with {metric}"),
                    value: found?.1,
                    instances,
                    ..Number::default()
                })
            };
            numbers
                .extend([(rating, with_rating), (size, with_size)].into_iter().filter_map(number));
        }
        let method = format!(
            "Spearman's coefficient, under the default {variant}, on {}.",
            comparison.title()
        );
        Some(Answer {
            instances: numbers.iter().map(|it| it.instances).max()?,
            sentence: parts.join("; ") + ".",
            notes: vec![method.clone()],
            comparisons: vec![comparison.name.clone()],
            quantity: "rank correlation".into(),
            method,
            numbers,
            ..Answer::default()
        })
    })
}
