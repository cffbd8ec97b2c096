//! The charts in which each run has a point of its own.

use super::input::{Drawing, FigureInput, axis_for};
use crate::{
    analysis::{Meaning, SolverRuns},
    record::RunKey,
    report::{
        chart::{Axis, Body, Joining, Series, Style},
        spec::ScaleKind,
    },
};

impl FigureInput<'_> {
    /// What is spent spans decades, so its axis is logarithmic unless the figure says otherwise.
    fn wide_axis(&self, label: String, values: impl Iterator<Item = f64>) -> Axis {
        let usual = (self.quantity.nature == Meaning::Spent).then_some(ScaleKind::Log);
        axis_for(&self.quantity, label, self.spec.scale.or(usual), values)
    }
}

pub(super) fn cactus(input: &FigureInput) -> Drawing {
    let (quantity, unit) = (&input.quantity, input.scope.comparison.unit());
    let (mut series, all) = (
        input.series_by_solver(|solver| quantity.cactus(solver))?,
        &input.scope.comparison.solvers,
    );
    let mut remark = String::new();
    if all.len() > 1 && quantity.nature == Meaning::Spent && input.spec.virtual_best != Some(false)
    {
        let style = Style::new(Style::COLOURS - 1, Style::MARKERS - 1, 2);
        series.push(Series::new("virtual best".into(), style, quantity.virtual_best(all)));
        remark =
            format!("The virtual best has the best run of {} solvers on each {unit}.", all.len());
    }
    let values = series.iter().flat_map(|series| &series.points).map(|point| point[0]);
    let x = input.wide_axis(format!("{}, each {unit}", quantity.label), values);
    let (counted, joining) = match quantity.is_better_higher() {
        true => ("with at least this", Joining::StepsBefore),
        false => ("solved", Joining::StepsAfter),
    };
    let y = Axis::counts(format!("{unit}s {counted}"));
    Ok((Body::Lines { x, y, series, joining }, remark))
}

pub(super) fn profile(input: &FigureInput) -> Drawing {
    let FigureInput { scope, quantity, .. } = input;
    let mut profiles = quantity.profiles(&scope.solvers)?.into_iter();
    let series = input.series_by_solver(|_| profiles.next().unwrap_or_default())?;
    let label = format!("{}: ratio to the best solver shown", quantity.noun);
    let is_linear = input.spec.scale == Some(ScaleKind::Linear);
    let x = if is_linear { Axis::linear(label) } else { Axis::ratio(label) };
    let y = Axis::linear(format!("share of {}s solved", scope.comparison.unit()));
    Ok((Body::Lines { x, y, series, joining: Joining::StepsAfter }, String::new()))
}

/// The first two solvers that have the quantity, one against the other.
pub(super) fn scatter(input: &FigureInput) -> Drawing {
    let FigureInput { scope, quantity, .. } = input;
    let has_it =
        |solver: &&&SolverRuns| solver.runs.iter().any(|run| quantity.when_solved(*run).is_some());
    let [first, second] = scope.solvers.iter().filter(has_it).take(2).collect::<Vec<_>>()[..]
    else {
        return Err("it takes two solvers that each have this figure for a solved run".into());
    };
    let point = |(puzzle, key): (usize, &&RunKey)| {
        let runs = [first.runs[puzzle]?, second.runs[puzzle]?];
        let unknown = runs.iter().any(|row| row.is_solved() && quantity.of(row).is_none());
        (!unknown).then(|| (key.posed(), runs.map(|row| quantity.of(row))))
    };
    let points: Vec<_> = scope.comparison.puzzles.iter().enumerate().filter_map(point).collect();
    let values = || points.iter().flat_map(|point| point.1).flatten();
    let [x, y] = [first, second].map(|solver| input.wide_axis(solver.label.clone(), values()));
    Ok((Body::Scatter { x, y, points }, format!("Both axes: {}.", quantity.label)))
}
