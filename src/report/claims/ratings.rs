//! Answers about the instances, from the runs that rated them.

use std::cmp::Reverse;

use super::{
    claim::{Answer, Number},
    wording::with_interval,
};
use crate::{
    analysis::{
        Comparison, FEWEST_INSTANCES,
        ratings::{Effect, Ratings},
    },
    sort::Sort,
    text::{counted, figure, some_of},
};

const NAMED: usize = 3;

/// The answer of the comparison with the most instances that has one.
fn from_largest(
    all: &[&Comparison],
    answer: impl Fn(&Comparison) -> Option<Answer>,
) -> Option<Answer> {
    let mut ordered = all.to_vec();
    ordered.order_by_key(|it| Reverse((it.instances.len(), it.puzzles.len())));
    ordered
        .into_iter()
        .find_map(|it| Some(Answer { comparisons: vec![it.name.clone()], ..answer(it)? }))
}

fn coverage(comparison: &Comparison, ratings: &Ratings) -> String {
    let variants = Vec::from_iter(ratings.other_variants().into_iter().filter(|it| !it.is_empty()));
    let variants =
        if variants.is_empty() { String::new() } else { format!(", over {}", variants.join("; ")) };
    format!("This covers {}{variants}.", comparison.title())
}

pub(super) fn hardest(all: &[&Comparison], rating: &str, variant: &str) -> Option<Answer> {
    from_largest(all, |comparison| {
        let ratings = Ratings::of(comparison, rating, variant)?;
        let (rated, noun) = (ratings.by_instance(), rating.replace('_', " "));
        let (easiest, harder) = rated.split_last().filter(|(_, harder)| !harder.is_empty())?;
        let named = |(name, rating): &(&str, f64)| format!("{name} ({})", figure(*rating));
        let hardest = Vec::from_iter(harder.iter().take(NAMED).map(named));
        let hardest = some_of(&Vec::from_iter(hardest.iter().map(String::as_str)));
        let unrated = Some(comparison.instances.len() - rated.len()).filter(|&it| it > 0);
        let unrated = unrated
            .map(|it| format!("{} lacked a rating, and may be harder.", counted(it, "instance")));
        let number = |&(name, value): &(&str, f64)| Number {
            label: name.into(),
            value,
            instances: 1,
            ..Number::default()
        };
        Some(Answer {
            sentence: format!(
                "Of {}, the most {noun} went to {hardest}, and the fewest to {}.",
                rated.len(),
                named(easiest)
            ),
            notes: unrated.into_iter().chain([coverage(comparison, &ratings)]).collect(),
            instances: rated.len(),
            method: format!(
                "Means under the default {variant}. {}",
                coverage(comparison, &ratings)
            ),
            quantity: noun,
            numbers: rated.iter().map(number).collect(),
            ..Answer::default()
        })
    })
}

pub(super) fn effect(
    all: &[&Comparison],
    rating: &str,
    variant: &str,
    unaffected: &str,
) -> Option<Answer> {
    from_largest(all, |comparison| {
        let ratings = Ratings::of(comparison, rating, variant)?;
        let (effects, noun) = (ratings.effects(unaffected), rating.replace('_', " "));
        let worst = effects.iter().max_by(|a, b| a.most.total_cmp(&b.most))?;
        let is_shown = |it: &&Effect| {
            it.difference.interval.is_some_and(|[low, high]| low > 0.0 || high < 0.0)
        };
        let (shown, open): (Vec<&Effect>, Vec<_>) = effects.iter().partition(is_shown);
        let shown = Vec::from_iter(shown.iter().map(|it| {
            format!("{} for {}", with_interval(it.difference.ratio(), " times"), it.value)
        }));
        let open = some_of(&Vec::from_iter(open.iter().map(|it| it.value.as_str())));
        let instances = effects.iter().map(|it| it.difference.instances).max()?;
        let sentence = match (shown.is_empty(), open.is_empty()) {
            _ if instances < FEWEST_INSTANCES => {
                format!("An effect is not shown, since a test takes {FEWEST_INSTANCES} instances.")
            }
            (true, _) => format!("An effect is not shown for {open}."),
            (false, true) => format!("The {noun} are {}.", shown.join(", ")),
            (false, false) => {
                format!("The {noun} are {}; an effect is not shown for {open}.", shown.join(", "))
            }
        };
        let left_out = Some(ratings.count_flagged(unaffected)).filter(|&it| it > 0);
        let left_out = left_out.map(|it| {
            format!(
                "It leaves out {}, which {variant} cannot change.",
                counted(it, &unaffected.replace('_', " "))
            )
        });
        let most = format!(
            "The largest ratio on any one puzzle is {}, for {}.",
            figure(worst.most),
            worst.value
        );
        let number = |Effect { value: label, difference, .. }: &Effect| {
            let (value, interval) = difference.ratio();
            Number {
                label: label.clone(),
                value,
                interval,
                instances: difference.instances,
                ..Number::default()
            }
        };
        Some(Answer {
            sentence,
            notes: [most, coverage(comparison, &ratings)].into_iter().chain(left_out).collect(),
            instances,
            quantity: format!("{noun}, ratio to the default {variant}"),
            method: format!(
                "Geometric means over {}. The 95% intervals hold together. {}",
                counted(instances, "instance"),
                coverage(comparison, &ratings)
            ),
            is_ratio: true,
            numbers: effects.iter().map(number).collect(),
            ..Answer::default()
        })
    })
}
