//! The default tables of a comparison.

use super::choices::{has_analyses, main_quantity, names, rivals, runs, settings_by_feature};
use crate::{
    analysis::{Effort, Standings, varying},
    report::{
        spec::{TableKind, TableSpec, unplaced},
        tables::analyses::rating_of,
    },
};

/// A table of more runs is no easier to read than `runs.csv`.
const MOST_TABLED_RUNS: usize = 10_000;

pub(super) fn tables(standings: &Standings) -> Vec<TableSpec> {
    let comparison = standings.comparison;
    let table = |name: &str, kind| TableSpec {
        file: unplaced(format!("{}-{name}", comparison.name)),
        kind,
        rows: None,
        columns: None,
        quantities: None,
        summary: None,
        quantity: None,
        by: None,
        factors: None,
        long: false,
        conditions: Default::default(),
        title: None,
        comparison: Some(unplaced(&comparison.name)),
        domain: None,
        corpus: None,
        solvers: None,
    };
    let is_comparison = !comparison.is_measurement;
    let mut tables =
        Vec::from_iter(is_comparison.then(|| table("performance", TableKind::Performance)));
    if comparison.puzzles.len() * comparison.solvers.len() <= MOST_TABLED_RUNS {
        let variants = varying(comparison.puzzles.iter().map(|key| &*key.variant).collect());
        let rows = ["instance"].into_iter().chain((!variants.is_empty()).then_some("variant"));
        let rows = rows.chain((!is_comparison && comparison.solvers.len() > 1).then_some("solver"));
        let measured =
            |name: &&str| runs(standings).any(|row| row.result.metrics.contains_key(*name));
        let quantities: Vec<&str> = if is_comparison {
            let answer = comparison
                .info
                .cost_unit
                .map(|_| "cost")
                .or(standings.quality.map(|metric| metric.name));
            answer
                .into_iter()
                .chain(["expanded", Effort::Time.column(comparison.limits.clock), "solver_bytes"])
                .collect()
        } else {
            comparison.info.metrics.iter().map(|metric| metric.name).filter(measured).collect()
        };
        tables.extend((!quantities.is_empty()).then(|| TableSpec {
            rows: names(rows),
            columns: is_comparison.then(|| unplaced("solver")),
            quantities: names(quantities),
            title: Some(if is_comparison { "Instances against solvers" } else { "Ratings" }.into()),
            ..table("instances", TableKind::Grid)
        }));
    }
    if has_analyses(standings) {
        let quantity = Some(unplaced(main_quantity(standings)));
        let effects =
            TableSpec { quantity: quantity.clone(), ..table("effects", TableKind::Effects) };
        let by_feature = settings_by_feature(standings).map(|(factors, by)| TableSpec {
            file: unplaced(format!("{}-by-{by}", effects.file)),
            by: Some(unplaced(by)),
            factors,
            ..effects.clone()
        });
        tables.extend([effects].into_iter().chain(by_feature));
        if let Some(pair) = rivals(standings) {
            let solvers = names(pair.map(|it| it.id.as_str()));
            tables.extend([
                table("portfolio", TableKind::Portfolio),
                TableSpec { quantity, solvers, ..table("separating", TableKind::Separating) },
            ]);
        }
    }
    tables.extend(rating_of(comparison).map(|_| table("over-seeds", TableKind::Ratings)));
    tables.push(table("coverage", TableKind::Coverage));
    for (effort, kind) in
        Effort::BOTH.into_iter().zip([TableKind::PairedTime, TableKind::PairedNodes])
    {
        let has_pairs =
            standings.ranking.iter().any(|it| it.against_reference[effort as usize].is_some());
        tables.extend(
            (is_comparison && has_pairs).then(|| table(&format!("paired-{}", effort.name()), kind)),
        );
    }
    tables
}
