//! The curves that runs give, put together over the puzzles.

use super::comparison::SolverRuns;
use crate::{domain::Curve, sort::Sort};

/// A point of a combined curve.
pub(crate) struct CurvePoint {
    pub at: [f64; 2],
    /// How many puzzles have a value at its `x`.
    pub puzzles: usize,
}

impl SolverRuns<'_> {
    pub fn curve_on(&self, puzzle: usize, curve: &Curve) -> Option<&[[f64; 2]]> {
        Some(self.runs[puzzle]?.result.curves.get(curve.name)?)
    }

    /// For each `x`, the mean over these puzzles, or for a count the sum up to there.
    pub fn combined_curve(&self, curve: &Curve, puzzles: &[usize]) -> Vec<CurvePoint> {
        let curves = puzzles.iter().filter_map(|&puzzle| self.curve_on(puzzle, curve));
        let mut all = Vec::from_iter(curves.flatten().copied());
        all.order_by(|a, b| a[0].total_cmp(&b[0]));
        let mut so_far = 0.0;
        let combined = |alike: &[[f64; 2]]| {
            let sum: f64 = alike.iter().map(|point| point[1]).sum();
            so_far += sum;
            let y = if curve.is_count { so_far } else { sum / alike.len() as f64 };
            CurvePoint { at: [alike[0][0], y], puzzles: alike.len() }
        };
        all.chunk_by(|a, b| a[0] == b[0]).map(combined).collect()
    }
}
