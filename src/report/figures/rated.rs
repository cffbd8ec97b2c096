//! How solvers fared on each puzzle, against another column, or against that puzzle's rating.

use super::input::{Drawing, FigureInput, axis_for};
use crate::{
    analysis::{Dimension, SolverRuns, rank_correlation},
    record::Row,
    report::{
        chart::{Body, Joining},
        spec::text,
    },
};

/// For one solver, the remark gives the rank correlation, and beside it that with the control.
pub(super) fn against(input: &FigureInput, by: &str) -> Drawing {
    let FigureInput { spec, scope, quantity, context } = input;
    let pairs_with = |name: &str| {
        let (column, dimension) = (scope.quantity(name), Dimension::named(name, scope.comparison));
        move |solver: &SolverRuns| -> Vec<[f64; 2]> {
            let pair = |row: &&Row| {
                let rated = context
                    .ratings
                    .of(row)
                    .and_then(|rating| rating.result.metrics.get(&column.name).copied());
                let own = || dimension.value(scope.comparison, solver, row)?.parse().ok();
                Some([rated.or_else(own)?, quantity.of(row)?])
            };
            solver.runs.iter().flatten().filter_map(pair).collect()
        }
    };
    let series = input.series_by_solver(pairs_with(by))?;
    let mut remark = String::new();
    if let [solver] = scope.solvers[..] {
        let with = |name| {
            rank_correlation(&pairs_with(name)(solver))
                .map_or("none".into(), |rho| format!("{rho:.2}"))
        };
        let control = text(&spec.control)
            .map(|name| format!("; with {} alone, {}", scope.quantity(name).label, with(name)));
        remark = format!("Rank correlation {}{}.", with(by), control.unwrap_or_default());
    }
    let (by, across) =
        (scope.quantity(by), series.iter().flat_map(|it| &it.points).map(|point| point[0]));
    let (x, y) = (axis_for(&by, by.label.clone(), None, across), input.axis(&series, 1));
    Ok((Body::Lines { x, y, series, joining: Joining::None }, remark))
}
