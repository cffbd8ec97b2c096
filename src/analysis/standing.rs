//! One solver's figures in a comparison.

use super::{
    comparison::{Comparison, SolverRuns},
    effort::Effort,
    paired::Paired,
    quantity::length_ratio,
    statistics::mean,
};
use crate::{
    domain::{Better, Metric},
    record::Row,
};

pub(crate) struct Standing<'a> {
    pub solver: &'a SolverRuns<'a>,
    pub place_in_plan: usize,
    /// From 1. Solvers that tie share one.
    pub rank: usize,
    pub gap: Gap,
    pub attempted: usize,
    /// Confirmed proofs that there is no answer included.
    pub solved: usize,
    /// For each [`Effort`], the shifted geometric mean over the common puzzles.
    pub typical: [Option<f64>; 2],
    /// The mean time, with an unsolved run counted as twice the limit.
    pub par2: Option<f64>,
    /// For each instance that it solved and that has a known shortest answer, its cost over that.
    pub length_ratios: Vec<f64>,
    pub quality: Option<f64>,
    /// For each [`Effort`], against [`Standings::reference`], which itself has none.
    pub against_reference: [Option<Paired>; 2],
}

impl<'a> Standing<'a> {
    pub(super) fn new(
        comparison: &Comparison,
        (place_in_plan, solver): (usize, &'a SolverRuns<'a>),
        common: &[bool],
        quality: Option<Metric>,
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
            if row.is_solved() { row.time() } else { penalty }
        };
        let log_length_ratio = |row: &Row| length_ratio(row).map(libm::log);
        Self {
            solver,
            place_in_plan,
            rank: 1,
            gap: Gap::Tie,
            attempted: runs().count(),
            solved: runs().filter(|row| row.is_solved()).count(),
            typical: Effort::BOTH.map(typical),
            par2: mean(by_instance(&penalised))
                .filter(|_| runs().all(|row| penalised(row).is_some())),
            length_ratios: by_instance(&log_length_ratio).into_iter().map(libm::exp).collect(),
            quality: quality.and_then(|metric| mean(by_instance(&|row| score(row, &metric)))),
            against_reference: [None, None],
        }
    }

    /// The geometric mean of [`Self::length_ratios`].
    pub fn typical_length_ratio(&self) -> Option<f64> {
        mean(self.length_ratios.iter().map(|&ratio| libm::log(ratio))).map(libm::exp)
    }
}

/// A run's value of a metric. Where more is better, a run that gave nothing scores 0.
pub(crate) fn score(row: &Row, metric: &Metric) -> Option<f64> {
    let gave_nothing = metric.better == Better::Higher && !row.is_solved();
    row.result.metrics.get(metric.name).copied().or(gave_nothing.then_some(0.0))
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

/// What puts a solver below the one before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gap {
    Solved,
    Quality,
    Effort(Effort),
    Tie,
}
