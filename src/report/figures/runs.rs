//! The charts in which each run has a point of its own.

use super::input::{Drawing, FigureInput, axis_for};
use crate::{
    analysis::{Meaning, SolverRuns},
    domain::Better,
    record::Row,
    report::{
        chart::{Axis, Body, Joining},
        spec::ScaleKind,
    },
    sort::Sort,
};

/// For each value, how many of them are no larger, divided by `whole`.
fn cumulative(mut values: Vec<f64>, whole: f64) -> Vec<[f64; 2]> {
    values.order_by(f64::total_cmp);
    let mut count = 0.0;
    let step = |equal: &[f64]| {
        count += equal.len() as f64;
        [equal[0], count / whole]
    };
    values.chunk_by(|a, b| a == b).map(step).collect()
}

impl FigureInput<'_> {
    fn when_solved(&self, run: Option<&Row>) -> Option<f64> {
        self.quantity.of(run.filter(|row| row.is_solved())?)
    }

    /// What is spent spans decades, so its axis is logarithmic unless the figure says otherwise.
    fn wide_axis(&self, label: String, values: impl Iterator<Item = f64>) -> Axis {
        let usual = (self.quantity.nature == Meaning::Spent).then_some(ScaleKind::Log);
        axis_for(&self.quantity, label, self.spec.scale.or(usual), values)
    }
}

pub(super) fn cactus(input: &FigureInput) -> Drawing {
    let spent = |solver: &SolverRuns| {
        solver.runs.iter().filter_map(|run| input.when_solved(*run)).collect()
    };
    let series = input.series_by_solver(|solver| cumulative(spent(solver), 1.0))?;
    let unit = input.scope.comparison.unit();
    let values = series.iter().flat_map(|series| &series.points).map(|point| point[0]);
    let x = input.wide_axis(format!("{}, each {unit}", input.quantity.label), values);
    let y = Axis::counts(format!("{unit}s solved"));
    Ok((Body::Lines { x, y, series, joining: Joining::Steps }, String::new()))
}

/// Dolan and Moré's profile: the share of puzzles solved within a factor of the best solver shown.
pub(super) fn profile(input: &FigureInput) -> Drawing {
    let FigureInput { scope, quantity, .. } = input;
    if scope.solvers.len() < 2 {
        return Err("it takes two solvers".into());
    } else if quantity.nature == Meaning::Score(Better::Higher) {
        return Err("a profile is of a quantity of which less is better".into());
    }
    let puzzles = scope.comparison.puzzles.len();
    let spent = |solver: &SolverRuns, puzzle: usize| {
        Some(input.when_solved(solver.runs[puzzle])?.max(quantity.floor()))
    };
    let least = |puzzle| scope.solvers.iter().filter_map(|it| spent(it, puzzle)).reduce(f64::min);
    let best: Vec<Option<f64>> = (0..puzzles).map(least).collect();
    let ratios = |solver: &SolverRuns| {
        (0..puzzles).filter_map(|puzzle| Some(spent(solver, puzzle)? / best[puzzle]?)).collect()
    };
    let series = input.series_by_solver(|solver| cumulative(ratios(solver), puzzles as f64))?;
    let label = format!("{} over that of the best solver shown", quantity.noun);
    let x = if input.spec.scale == Some(ScaleKind::Linear) {
        Axis::linear(label)
    } else {
        Axis::log(label, 1.0)
    };
    let y = Axis::linear(format!("share of {}s solved", scope.comparison.unit()));
    Ok((Body::Lines { x, y, series, joining: Joining::Steps }, String::new()))
}

/// The first two solvers that have the quantity, one against the other.
pub(super) fn scatter(input: &FigureInput) -> Drawing {
    let FigureInput { scope, quantity, .. } = input;
    let has_it =
        |solver: &&&SolverRuns| solver.runs.iter().any(|run| input.when_solved(*run).is_some());
    let [first, second] = scope.solvers.iter().filter(has_it).take(2).collect::<Vec<_>>()[..]
    else {
        return Err("it takes two solvers that each have this figure for a solved run".into());
    };
    let point = |(puzzle, key): (usize, &&crate::record::RunKey)| {
        let runs = [first.runs[puzzle]?, second.runs[puzzle]?];
        let unknown = runs.iter().any(|row| row.is_solved() && quantity.of(row).is_none());
        (!unknown).then(|| (key.posed(), runs.map(|row| quantity.of(row))))
    };
    let points: Vec<_> = scope.comparison.puzzles.iter().enumerate().filter_map(point).collect();
    let values = || points.iter().flat_map(|point| point.1).flatten();
    let [x, y] = [first, second].map(|solver| input.wide_axis(solver.label.clone(), values()));
    Ok((Body::Scatter { x, y, points }, format!("Both axes: {}.", quantity.label)))
}
