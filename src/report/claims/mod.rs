//! A typed answer to each question that a domain declares. The page, the terminal, `findings.json`
//! and the chart beside the answer all show the same [`Claim`].

mod claim;
mod default_solver;
pub(super) mod findings;
pub(super) mod macros;
mod ratings;
#[cfg(test)]
mod replication;
mod solvers;
mod variation;
pub(super) mod wording;

use claim::{Answer, Evidence};
pub(super) use claim::{Claim, FINDINGS};

use rayon::prelude::*;

use super::builder::Contents;
use crate::{
    analysis::{Comparison, Standings},
    domain::{Ask, Question, Registry},
};

pub(super) fn claims(registry: &Registry, all: &[Standings], contents: &Contents) -> Vec<Claim> {
    let mut claims = Vec::new();
    for info in registry.domains().map(|domain| domain.info()) {
        let own = all
            .iter()
            .map(|it| it.comparison)
            .filter(|it| it.domain == info.name && !it.puzzles.is_empty());
        let (rated, solved): (Vec<&Comparison>, Vec<_>) = own.partition(|it| it.is_measurement);
        let rated = Vec::from_iter(rated.into_iter().map(Comparison::on_widest_variants));
        let rated = Vec::from_iter(&rated);
        claims.par_extend(info.questions.par_iter().filter_map(|question| {
            let answer = match question.ask {
                Ask::Best => solvers::best(&solved),
                Ask::BestOptimal => solvers::best_proving(&solved),
                Ask::Heuristics { algorithm, among } => {
                    solvers::heuristics(&solved, algorithm, among)
                }
                Ask::DefaultSolver { size, least_score } => info
                    .default_solver
                    .and_then(|it| default_solver::answer(&solved, &it(), size, least_score)),
                Ask::Hardest { rating, variant, .. } => ratings::hardest(&rated, rating, variant),
                Ask::Variation { rating, variants, instance } => {
                    variation::shares(&rated, rating, variants, instance)
                }
                Ask::Agreement { rating, variant, size } => {
                    variation::agreement(&rated, rating, variant, size)
                }
                Ask::VariantEffect { rating, variant, unaffected } => {
                    ratings::effect(&rated, rating, variant, unaffected)
                }
            };
            answer.map(|answer| Claim {
                id: format!("{}-{}", info.name, question.id),
                domain: info.name,
                question: question.text,
                evidence: evidence(question, &answer, all, contents),
                answer,
                figure: None,
            })
        }));
    }
    claims
}

fn evidence(
    question: &Question,
    answer: &Answer,
    all: &[Standings],
    contents: &Contents,
) -> Vec<Evidence> {
    let mut links = Vec::new();
    let parts = all.iter().map(|it| it.comparison).zip(&contents.by_comparison);
    for (comparison, part) in parts.filter(|(it, _)| answer.comparisons.first() == Some(&it.name)) {
        let link = |ending: &&str| {
            let name = format!("{}-{ending}", comparison.name);
            let chart = part.figures.iter().find(|it| it.name == name && it.chart.is_ok());
            let table =
                || part.tables.iter().find(|it| it.name == name).map(|it| ("table", &it.title));
            let (kind, title) = chart.map(|it| ("chart", &it.title)).or_else(table)?;
            Some(Evidence { label: title.clone(), anchor: format!("{kind}-{name}") })
        };
        links
            .push(Evidence { label: comparison.title(), anchor: format!("c-{}", comparison.name) });
        links.extend(question.evidence.iter().filter_map(link));
    }
    links
}
