//! Curves that the runs themselves give, put together over the puzzles.

use super::input::{Drawing, FigureInput};
use crate::report::{
    chart::{Axis, Body, FEWEST_INSTANCES, Joining},
    spec::ScaleKind,
};

pub(super) fn draw(input: &FigureInput) -> Drawing {
    let (scope, name) = (input.scope, input.spec.quantity.get_ref());
    let curve = scope.comparison.info.curves.iter().find(|curve| curve.name == name);
    let curve = curve.ok_or_else(|| format!("`{name}` is no curve of this puzzle"))?;
    // Lines over different puzzles could not be compared.
    let is_shared =
        |&puzzle: &usize| scope.solvers.iter().all(|it| it.curve_on(puzzle, curve).is_some());
    let puzzles = Vec::from_iter((0..scope.comparison.puzzles.len()).filter(is_shared));
    let mut last_firm = f64::INFINITY;
    let series = input.series_by_solver(|solver| {
        let points = solver.combined_curve(curve, &puzzles);
        let firm = points.iter().rposition(|point| point.puzzles >= FEWEST_INSTANCES);
        if let Some(firm) = firm.filter(|&firm| firm + 1 < points.len() && !curve.is_count) {
            last_firm = last_firm.min(points[firm].at[0]);
        }
        points.iter().map(|point| point.at).collect()
    })?;
    let is_log = curve.is_count && input.spec.scale != Some(ScaleKind::Linear);
    let y = if is_log { Axis::log(curve.y, 1.0) } else { Axis::linear(curve.y) };
    let how = if curve.is_count { "Sums" } else { "Means" };
    let mut remark = format!(
        "{how} over the puzzles that every solver shown has a curve for: {}.",
        puzzles.len()
    );
    if last_firm.is_finite() {
        remark += &format!(" Beyond {last_firm}, a mean may be of fewer than {FEWEST_INSTANCES}.");
    }
    Ok((Body::Lines { x: Axis::linear(curve.x), y, series, joining: Joining::Straight }, remark))
}
