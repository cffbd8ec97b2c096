//! Answers to the questions that the domains declare, each from one comparison.

pub(super) mod findings;
mod ratings;
mod solvers;

use std::cmp::Reverse;

use super::builder::{Contents, Part};
use crate::{
    analysis::Standings,
    domain::{Ask, Question, Registry},
    sort::Sort,
};

pub(super) struct Answer {
    pub question: String,
    pub answer: String,
    pub evidence: Vec<Evidence>,
}

/// A link to a place on the page.
pub(super) struct Evidence {
    pub label: String,
    pub anchor: String,
}

pub(super) fn answers(registry: &Registry, all: &[Standings], contents: &Contents) -> Vec<Answer> {
    let mut answers = Vec::new();
    for info in registry.domains().map(|domain| domain.info()) {
        let mut own: Vec<_> = all.iter().zip(&contents.by_comparison).collect();
        own.retain(|(it, _)| {
            it.comparison.domain == info.name && !it.comparison.puzzles.is_empty()
        });
        for question in info.questions {
            let mut candidates = own.clone();
            candidates.order_by_key(|(standings, _)| Reverse(weight(question.ask, standings)));
            answers.extend(candidates.into_iter().find_map(|(standings, parts)| {
                Some(Answer {
                    question: question.text.into(),
                    answer: answer(question.ask, standings)?,
                    evidence: evidence(question, standings, parts),
                })
            }));
        }
    }
    answers
}

/// The most telling comparison is the one with the largest puzzles, the longest time or the most
/// instances. None of this depends on how the solvers fared.
fn weight(ask: Ask, standings: &Standings) -> (u64, usize, usize) {
    let comparison = standings.comparison;
    let first = match ask {
        Ask::LargestSolved { size } => {
            let rows = comparison.solvers.iter().flat_map(|solver| &solver.rows);
            rows.filter_map(|row| row.result.metrics.get(size)).fold(0.0, |a, &b| b.max(a)) as u64
        }
        Ask::Best | Ask::BestOptimal => {
            comparison.limits.time.map_or(u64::MAX, |time| time.as_secs())
        }
        _ => 0,
    };
    (first, comparison.instances.len(), comparison.puzzles.len() * comparison.solvers.len())
}

fn answer(ask: Ask, standings: &Standings) -> Option<String> {
    let comparison = standings.comparison;
    match (ask, comparison.is_measurement) {
        (Ask::Best, false) => solvers::best(standings, |_| true),
        (Ask::BestOptimal, false) => solvers::best(standings, solvers::proves_its_answers),
        (Ask::Heuristics { algorithm, among, baseline }, false) => {
            solvers::heuristics(standings, algorithm, among, baseline)
        }
        (Ask::LargestSolved { size }, false) => solvers::reach(standings, size),
        (Ask::Hardest { rating, variant }, true) => ratings::hardest(comparison, rating, variant),
        (Ask::VariantEffect { rating, variant }, true) => {
            ratings::handicap(comparison, rating, variant)
        }
        _ => None,
    }
}

fn evidence(question: &Question, standings: &Standings, parts: &Part) -> Vec<Evidence> {
    let comparison = standings.comparison;
    let link = |ending: &&str| {
        let name = format!("{}-{ending}", comparison.name);
        let chart = parts.figures.iter().find(|it| it.name == name && it.chart.is_ok());
        let table =
            || parts.tables.iter().find(|it| it.name == name).map(|it| ("table", &it.title));
        let (kind, title) = chart.map(|it| ("chart", &it.title)).or_else(table)?;
        Some(Evidence { label: title.clone(), anchor: format!("{kind}-{name}") })
    };
    let whole = Evidence {
        label: format!("{}, {}", comparison.title(), comparison.extent()),
        anchor: format!("c-{}", comparison.name),
    };
    question.evidence.iter().filter_map(link).chain([whole]).collect()
}
