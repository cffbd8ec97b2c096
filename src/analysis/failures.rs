//! The kinds of instance on which one solver fails.

use std::collections::BTreeMap;

use super::{comparison::Comparison, measure::score};
use crate::{domain::Solver, record::Row, sort::Sort};

/// The puzzles of one kind, and how many of them defeated the solver.
pub(crate) struct Kind {
    pub name: String,
    pub puzzles: usize,
    pub failed: usize,
}

impl Kind {
    pub fn failed_share(&self) -> f64 {
        self.failed as f64 / self.puzzles as f64
    }
}

/// Whether the run is of `solver`, with no other setting chosen.
pub(crate) fn is_run_of(row: &Row, solver: &Solver) -> bool {
    let all = row.key.params.values.clone().or(&row.settings);
    (&row.key.algorithm, &row.key.heuristic) == (&solver.algorithm, &solver.heuristic)
        && solver.params.iter().all(|wanted| all.iter().any(|own| own == wanted))
        && row
            .key
            .params
            .values
            .iter()
            .all(|(name, _)| solver.params.iter().any(|wanted| wanted.0 == name))
}

/// Groups a solver's runs by kind, with the highest share of failures first. A kind is a value of
/// the domain's first feature if that is a word, a file of several instances, or else a corpus and a value of the metric `size`, under one variant. A run
/// fails if it is not solved, or if the domain's score is below `least_score`.
pub(crate) fn kinds(
    runs: &[(&Comparison, &[Option<&Row>])],
    size: Option<&str>,
    least_score: f64,
) -> Vec<Kind> {
    let mut kinds = BTreeMap::<String, [usize; 2]>::new();
    for (comparison, runs) in runs {
        let quality = comparison.quality();
        for row in runs.iter().flatten() {
            let key = &row.key;
            let file = key.file_of_line();
            let name =
                match (file, size.and_then(|size| Some((size, row.result.metrics.get(size)?)))) {
                    (Some(file), _) => {
                        format!("{}/{}", key.corpus, file.rsplit_once('.').map_or(file, |it| it.0))
                    }
                    (None, Some((size, value))) => format!("{} with {value} {size}", key.corpus),
                    (None, None) => key.corpus.clone(),
                };
            let by_feature = comparison.info.features.first().and_then(|it| {
                row.features.get(*it).filter(|_| super::features::number(row, it).is_none())
            });
            let name = by_feature.map_or(name, |value| format!("{} {value}", key.corpus));
            let is_poor = quality.and_then(|it| score(row, &it)).is_some_and(|it| it < least_score);
            let counts =
                kinds.entry(format!("{name} {}", &*key.variant).trim_end().into()).or_default();
            *counts = [counts[0] + 1, counts[1] + usize::from(!row.is_solved() || is_poor)];
        }
    }
    let mut kinds = Vec::from_iter(kinds.into_iter().map(|(name, [puzzles, failed])| Kind {
        name,
        puzzles,
        failed,
    }));
    kinds.order_by(|a, b| {
        b.failed_share().total_cmp(&a.failed_share()).then(b.failed.cmp(&a.failed))
    });
    kinds
}
