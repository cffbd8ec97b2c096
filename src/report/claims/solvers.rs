//! Which of some solvers is best, from the comparisons in which they met.

use std::{cmp::Reverse, collections::BTreeSet};

use super::{
    claim::{Answer, Number},
    wording,
};
use crate::{
    analysis::{Comparison, Goal, SolverRuns, Standing, Standings},
    record::Row,
    search::Status,
    sort::Sort,
    text::{counted, some_of},
};

/// Picks the solvers of a comparison that a question is about.
type Candidates<'c> = &'c dyn for<'a> Fn(&'a Comparison) -> Vec<&'a SolverRuns<'a>>;

pub(super) fn best(all: &[&Comparison]) -> Option<Answer> {
    answer(all, Goal::AnyAnswer, &|comparison| comparison.solvers.iter().collect())
}

pub(super) fn best_proving(all: &[&Comparison]) -> Option<Answer> {
    let is_proof =
        |row: &&Row| row.result.status == Status::Solved && Goal::ProvedShortest.is_met_by(row);
    answer(all, Goal::ProvedShortest, &|comparison| {
        comparison.solvers.iter().filter(|it| it.runs.iter().flatten().any(is_proof)).collect()
    })
}

/// Only solvers with equal settings are compared, so that just the heuristic differs.
pub(super) fn heuristics(all: &[&Comparison], algorithm: &str, among: &[&str]) -> Option<Answer> {
    answer(all, Goal::FewestNodes, &|comparison| {
        let is_candidate =
            |it: &&SolverRuns| it.key.algorithm == algorithm && among.contains(&&*it.key.heuristic);
        let candidates = || comparison.solvers.iter().filter(is_candidate);
        let like = |own: &SolverRuns| {
            Vec::from_iter(
                candidates()
                    .filter(|it| (&it.key.params, it.batch) == (&own.key.params, own.batch)),
            )
        };
        candidates().map(like).min_by_key(|group| Reverse(group.len())).unwrap_or_default()
    })
}

fn ids<'a>(solvers: &[&'a SolverRuns]) -> Vec<&'a str> {
    solvers.iter().map(|it| it.id.as_str()).collect()
}

/// The comparison with the most candidates decides, together with all others that have the same
/// candidates and limits. How the solvers fared has no part in that choice.
fn answer(all: &[&Comparison], goal: Goal, candidates: Candidates) -> Option<Answer> {
    let mut ordered = all.to_vec();
    ordered.order_by_key(|it| Reverse((candidates(it).len(), it.instances.len())));
    let chosen = ids(&candidates(ordered.first()?));
    let has_all = |it: &&Comparison| {
        it.limits == ordered[0].limits && chosen.iter().all(|id| it.solver(id).is_some())
    };
    let (parts, others): (Vec<&Comparison>, Vec<_>) = ordered.iter().copied().partition(has_all);
    if chosen.len() < 2 {
        return None;
    }
    let whole = Comparison::pooled(&parts, &chosen, &|_| true);
    let standings = Standings::for_goal(&whole, goal);
    let (measure, leader) = (standings.measure, &standings.ranking[0]);

    let corpora = whole.corpora.iter().filter(|_| whole.corpora.len() > 1);
    let by_corpus =
        corpora.map(|corpus| Comparison::pooled(&parts, &chosen, &|key| key.corpus == *corpus));
    let elsewhere = others
        .iter()
        .filter(|it| candidates(it).len() > 1)
        .map(|it| Comparison::pooled(&[it], &ids(&candidates(it)), &|_| true));
    let mut notes =
        Vec::from_iter(by_corpus.chain(elsewhere).filter_map(|it| exception(&it, goal, leader)));
    notes.extend(
        [wording::advice(&standings), wording::lengths(&standings), wording::start_up(&standings)]
            .into_iter()
            .flatten(),
    );
    let algorithms =
        |it: &Comparison| Vec::from_iter(candidates(it).iter().map(|it| it.key.algorithm.clone()));
    let mut absent: BTreeSet<String> = others.iter().flat_map(|it| algorithms(it)).collect();
    absent.retain(|name| whole.solvers.iter().all(|it| it.key.algorithm != *name));
    if !absent.is_empty() {
        notes.push(format!(
            "{} ran only on other instances.",
            some_of(&Vec::from_iter(absent.iter().map(String::as_str)))
        ));
    }
    notes.push(format!(
        "This covers {} on {}.",
        counted(chosen.len(), "solver"),
        whole.conditions()
    ));

    let number = |it: &Standing| {
        let (value, interval) =
            it.behind_leader.map_or((f64::from(measure.is_ratio()), None), |it| measure.shown(it));
        let (instances, solved) = (standings.measured_instances, Some(it.solved));
        Number {
            label: it.solver.label.clone(),
            value,
            interval,
            instances,
            solved,
            score: it.score,
        }
    };
    Some(Answer {
        sentence: wording::verdict(&standings),
        notes,
        comparisons: parts.iter().map(|it| it.name.clone()).collect(),
        instances: standings.measured_instances,
        best: standings.best().iter().map(|it| it.solver.id.clone()).collect(),
        quantity: format!(
            "{}, {} the leader",
            measure.name(),
            if measure.is_ratio() { "ratio to" } else { "behind" }
        ),
        method: format!(
            "{}. By {}: {}. The 95% intervals hold together.",
            whole.conditions(),
            measure.name(),
            wording::method(measure)
        ),
        is_ratio: measure.is_ratio(),
        numbers: standings.ranking.iter().map(number).collect(),
    })
}

/// Says so if a part of the batch shows other solvers to be best.
fn exception(part: &Comparison, goal: Goal, leader: &Standing) -> Option<String> {
    let standings = Standings::for_goal(part, goal);
    let best = standings.best();
    let has_leader = part.solver(&leader.solver.id).is_some();
    // A sweep of one algorithm's settings says nothing on which algorithm is best.
    let is_sweep = part.solvers.iter().all(|it| it.key.algorithm == part.solvers[0].key.algorithm);
    let is_news =
        best.len() < part.solvers.len() && best.iter().all(|it| it.solver.id != leader.solver.id);
    let (place, verb) = (part.corpora.join(", "), if best.len() > 1 { "are" } else { "is" });
    let names = wording::names(&best);
    match has_leader {
        true => is_news.then(|| {
            format!(
                "The corpora disagree: on {place}, {names} {verb} best, and {} is not.",
                leader.solver.label
            )
        }),
        false => (is_news && !is_sweep).then(|| {
            format!("On {place}, {names} {verb} best of the {} that ran there.", part.solvers.len())
        }),
    }
}
