//! The leaders' figures from night to night, with the nights of a change marked by their commits.

use super::input::{Drawing, FigureInput};
use crate::{
    regression::trend::{Change, Span},
    report::chart::{Axis, Body, Joining, Place},
};

/// As git abbreviates a commit.
const COMMIT_DIGITS: usize = 7;

pub(super) fn draw(input: &FigureInput) -> Drawing {
    let (comparison, quantity, history) =
        (input.scope.comparison, &input.quantity, input.context.history);
    let trend = input
        .context
        .trend
        .filter(|_| history.len() > 1)
        .ok_or("it takes a folder of several batches")?;
    let mut series = input.series_by_solver(|solver| {
        let levels =
            solver.rows.first().map(|row| trend.levels(row, &quantity.name)).unwrap_or_default();
        levels
            .into_iter()
            .zip(0_u32..)
            .filter_map(|(level, night)| Some([night.into(), level?]))
            .collect()
    })?;
    for line in &mut series {
        line.places = (0..history.len())
            .map(|night| Place { x: night as f64, instances: None, interval: None })
            .collect();
    }
    let label = |night: usize| {
        let is_shown = |change: &Change| {
            (change.span, change.night, &change.quantity, &*change.domain)
                == (Span::Step, night, &quantity.name, comparison.domain)
                && input.scope.solvers.iter().any(|solver| solver.key.solver() == change.solver)
        };
        let commit = history[night]
            .results
            .manifest
            .checkout
            .as_ref()
            .and_then(|it| it.commit.get(..COMMIT_DIGITS));
        let name = &history[night].label;
        match (trend.changes.iter().any(is_shown), commit) {
            (true, Some(commit)) => (format!("* {name} {commit}"), true),
            (true, None) => (format!("* {name}"), true),
            (false, _) => (name.clone(), false),
        }
    };
    let x = Axis::marked_names("night", (0..history.len()).map(label));
    let (y, method) = match &*quantity.name {
        "solved" => (Axis::counts(format!("{}s solved", comparison.unit())), ""),
        _ => (
            input.axis(&series, 1),
            "Means over the same runs on every night, geometric for time and memory. An unsolved run keeps its last \
             value, or else counts as the most that any solver spent on it. ",
        ),
    };
    Ok((
        Body::Lines { x, y, series, joining: Joining::Straight },
        format!("{method}* marks a change, with its commit."),
    ))
}
