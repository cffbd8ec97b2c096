//! The figures of one comparison: who solved what, and how fast.

use super::{
    comparison::{Comparison, Contestant},
    statistics::{SignedRank, bootstrap_interval, holm, mean, shifted_geometric_mean},
};
use crate::{
    puzzles::{Better, DomainInfo, Metric},
    record::Row,
};

/// What a run spends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    Time,
    Nodes,
}

impl Effort {
    pub const BOTH: [Self; 2] = [Self::Time, Self::Nodes];

    pub fn name(self) -> &'static str {
        ["time", "nodes"][self as usize]
    }

    pub fn label(self, info: &DomainInfo) -> &'static str {
        ["solver time (s)", info.work_unit][self as usize]
    }

    /// Added before a logarithm is taken: differences far below it do not count.
    pub fn shift(self) -> f64 {
        [0.001, 10.0][self as usize]
    }

    /// The least that a logarithmic axis shows.
    pub fn floor(self) -> f64 {
        [1e-6, 1.0][self as usize]
    }

    pub fn spent(self, row: &Row) -> Option<f64> {
        match self {
            Self::Time => row.result.seconds,
            Self::Nodes => row.result.expanded.map(|nodes| nodes as f64),
        }
    }

    /// What it took to solve the puzzle, or to prove it unsolvable.
    pub fn to_solve(self, run: Option<&Row>) -> Option<f64> {
        self.spent(run.filter(|row| row.result.status.is_settled())?)
    }
}

pub(super) struct Standings<'a> {
    pub comparison: &'a Comparison<'a>,
    /// The puzzles that every solver solved.
    pub common: Vec<usize>,
    /// The domain's first metric of how good an answer is, if these runs have it.
    pub quality: Option<Metric>,
    /// Best first: by puzzles solved, then by quality, then by PAR-2.
    pub ranking: Vec<Standing<'a>>,
}

pub(super) struct Standing<'a> {
    pub solver: &'a Contestant<'a>,
    pub place_in_plan: usize,
    pub attempted: usize,
    /// Proofs that there is no answer included.
    pub solved: usize,
    /// For each [`Effort`], the shifted geometric mean over the common puzzles.
    pub typical: [Option<f64>; 2],
    /// The mean time, with an unsolved run counted as twice the limit.
    pub par2: Option<f64>,
    /// For each answer whose puzzle has a known shortest one, its cost over that.
    pub length_ratios: Vec<f64>,
    pub quality: Option<f64>,
    /// For each [`Effort`]. The leader has none.
    pub against_leader: [Option<Paired>; 2],
}

/// One solver's effort over another's, on the puzzles that both solved.
pub(super) struct Paired {
    pub pairs: usize,
    pub ratio: f64,
    pub interval: Option<[f64; 2]>,
    /// Two-sided, and corrected for the number of solvers.
    pub p_value: Option<f64>,
}

impl<'a> Standings<'a> {
    pub fn new(comparison: &'a Comparison<'a>) -> Self {
        let solved_by_all = |&puzzle: &usize| {
            comparison
                .solvers
                .iter()
                .all(|solver| solver.runs[puzzle].is_some_and(|row| row.result.status.is_settled()))
        };
        let common: Vec<usize> = (0..comparison.puzzles.len()).filter(solved_by_all).collect();
        let rows = || comparison.solvers.iter().flat_map(|solver| &solver.rows);
        let quality = (comparison.info.metrics.iter().copied())
            .filter(|metric| metric.better != Better::Neither && !comparison.is_measurement)
            .find(|metric| rows().any(|row| row.result.metrics.contains_key(metric.name)));
        let mut ranking: Vec<Standing> = comparison
            .solvers
            .iter()
            .enumerate()
            .map(|entry| Standing::new(entry, &common, quality))
            .collect();
        let sign =
            if quality.is_some_and(|metric| metric.better == Better::Higher) { -1.0 } else { 1.0 };
        let order = |s: &Standing| {
            [
                -(s.solved as f64),
                s.quality.map_or(f64::MAX, |q| sign * q),
                s.par2.unwrap_or(f64::MAX),
            ]
        };
        ranking
            .sort_by(|a, b| order(a).partial_cmp(&order(b)).unwrap_or(std::cmp::Ordering::Equal));
        if let Some((leader, others)) = ranking.split_first_mut() {
            for effort in Effort::BOTH {
                for other in others.iter_mut() {
                    other.against_leader[effort as usize] =
                        Paired::of(other.solver, leader.solver, effort);
                }
                holm(others.iter_mut().filter_map(|other| {
                    other.against_leader[effort as usize].as_mut()?.p_value.as_mut()
                }));
            }
        }
        Self { comparison, common, quality, ranking }
    }
}

impl<'a> Standing<'a> {
    fn new(
        (place_in_plan, solver): (usize, &'a Contestant<'a>),
        common: &[usize],
        quality: Option<Metric>,
    ) -> Self {
        let runs = || solver.runs.iter().flatten().copied();
        let typical = |effort: Effort| {
            let spent: Option<Vec<f64>> =
                common.iter().map(|&puzzle| effort.to_solve(solver.runs[puzzle])).collect();
            shifted_geometric_mean(spent?, effort.shift())
        };
        let penalised = |row: &Row| {
            Effort::Time.to_solve(Some(row)).or(row.limits.time.map(|t| 2.0 * t.as_secs_f64()))
        };
        let length_ratio = |row: &Row| {
            Some(row.result.cost? as f64 / row.shortest.filter(|&moves| moves > 0)? as f64)
        };
        Self {
            solver,
            place_in_plan,
            attempted: runs().count(),
            solved: runs().filter(|row| row.result.status.is_settled()).count(),
            typical: Effort::BOTH.map(typical),
            par2: runs().map(penalised).collect::<Option<Vec<f64>>>().and_then(mean),
            length_ratios: runs().filter_map(length_ratio).collect(),
            quality: quality.and_then(|metric| mean(runs().filter_map(|row| score(row, &metric)))),
            against_leader: [None, None],
        }
    }

    /// The geometric mean of [`Self::length_ratios`].
    pub fn typical_length_ratio(&self) -> Option<f64> {
        mean(self.length_ratios.iter().map(|&ratio| libm::log(ratio))).map(libm::exp)
    }
}

/// A run's value of a metric. Where more is better, a run that gave nothing scores 0.
pub(super) fn score(row: &Row, metric: &Metric) -> Option<f64> {
    let gave_nothing = metric.better == Better::Higher && !row.result.status.is_settled();
    row.result.metrics.get(metric.name).copied().or(gave_nothing.then_some(0.0))
}

impl Paired {
    fn of(solver: &Contestant, baseline: &Contestant, effort: Effort) -> Option<Self> {
        let shifted = |run: &Option<&Row>| Some(effort.to_solve(*run)? + effort.shift());
        let log_ratio = |(own, other)| Some(libm::log(shifted(own)? / shifted(other)?));
        let logs: Vec<f64> = solver.runs.iter().zip(&baseline.runs).filter_map(log_ratio).collect();
        Some(Self {
            pairs: logs.len(),
            ratio: libm::exp(mean(logs.iter().copied())?),
            interval: bootstrap_interval(&logs).map(|ends| ends.map(libm::exp)),
            p_value: SignedRank::of(&logs).map(|test| test.p_two_sided()),
        })
    }
}
