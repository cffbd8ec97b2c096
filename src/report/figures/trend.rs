//! How the leaders' figures moved from batch to batch.

use std::collections::HashMap;

use super::{Gallery, effort::with_data};
use crate::{
    record::Row,
    report::{
        chart::{Axis, Body, Joining},
        comparison::{Batch, median_repeat, puzzle_id},
        standings::{Effort, Standing},
        statistics::shifted_geometric_mean,
    },
};

/// For each batch in which a solver has runs under the same limits, its run on each puzzle.
type Nights<'a> = Vec<(f64, Vec<Option<&'a Row>>)>;

pub(super) fn add(gallery: &mut Gallery, history: &[Batch]) {
    let comparison = gallery.standings.comparison;
    if history.len() < 2 || comparison.solvers.iter().any(|solver| solver.batch.is_some()) {
        return;
    }
    let puzzles: HashMap<_, usize> =
        comparison.puzzles.iter().map(|key| puzzle_id(key)).zip(0..).collect();
    let nights_of = |standing: &&Standing| {
        let night = |(batch, place): (_, u32)| {
            (f64::from(place), runs_in(batch, standing, &puzzles, comparison.limits))
        };
        let mut nights: Nights = history.iter().zip(0..).map(night).collect();
        nights.retain(|(_, runs)| runs.iter().any(Option::is_some));
        (standing.place_in_plan, nights)
    };
    let leaders = &gallery.families[0];
    let nights: HashMap<usize, Nights> = leaders.members.iter().map(nights_of).collect();
    // Each line is over the puzzles that count in all of its batches, so its points can be compared.
    let line = |standing: &Standing,
                counts: &dyn Fn(&Row) -> bool,
                figure: &dyn Fn(Vec<&Row>) -> Option<f64>| {
        let nights = &nights[&standing.place_in_plan];
        let always: Vec<usize> = (0..puzzles.len())
            .filter(|&n| nights.iter().all(|(_, runs)| runs[n].is_some_and(counts)))
            .collect();
        let point = |(place, runs): &(f64, Vec<Option<&Row>>)| {
            Some([*place, figure(always.iter().filter_map(|&n| runs[n]).collect())?])
        };
        nights.iter().filter_map(point).collect()
    };
    let is_solved = |row: &Row| row.is_solved();
    let solved = |runs: Vec<&Row>| {
        (!runs.is_empty()).then(|| runs.into_iter().filter(|row| is_solved(row)).count() as f64)
    };
    let mut charts = vec![(
        "solved",
        Axis::counts(format!("{}s solved", comparison.unit())),
        "ran",
        leaders.series(|s| line(s, &|_| true, &solved)),
    )];
    for effort in Effort::BOTH {
        let typical = |runs: Vec<&Row>| {
            shifted_geometric_mean(
                runs.into_iter().filter_map(|row| effort.spent(row)),
                effort.shift(),
            )
        };
        let y = Axis::log(effort.label(&comparison.info), effort.floor());
        charts.push((
            effort.name(),
            y,
            "solved",
            leaders.series(|standing| line(standing, &is_solved, &typical)),
        ));
    }
    for (name, y, verb, series) in charts {
        let means = if name == "solved" { "Counted" } else { "Shifted geometric means" };
        let remark =
            format!("{means} over the instances that a solver {verb} in all of its batches.");
        let x = Axis::names("start of the batch (UTC)", dates(history));
        let drawing = with_data(series)
            .map(|series| (Body::Lines { x, y, series, joining: Joining::Straight }, remark));
        gallery.add(&format!("trend-{name}"), &format!("Trend: {name}"), false, drawing);
    }
}

fn runs_in<'a>(
    batch: &Batch<'a>,
    standing: &Standing,
    puzzles: &HashMap<crate::report::comparison::PuzzleId, usize>,
    limits: crate::search::Limits,
) -> Vec<Option<&'a Row>> {
    let (own, mut repeats) = (standing.solver.key, vec![Vec::new(); puzzles.len()]);
    for row in batch.results.rows.iter().filter(|row| row.limits == limits) {
        let same_solver = (&row.key.algorithm, &row.key.heuristic, &row.key.params)
            == (&own.algorithm, &own.heuristic, &own.params);
        if same_solver && let Some(&puzzle) = puzzles.get(&puzzle_id(&row.key)) {
            repeats[puzzle].push(row);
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
