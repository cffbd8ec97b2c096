//! The figures of one comparison: who solved what, and how fast.

use super::{
    comparison::{Comparison, Contestant},
    paired::Paired,
    ranking::{Gap, Stopwatch, rank},
    statistics::{holm, mean},
};
use crate::{
    domain::{Better, Metric},
    record::Row,
    search::Clock,
};

/// What a run spends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    Time,
    Nodes,
}

impl Effort {
    pub const BOTH: [Self; 2] = [Self::Time, Self::Nodes];

    pub fn name(self) -> &'static str {
        ["time", "nodes"][self as usize]
    }

    /// Added before a logarithm is taken: differences far below it do not count.
    pub fn shift(self) -> f64 {
        [0.001, 10.0][self as usize]
    }

    pub fn column(self, clock: Clock) -> &'static str {
        match (self, clock) {
            (Self::Time, Clock::Wall) => "seconds",
            (Self::Time, Clock::Cpu) => "cpu_seconds",
            (Self::Nodes, _) => "expanded",
        }
    }

    pub fn spent(self, row: &Row) -> Option<f64> {
        match self {
            Self::Time => row.time(),
            Self::Nodes => row.result.expanded.map(|nodes| nodes as f64),
        }
    }

    /// What it took to solve the puzzle, or to prove it unsolvable.
    pub fn to_solve(self, run: Option<&Row>) -> Option<f64> {
        self.spent(run.filter(|row| row.is_solved())?)
    }
}

pub(crate) struct Standings<'a> {
    pub comparison: &'a Comparison<'a>,
    /// The puzzles that every solver solved, and the instances that have one of them.
    pub common_puzzles: usize,
    pub common_instances: usize,
    /// The domain's first metric of how good an answer is, if these runs have it.
    pub quality: Option<Metric>,
    /// The baseline, or else the leader.
    pub reference: &'a Contestant<'a>,
    /// Best first.
    pub ranking: Vec<Standing<'a>>,
    pub stopwatch: Stopwatch<'a>,
}

pub(crate) struct Standing<'a> {
    pub solver: &'a Contestant<'a>,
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

impl<'a> Standings<'a> {
    pub fn new(comparison: &'a Comparison<'a>) -> Self {
        let solvers = &comparison.solvers;
        let solved_by_all = |puzzle: usize| {
            solvers.iter().all(|solver| solver.runs[puzzle].is_some_and(Row::is_solved))
        };
        let common: Vec<bool> = (0..comparison.puzzles.len()).map(solved_by_all).collect();
        let rows = || solvers.iter().flat_map(|solver| &solver.rows);
        let quality = (comparison.info.metrics.iter().copied())
            .filter(|metric| metric.better != Better::Neither && !comparison.is_measurement)
            .find(|metric| rows().any(|row| row.result.metrics.contains_key(metric.name)));
        // The data choose the leader, so any pair might have been the one that is tested.
        let measured = Effort::BOTH.iter().filter(|e| rows().any(|row| e.spent(row).is_some()));
        let efforts = measured.count();
        let tests = (solvers.len() * (solvers.len() - 1) / 2 * efforts).max(1);
        let stopwatch = Stopwatch { comparison, tests };
        let standing = |entry| Standing::new(comparison, entry, &common, quality);
        let mut ranking =
            rank(solvers.iter().enumerate().map(standing).collect(), quality, stopwatch);
        // A baseline was chosen before the data were seen, so only its own pairs count as tests.
        let reference = comparison.baseline.unwrap_or(ranking[0].place_in_plan);
        let tests = comparison.baseline.map_or(tests, |_| ((solvers.len() - 1) * efforts).max(1));
        for other in ranking.iter_mut().filter(|other| other.place_in_plan != reference) {
            let paired =
                |effort| Paired::of(comparison, [other.solver, &solvers[reference]], effort);
            other.against_reference =
                Effort::BOTH.map(|effort| Some(paired(effort)?.tested(tests)));
        }
        let all = ranking.iter_mut().flat_map(|other| &mut other.against_reference).flatten();
        holm(all.filter_map(|paired| paired.p_value.as_mut()), tests);
        Self {
            comparison,
            common_puzzles: common.iter().filter(|&&is_common| is_common).count(),
            common_instances: comparison.fold(|puzzle| common[puzzle].then_some(0.0)).len(),
            quality,
            reference: &solvers[reference],
            ranking,
            stopwatch,
        }
    }

    /// Whether every other solver is clearly slower.
    pub fn is_quickest(&self, standing: &Standing) -> bool {
        let mut others = self.ranking.iter().filter(|s| s.place_in_plan != standing.place_in_plan);
        others.all(|other| self.stopwatch.is_clearly_slower(other.solver, standing.solver))
    }
}

impl<'a> Standing<'a> {
    fn new(
        comparison: &Comparison,
        (place_in_plan, solver): (usize, &'a Contestant<'a>),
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
        let log_length_ratio = |row: &Row| {
            Some(libm::log(
                row.result.cost? as f64 / row.shortest.filter(|&moves| moves > 0)? as f64,
            ))
        };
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
        solver: &Contestant,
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

#[cfg(test)]
mod tests;
