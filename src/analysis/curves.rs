//! The curves that runs give, put together over the puzzles.

use super::{comparison::SolverRuns, statistics::mean};
use crate::{
    domain::{Curve, CurveKind},
    sort::Sort,
};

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

    /// At each doubling of `x`, the geometric mean over the puzzles that have an answer by then.
    fn combined_costs(&self, curve: &Curve, puzzles: &[usize]) -> Vec<CurvePoint> {
        let with_least = |&puzzle: &usize| {
            let points = self.curve_on(puzzle, curve)?;
            Some((points, self.runs[puzzle]?.shortest.map_or(points.last()?[1], |it| it as f64)))
        };
        let curves = Vec::from_iter(puzzles.iter().filter_map(with_least));
        let last = curves.iter().flat_map(|it| it.0).fold(1.0, |most, point| point[0].max(most));
        let at = |x: f64| {
            let logs = Vec::from_iter(curves.iter().filter_map(|(points, least)| {
                let best = points.iter().rfind(|point| point[0] <= x)?;
                Some(libm::log(best[1].max(1.0) / least.max(1.0)))
            }));
            Some(CurvePoint {
                at: [x, libm::exp(mean(logs.iter().copied())?)],
                puzzles: logs.len(),
            })
        };
        std::iter::successors(Some(1.0), |&x| (x < last).then_some(2.0 * x))
            .filter_map(at)
            .collect()
    }

    /// For each `x`, the mean over these puzzles, or for a count the sum up to there.
    pub fn combined_curve(&self, curve: &Curve, puzzles: &[usize]) -> Vec<CurvePoint> {
        if curve.kind == CurveKind::BestCost {
            return self.combined_costs(curve, puzzles);
        }
        let curves = puzzles.iter().filter_map(|&puzzle| self.curve_on(puzzle, curve));
        let mut all = Vec::from_iter(curves.flatten().copied());
        all.order_by(|a, b| a[0].total_cmp(&b[0]));
        let mut so_far = 0.0;
        let combined = |alike: &[[f64; 2]]| {
            let sum: f64 = alike.iter().map(|point| point[1]).sum();
            so_far += sum;
            let y = if curve.kind == CurveKind::Counts { so_far } else { sum / alike.len() as f64 };
            CurvePoint { at: [alike[0][0], y], puzzles: alike.len() }
        };
        all.chunk_by(|a, b| a[0] == b[0]).map(combined).collect()
    }
}
