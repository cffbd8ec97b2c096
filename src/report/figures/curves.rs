//! Curves that the runs themselves give, put together over the puzzles.

use super::input::{Drawing, FigureInput};
use crate::{
    domain::CurveKind,
    report::{
        chart::{Axis, Body, FEWEST_INSTANCES, Joining},
        spec::ScaleKind,
    },
};

pub(super) fn draw(input: &FigureInput) -> Drawing {
    let (scope, name) = (input.scope, input.spec.quantity.get_ref());
    let curve = scope.comparison.info.curves.iter().find(|curve| curve.name == name);
    let curve = curve.ok_or_else(|| format!("`{name}` is no curve of this puzzle"))?;
    let is_count = curve.kind == CurveKind::Counts;
    // Lines over different puzzles could not be compared.
    let is_shared =
        |&puzzle: &usize| scope.solvers.iter().all(|it| it.curve_on(puzzle, curve).is_some());
    let puzzles = Vec::from_iter((0..scope.comparison.puzzles.len()).filter(is_shared));
    let mut last_firm = f64::INFINITY;
    let series = input.series_by_solver(|solver| {
        let points = solver.combined_curve(curve, &puzzles);
        let firm = points.iter().rposition(|point| point.puzzles >= FEWEST_INSTANCES);
        if let Some(firm) = firm.filter(|&firm| firm + 1 < points.len() && !is_count) {
            last_firm = last_firm.min(points[firm].at[0]);
        }
        points.iter().map(|point| point.at).collect()
    })?;
    let is_log = is_count && input.spec.scale != Some(ScaleKind::Linear);
    let y = if is_log { Axis::log(curve.y, 1.0) } else { Axis::linear(curve.y) };
    let how = if is_count { "Sums" } else { "Means" };
    let mut remark = format!(
        "{how} over the puzzles that every solver shown has a curve for: {}.",
        puzzles.len()
    );
    if last_firm.is_finite() {
        remark += &format!(" Beyond {last_firm}, a mean may be of fewer than {FEWEST_INSTANCES}.");
    }
    let mut x = Axis::linear(curve.x);
    if curve.kind == CurveKind::BestCost {
        x = Axis::log(curve.x, 1.0);
        remark += " Each geometric mean is of those that have an answer by then, so it rises where a harder one joins.";
    }
    Ok((Body::Lines { x, y, series, joining: Joining::Straight }, remark))
}
