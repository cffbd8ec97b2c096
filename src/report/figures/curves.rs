//! Curves that the runs themselves give, put together over the puzzles.

use super::input::{Drawing, FigureInput};
use crate::{
    analysis::SolverRuns,
    report::{
        chart::{Axis, Body, Joining},
        spec::ScaleKind,
    },
    sort::Sort,
};

pub(super) fn draw(input: &FigureInput) -> Drawing {
    let (scope, name) = (input.scope, input.spec.quantity.get_ref());
    let curve = scope.comparison.info.curves.iter().find(|curve| curve.name == name);
    let curve = curve.ok_or_else(|| format!("`{name}` is no curve of this puzzle"))?;
    let points_of =
        |solver: &SolverRuns, puzzle: usize| solver.runs[puzzle]?.result.curves.get(name).cloned();
    // Lines over different puzzles could not be compared.
    let is_shared =
        |&puzzle: &usize| scope.solvers.iter().all(|it| points_of(it, puzzle).is_some());
    let puzzles = Vec::from_iter((0..scope.comparison.puzzles.len()).filter(is_shared));
    let series = input.series_by_solver(|solver| {
        let mut all = Vec::from_iter(
            puzzles.iter().filter_map(|&puzzle| points_of(solver, puzzle)).flatten(),
        );
        all.order_by(|a, b| a[0].total_cmp(&b[0]));
        let mut so_far = 0.0;
        let combined = |alike: &[[f64; 2]]| {
            let sum: f64 = alike.iter().map(|point| point[1]).sum();
            so_far += sum;
            [alike[0][0], if curve.is_count { so_far } else { sum / alike.len() as f64 }]
        };
        all.chunk_by(|a, b| a[0] == b[0]).map(combined).collect()
    })?;
    let is_log = curve.is_count && input.spec.scale != Some(ScaleKind::Linear);
    let y = if is_log { Axis::log(curve.y, 1.0) } else { Axis::linear(curve.y) };
    let how = if curve.is_count { "Sums" } else { "Means" };
    let remark = format!(
        "{how} over the puzzles that every solver shown has a curve for: {}.",
        puzzles.len()
    );
    Ok((Body::Lines { x: Axis::linear(curve.x), y, series, joining: Joining::Straight }, remark))
}
