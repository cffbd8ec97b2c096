//! How the solver that `solve` uses fared, and on which kinds of instance it failed.

use std::{cmp::Reverse, collections::HashSet};

use super::claim::{Answer, Number};
use crate::{
    analysis::{
        Comparison,
        failures::{Kind, is_run_of, kinds},
        score,
    },
    domain::Solver,
    sort::Sort,
    text::{counted, some_of},
};

pub(super) fn answer(
    all: &[&Comparison],
    default: &Solver,
    size: Option<&str>,
    least_score: f64,
) -> Option<Answer> {
    let own = |&comparison: &&'_ Comparison<'_>| {
        comparison
            .solvers
            .iter()
            .position(|it| it.rows.first().is_some_and(|row| is_run_of(row, default)))
    };
    let mut parts = Vec::from_iter(all.iter().filter_map(|it| Some((*it, &it.solvers[own(it)?]))));
    parts.order_by_key(|(comparison, _)| Reverse(comparison.instances.len()));
    let (first, solver) = *parts.first()?;
    let kinds = kinds(
        &Vec::from_iter(parts.iter().map(|(it, solver)| (*it, &solver.runs[..]))),
        size,
        least_score,
    );
    let instances =
        parts.iter().flat_map(|(it, _)| &it.puzzles).map(|key| (&key.corpus, &key.instance));
    let instances = HashSet::<_>::from_iter(instances).len();
    let [puzzles, failed] =
        kinds.iter().fold([0; 2], |sums, it| [sums[0] + it.puzzles, sums[1] + it.failed]);

    let describe = |it: &Kind| format!("{} ({} of {})", it.name, it.failed, it.puzzles);
    let defeats = Vec::from_iter(kinds.iter().filter(|it| it.failed > 0).map(describe));
    let success = match first.quality() {
        Some(metric) => {
            let mut runs = parts.iter().flat_map(|(_, solver)| solver.runs.iter().flatten());
            let lacks_score = runs.any(|row| score(row, &metric).is_none());
            let unscored = if lacks_score { ", or gave an answer that has no score," } else { "" };
            format!("reached a {} of {least_score}{unscored} on", metric.name.replace('_', " "))
        }
        None => "solved".into(),
    };
    let defeats = match failed {
        0 => String::new(),
        _ => format!(
            ", and failed on {}",
            some_of(&Vec::from_iter(defeats.iter().map(String::as_str)))
        ),
    };
    let limits = Vec::from_iter(
        parts.iter().map(|(it, _)| format!("{} ({})", it.corpora.join(", "), it.limits)),
    );
    let mut seen = HashSet::new();
    let limits = Vec::from_iter(limits.iter().map(String::as_str).filter(|it| seen.insert(*it)));
    let covers = format!("This covers {}.", limits.join("; "));
    let number = |it: &Kind| Number {
        label: it.name.clone(),
        value: it.failed_share(),
        instances: it.puzzles,
        solved: Some(it.puzzles - it.failed),
        ..Number::default()
    };
    let unit = if puzzles == instances { "instance" } else { "run" };
    Some(Answer {
        sentence: format!(
            "The default solver, {}, {success} {} of {}{defeats}.",
            solver.label,
            puzzles - failed,
            counted(puzzles, unit)
        ),
        comparisons: parts.iter().map(|(it, _)| it.name.clone()).collect(),
        instances,
        quantity: "share of runs that failed".into(),
        method: format!("{}, with the hardest kinds first. {covers}", solver.label),
        notes: vec![covers],
        numbers: kinds.iter().filter(|_| failed > 0).map(number).collect(),
        ..Answer::default()
    })
}
