//! The rating of each puzzle, for charts that set a solver's results against it.

use std::collections::HashMap;

use crate::{
    analysis::{Comparison, PuzzleId, puzzle_id},
    record::Row,
};

/// The run that rated each puzzle.
pub(crate) struct Ratings<'a>(HashMap<PuzzleId<'a>, &'a Row>);

impl<'a> Ratings<'a> {
    pub fn new(comparisons: &[Comparison<'a>]) -> Self {
        let raters = comparisons.iter().filter(|c| c.is_measurement).flat_map(|c| &c.solvers);
        Self(raters.flat_map(|rater| &rater.rows).map(|&row| (puzzle_id(&row.key), row)).collect())
    }

    pub fn of(&self, row: &'a Row) -> Option<&'a Row> {
        self.0.get(&puzzle_id(&row.key)).copied()
    }
}
