//! One solver's figures in a comparison.

use super::{
    comparison::{Comparison, SolverRuns},
    difference::Difference,
    effort::Effort,
    measure::Goal,
    quantity::length_ratio,
    statistics::mean,
};
use crate::record::Row;

pub(crate) struct Standing<'a> {
    pub solver: &'a SolverRuns<'a>,
    pub place_in_plan: usize,
    /// From 1, by the measure. Solvers that tie share one, and one that solved nothing has none.
    pub rank: Option<usize>,
    /// By the measure, over all puzzles.
    pub score: Option<f64>,
    /// By the measure. The leader has none.
    pub behind_leader: Option<Difference>,
    pub attempted: usize,
    /// The puzzles on which it met the goal. Confirmed proofs that there is no answer are included.
    pub solved: usize,
    /// For each [`Effort`], the shifted geometric mean over the common puzzles.
    pub typical: [Option<f64>; 2],
    /// The mean time, with an unsolved run counted as twice the limit.
    pub par2: Option<f64>,
    /// For each instance that it solved and that has a known shortest answer, its cost over that.
    pub length_ratios: Vec<f64>,
    /// For each [`Effort`], the logarithm of its ratio to the reference, on what both solved.
    pub against_reference: [Option<Difference>; 2],
}

impl<'a> Standing<'a> {
    pub(super) fn new(
        comparison: &Comparison,
        (place_in_plan, solver): (usize, &'a SolverRuns<'a>),
        common: &[bool],
        goal: Goal,
    ) -> Self {
        let runs = || solver.runs.iter().flatten().copied();
        let by_instance =
            |of: &dyn Fn(&Row) -> Option<f64>| comparison.fold(|puzzle| of(solver.runs[puzzle]?));
        let typical = |effort: Effort| {
            let is_whole = (solver.runs.iter().zip(common))
                .all(|(run, is_common)| !is_common || effort.to_solve(*run).is_some());
            comparison.typical(solver, effort, |puzzle| is_whole && common[puzzle])
        };
        let penalised = |row: &Row| {
            let penalty = row.limits.time.map(|limit| 2.0 * limit.as_secs_f64());
            // A run that has work to show but no time is one whose time cannot be compared.
            let is_timed = row.time().is_some() || row.result.expanded.is_none();
            if row.is_solved() { Effort::Time.spent(row) } else { penalty.filter(|_| is_timed) }
        };
        let log_length_ratio = |row: &Row| length_ratio(row).map(libm::log);
        Self {
            solver,
            place_in_plan,
            rank: None,
            score: None,
            behind_leader: None,
            attempted: runs().count(),
            solved: runs().filter(|row| goal.is_met_by(row)).count(),
            typical: Effort::BOTH.map(typical),
            par2: mean(by_instance(&penalised))
                .filter(|_| runs().all(|row| penalised(row).is_some())),
            length_ratios: by_instance(&log_length_ratio).into_iter().map(libm::exp).collect(),
            against_reference: [None, None],
        }
    }

    /// The geometric mean of [`Self::length_ratios`].
    pub fn typical_length_ratio(&self) -> Option<f64> {
        mean(self.length_ratios.iter().map(|&ratio| libm::log(ratio))).map(libm::exp)
    }
}

impl Comparison<'_> {
    /// The shifted geometric mean of what a solver spent on the chosen puzzles that it solved.
    pub fn typical(
        &self,
        solver: &SolverRuns,
        effort: Effort,
        chosen: impl Fn(usize) -> bool,
    ) -> Option<f64> {
        let shift = effort.shift();
        let logs = self.fold(|puzzle| {
            effort
                .to_solve(solver.runs[puzzle])
                .filter(|_| chosen(puzzle))
                .map(|spent| libm::log1p(spent / shift))
        });
        mean(logs).map(|log| shift * libm::expm1(log))
    }
}
