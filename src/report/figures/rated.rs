//! How solvers fared on each puzzle, against another column, or against that puzzle's rating.

use super::input::{Drawing, FigureInput, axis_for};
use crate::{
    analysis::{Dimension, SolverRuns, correlation, instances_of},
    record::Row,
    report::{
        chart::{Body, Joining},
        spec::text,
    },
};

/// For one solver, the remark gives the rank correlation, and beside it that with the control.
pub(super) fn against<'a>(input: &FigureInput<'a>, by: &str) -> Drawing {
    let FigureInput { spec, scope, quantity, context } = input;
    let pairs_with = |name: &str, solver: &SolverRuns<'a>| -> Vec<(&'a Row, [f64; 2])> {
        let dimension = Dimension::named(name, scope.comparison);
        let pair = |&row: &&'a Row| {
            let rating = context.ratings.of(row);
            let rated = rating.and_then(|rating| rating.result.metrics.get(name).copied());
            let own = || dimension.value(scope.comparison, solver, row)?.parse().ok();
            Some((row, [rated.or_else(own)?, quantity.of(row)?]))
        };
        solver.runs.iter().flatten().filter_map(pair).collect()
    };
    let series =
        input.series_by_solver(|it| pairs_with(by, it).into_iter().map(|pair| pair.1).collect())?;
    let mut remark = String::new();
    if let [solver] = scope.solvers[..]
        && let pairs = pairs_with(by, solver)
        && let Some(rho) = correlation(&pairs)
    {
        let instances = instances_of(pairs.iter().map(|pair| pair.0));
        let control = text(&spec.control).and_then(|name| {
            let rho = correlation(&pairs_with(name, solver))?;
            Some(format!("; with {} alone, {rho:.2}", scope.quantity(name).label))
        });
        let control = control.unwrap_or_default();
        remark = format!("Rank correlation {rho:.2} over {instances} instances{control}.");
    }
    let (by, across) =
        (scope.quantity(by), series.iter().flat_map(|it| &it.points).map(|point| point[0]));
    let (x, y) = (axis_for(&by, by.label.clone(), None, across), input.axis(&series, 1));
    Ok((Body::Lines { x, y, series, joining: Joining::None }, remark))
}
