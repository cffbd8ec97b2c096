//! What the default tables and figures of a comparison are about.

use std::collections::HashSet;

use crate::{
    analysis::{Basis, FEWEST_INSTANCES, SolverRuns, Standings, effects, features},
    input::Names,
    record::Row,
    report::spec::unplaced,
};

pub(super) fn names<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<Names> {
    Some(Names(names.into_iter().map(unplaced).collect()))
}

pub(super) fn has_analyses(Standings { comparison, .. }: &Standings) -> bool {
    !comparison.is_measurement && comparison.instances.len() >= FEWEST_INSTANCES
}

/// The column that the comparison's measure is about.
pub(super) fn main_quantity(standings: &Standings) -> &'static str {
    match standings.measure.basis {
        Basis::Effort { effort, .. } => effort.column(standings.comparison.limits.clock),
        Basis::Quality(metric) => metric.name,
        Basis::Solved => "expanded",
    }
}

/// The settings and variants that were varied, and the first feature that is a word with several values.
pub(super) fn settings_by_feature<'a>(
    standings: &Standings<'a>,
) -> Option<(Option<Names>, &'a str)> {
    const MOST_GROUPS: usize = 16;
    let (varied, rows) =
        (effects::varied(standings.comparison), &standings.comparison.solvers[0].rows);
    let is_grouping = |name: &&str| {
        let values = HashSet::<_>::from_iter(
            rows.iter()
                .filter(|row| features::number(row, name).is_none())
                .filter_map(|row| row.features.get(*name)),
        );
        (2..=MOST_GROUPS).contains(&values.len())
    };
    let own = rows.first()?.features.keys().map(String::as_str);
    let by = standings.comparison.info.features.iter().copied().chain(own).find(is_grouping)?;
    varied.iter().any(|it| !it.is_empty()).then(|| (names(varied.into_iter().flatten()), by))
}

/// The leader, and the next solver that has another algorithm if any has.
pub(super) fn rivals<'a>(
    Standings { ranking, .. }: &Standings<'a>,
) -> Option<[&'a SolverRuns<'a>; 2]> {
    let other =
        ranking.iter().find(|it| it.solver.key.algorithm != ranking[0].solver.key.algorithm);
    Some([ranking[0].solver, other.or(ranking.get(1))?.solver])
}

pub(super) fn runs<'a>(standings: &Standings<'a>) -> impl Iterator<Item = &'a Row> + use<'a> {
    standings.comparison.solvers.iter().flat_map(|solver| solver.runs.iter().flatten().copied())
}
