//! How a solver fared on each puzzle, against that puzzle's rating.

use std::collections::HashMap;

use super::{Gallery, declared::Quantity};
use crate::{
    puzzles::ChartSpec,
    record::Row,
    report::{
        chart::{Axis, Body, Joining, Series},
        comparison::{Comparison, PuzzleId, puzzle_id},
        statistics::rank_correlation,
    },
};

/// The run that rated each puzzle.
pub(in crate::report) struct Ratings<'a>(HashMap<PuzzleId<'a>, &'a Row>);

impl<'a> Ratings<'a> {
    pub fn new(comparisons: &[Comparison<'a>]) -> Self {
        let raters = comparisons.iter().filter(|c| c.is_measurement).flat_map(|c| &c.solvers);
        Self(raters.flat_map(|rater| &rater.rows).map(|&row| (puzzle_id(&row.key), row)).collect())
    }
}

/// The remark sets the rank correlation with `rating` beside that with `size`.
pub(super) fn add(gallery: &mut Gallery, spec: &ChartSpec, quantity: Quantity, names: [&str; 2]) {
    let (standings, [rating, size]) = (gallery.standings, names);
    let (info, Some(leader)) = (&standings.comparison.info, standings.ranking.first()) else {
        return;
    };
    let figures = |&row: &&Row| {
        let rated = &gallery.ratings.0.get(&puzzle_id(&row.key))?.result.metrics;
        Some([*rated.get(rating)?, quantity.over(&[row])?, *rated.get(size)?])
    };
    let runs: Vec<[f64; 3]> = leader.solver.runs.iter().flatten().filter_map(figures).collect();
    if runs.len() < 2 {
        return;
    }
    let with = |column: usize| {
        let pairs: Vec<[f64; 2]> = runs.iter().map(|run| [run[column], run[1]]).collect();
        rank_correlation(&pairs).map_or("none".into(), |rho| format!("{rho:.2}"))
    };
    let label =
        |name| info.metrics.iter().find(|metric| metric.name == name).map_or(name, |m| m.label);
    let remark = format!("Rank correlation {}; with {} alone, {}.", with(0), label(size), with(2));
    let points = runs.iter().map(|run| [run[0], run[1]]).collect();
    let series =
        vec![Series { label: leader.solver.label.clone(), style: leader.solver.style, points }];
    let (x, y) = (Axis::log(label(rating), 1e-3), quantity.axis(info, &series, 1));
    let body = Body::Lines { x, y, series, joining: Joining::None };
    gallery.add(spec.name, spec.title, false, Ok((body, remark)));
}
