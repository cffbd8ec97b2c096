//! How the leaders' figures moved from batch to batch.

use std::collections::HashMap;

use super::input::{Drawing, FigureInput};
use crate::{
    analysis::{
        comparison::{Batch, SolverRuns, median_repeat, puzzle_id},
        quantity::{Meaning, Summary},
    },
    record::Row,
    report::chart::{Axis, Body, Joining},
};

/// Each line is over the puzzles that count in all of its batches, so its points can be compared.
pub(super) fn draw(input: &FigureInput) -> Drawing {
    let (comparison, quantity, history) =
        (input.scope.comparison, &input.quantity, input.context.history);
    if history.len() < 2 || comparison.solvers.iter().any(|solver| solver.batch.is_some()) {
        return Err("it takes a folder of several batches".into());
    }
    let puzzles: HashMap<_, usize> =
        comparison.puzzles.iter().map(|key| puzzle_id(key)).zip(0..).collect();
    let (summary, means, verb) = match quantity.nature {
        Meaning::Spent => (Summary::Geomean, "Geometric means", "solved"),
        _ if quantity.name == "solved" => (Summary::Total, "Counted", "ran"),
        _ => (quantity.usual_summary(), "Means", "ran"),
    };
    // What it took to solve a puzzle does not depend on the limits, but whether it was solved does.
    let limits = Some(comparison.limits).filter(|_| quantity.nature != Meaning::Spent);
    let series = input.series_by_solver(|solver| {
        let night =
            |(batch, place): (_, u32)| (f64::from(place), runs_in(batch, solver, &puzzles, limits));
        let mut nights: Vec<_> = history.iter().zip(0..).map(night).collect();
        nights.retain(|(_, runs)| runs.iter().any(Option::is_some));
        let counts = |run: Option<&Row>| run.is_some_and(|row| quantity.of(row).is_some());
        let always: Vec<usize> = (0..puzzles.len())
            .filter(|&n| nights.iter().all(|(_, runs)| counts(runs[n])))
            .collect();
        let point = |(place, runs): &(f64, Vec<Option<&Row>>)| {
            Some([
                *place,
                quantity
                    .over(&always.iter().filter_map(|&n| runs[n]).collect::<Vec<_>>(), summary)?,
            ])
        };
        nights.iter().filter_map(point).collect()
    })?;
    let x = Axis::names("start of the batch (UTC)", dates(history));
    let y = match summary {
        Summary::Total => Axis::counts(format!("{}s solved", comparison.unit())),
        _ => input.axis(&series, 1),
    };
    let remark = format!(
        "{means} over the instances that a solver {verb} in all of its batches{}.",
        if limits.is_some() { " with these limits" } else { "" }
    );
    Ok((Body::Lines { x, y, series, joining: Joining::Straight }, remark))
}

fn runs_in<'a>(
    batch: &Batch<'a>,
    solver: &SolverRuns,
    puzzles: &HashMap<crate::analysis::comparison::PuzzleId, usize>,
    limits: Option<crate::search::Limits>,
) -> Vec<Option<&'a Row>> {
    let (own, mut repeats) = (solver.key, vec![Vec::new(); puzzles.len()]);
    for row in
        batch.results.rows.iter().filter(|row| limits.is_none_or(|limits| row.limits == limits))
    {
        let same_solver = (&row.key.algorithm, &row.key.heuristic, &row.key.params)
            == (&own.algorithm, &own.heuristic, &own.params);
        if same_solver && let Some(&puzzle) = puzzles.get(&puzzle_id(&row.key)) {
            let now = solver.runs[puzzle].map(|row| &row.instance_hash);
            repeats[puzzle].extend((now == Some(&row.instance_hash)).then_some(row));
        }
    }
    repeats.into_iter().map(median_repeat).collect()
}

/// The day of each batch, with the time if two share a day.
fn dates(history: &[Batch]) -> Vec<String> {
    let cut = |length: usize| -> Vec<String> {
        history
            .iter()
            .map(|batch| {
                batch.results.manifest.started.replace('T', " ").chars().take(length).collect()
            })
            .collect()
    };
    if cut(10).windows(2).any(|pair| pair[0] == pair[1]) { cut(16) } else { cut(10) }
}
