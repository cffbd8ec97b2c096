//! The one measure by which a comparison's solvers are judged. It counts both failures and effort.

use super::{
    comparison::{Comparison, SolverRuns},
    difference::{Difference, Observation},
    effort::Effort,
    statistics::mean,
};
use crate::{
    domain::{Better, Metric},
    record::Row,
    search::Status,
};

/// An unsolved run counts as this many times the limit, as in PAR-10.
const PENALTY: f64 = 10.0;
/// If no run takes this long, times are mostly setting up, cold caches and the scheduler.
const SHORTEST_TIMED_SECONDS: f64 = 0.1;
/// No more than this of an outside solver's time is put down to starting its process.
const LONGEST_START_UP_SECONDS: f64 = 1.0;
/// On an instance that the sample lacks, scores may differ by this share of the highest.
const UNSEEN_SCORE: f64 = 0.25;

/// What is asked of the solvers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Goal {
    #[default]
    AnyAnswer,
    ProvedShortest,
    /// Any answer, from solvers that differ only in how well they are guided.
    FewestNodes,
}

impl Goal {
    pub fn is_met_by(self, row: &Row) -> bool {
        // A user's word is no proof, so its answer must have the length that is known.
        let is_proved = row.result.optimal == Some(true)
            && (!row.only_claims() || row.shortest == row.result.cost);
        row.is_solved()
            && (self != Self::ProvedShortest
                || is_proved
                || row.result.status == Status::Unsolvable)
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Basis {
    /// The shifted geometric mean, with an unsolved run counted as `penalty`.
    Effort { effort: Effort, penalty: f64 },
    /// The mean of the domain's score.
    Quality(Metric),
    /// The share solved, where no effort can be compared.
    Solved,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Measure {
    pub basis: Basis,
    pub goal: Goal,
}

/// A solver's loss on each instance. Less is better.
pub(super) struct Losses {
    is_outside: bool,
    measured: Vec<f64>,
    /// With as much taken off as may be the start of its process, or the slowness of a script.
    least: Vec<f64>,
}

impl Measure {
    pub fn of(comparison: &Comparison, goal: Goal) -> Self {
        let runs = || comparison.solvers.iter().flat_map(|it| it.runs.iter().flatten().copied());
        let most = |effort: Effort| runs().filter_map(|row| effort.spent(row)).fold(0.0, f64::max);
        let is_known =
            |effort: Effort| runs().all(|row| !row.is_solved() || effort.spent(row).is_some());
        let by = |effort, limit: Option<f64>| Basis::Effort {
            effort,
            penalty: PENALTY * limit.unwrap_or_else(|| most(effort)),
        };
        // Nothing checks the nodes that an outside solver reports.
        let has_nodes = is_known(Effort::Nodes) && !runs().any(|row| row.is_outside);
        let limits = comparison.limits;
        let prefers_nodes = goal == Goal::FewestNodes
            || limits.nodes.is_some()
            || !is_known(Effort::Time)
            || most(Effort::Time) < SHORTEST_TIMED_SECONDS;
        let basis = match comparison.quality() {
            Some(metric) => Basis::Quality(metric),
            None if has_nodes && prefers_nodes => {
                by(Effort::Nodes, limits.nodes.map(|it| it as f64))
            }
            None if is_known(Effort::Time) => {
                by(Effort::Time, limits.time.map(|it| it.as_secs_f64()))
            }
            None => Basis::Solved,
        };
        Self { basis, goal }
    }

    /// Whether a puzzle counts. One that was solved and yet has no score, as for lack of a truth,
    /// says nothing of how good the answers are.
    pub fn covers(self, comparison: &Comparison, puzzle: usize) -> bool {
        let Basis::Quality(metric) = self.basis else { return true };
        let runs = || comparison.solvers.iter().filter_map(|it| it.runs[puzzle]);
        runs().any(|row| row.result.metrics.contains_key(metric.name))
            || !runs().any(Row::is_solved)
    }

    /// What a run adds to the measure, less `start_up` seconds. Less is better.
    pub(super) fn loss(self, comparison: &Comparison, row: &Row, start_up: f64) -> f64 {
        let worst_score = |metric: &Metric| {
            let all = comparison.solvers.iter().flat_map(|it| &it.rows);
            all.filter_map(|row| score(row, metric)).fold(0.0, f64::max)
        };
        match self.basis {
            Basis::Effort { effort, penalty } => {
                let spent = effort.spent(row).filter(|_| self.goal.is_met_by(row));
                libm::log1p(
                    spent.map_or(penalty, |spent| (spent - start_up).max(0.0)) / effort.shift(),
                )
            }
            Basis::Quality(metric) if metric.better == Better::Higher => {
                -score(row, &metric).unwrap_or(0.0)
            }
            Basis::Quality(metric) => score(row, &metric).unwrap_or_else(|| worst_score(&metric)),
            Basis::Solved => -f64::from(self.goal.is_met_by(row)),
        }
    }

    pub(super) fn losses(self, comparison: &Comparison, solver: &SolverRuns) -> Losses {
        let run = |puzzle: usize| solver.runs[puzzle].filter(|_| self.covers(comparison, puzzle));
        let with = |loss: &dyn Fn(&Row) -> f64| comparison.fold(|puzzle| run(puzzle).map(loss));
        let (is_outside, measured) =
            (solver.is_outside(), with(&|row| self.loss(comparison, row, 0.0)));
        let is_script = solver.rows.first().is_some_and(|row| row.source_hash.is_some());
        let least = match self.basis {
            Basis::Effort { effort: Effort::Time, .. } if is_outside => {
                let start_up = start_up(solver);
                with(&|row| self.loss(comparison, row, start_up))
            }
            // With more time, it might have ended at the very next node.
            Basis::Effort { effort: effort @ Effort::Nodes, .. } if is_script => {
                with(&|row| match row.result.status {
                    Status::TimeLimit => {
                        libm::log1p(effort.spent(row).unwrap_or(0.0) / effort.shift())
                    }
                    _ => self.loss(comparison, row, 0.0),
                })
            }
            _ => measured.clone(),
        };
        Losses { is_outside, measured, least }
    }

    /// A mean loss as the measure's own value.
    pub(super) fn in_own_unit(self, loss: f64) -> f64 {
        match self.basis {
            Basis::Effort { effort, .. } => effort.shift() * libm::expm1(loss),
            Basis::Quality(Metric { better: Better::Lower, .. }) => loss,
            _ => 0.0 - loss,
        }
    }

    /// By how much `own` is worse than `other`, as one of `tests` tests.
    pub(super) fn difference(
        self,
        own: &Losses,
        other: &Losses,
        tests: usize,
    ) -> Option<Difference> {
        let (own_least, other_least) = (own.least_beside(other), other.least_beside(own));
        let observe = |n: usize| Observation {
            measured: own.measured[n] - other.measured[n],
            bounds: [own_least[n] - other.measured[n], own.measured[n] - other_least[n]],
        };
        let unseen = match self.basis {
            Basis::Effort { .. } => libm::log(PENALTY),
            Basis::Quality(_) => {
                UNSEEN_SCORE * other.measured.iter().fold(0.0, |most, it| it.abs().max(most))
            }
            Basis::Solved => 1.0,
        };
        Difference::of(
            &Vec::from_iter((0..own.measured.len().min(other.measured.len())).map(observe)),
            tests,
            unseen,
        )
    }

    /// A difference as it is shown, with its interval: a ratio of efforts, or a shortfall in score.
    pub fn shown(self, difference: Difference) -> (f64, Option<[f64; 2]>) {
        if self.is_ratio() { difference.ratio() } else { (difference.mean, difference.interval) }
    }

    pub fn is_ratio(self) -> bool {
        matches!(self.basis, Basis::Effort { .. })
    }

    pub fn name(self) -> String {
        match self.basis {
            Basis::Effort { effort, .. } => format!("penalised {}", effort.name()),
            Basis::Quality(metric) => metric.name.replace('_', " "),
            Basis::Solved => "share solved".into(),
        }
    }
}

impl Losses {
    pub fn mean(&self) -> Option<f64> {
        mean(self.measured.iter().copied())
    }

    /// Two outside solvers are both timed as whole processes, so neither gets an allowance.
    fn least_beside(&self, other: &Self) -> &[f64] {
        if self.is_outside && other.is_outside { &self.measured } else { &self.least }
    }

    /// Whether its mean is worse than the other's, whatever its start-up took.
    pub fn is_behind(&self, other: &Self) -> bool {
        // Means that differ by less differ by the order of a sum.
        const ROUNDING: f64 = 1e-9;
        mean(self.least_beside(other).iter().copied()) > other.mean().map(|it| it + ROUNDING)
    }
}

/// The most that starting can have taken of each of a solver's runs. Its quickest run started too,
/// and one start may take twice as long as another.
pub(super) fn start_up(solver: &SolverRuns) -> f64 {
    let times = solver
        .rows
        .iter()
        .filter(|row| row.is_outside && row.is_solved())
        .filter_map(|row| Effort::Time.spent(row));
    times.reduce(f64::min).map_or(0.0, |least| (2.0 * least).min(LONGEST_START_UP_SECONDS))
}

/// A run's value of a metric. Where more is better, a run that gave nothing scores 0.
pub(crate) fn score(row: &Row, metric: &Metric) -> Option<f64> {
    let gave_nothing = metric.better == Better::Higher && !row.is_solved();
    row.result.metrics.get(metric.name).copied().or(gave_nothing.then_some(0.0))
}

impl Comparison<'_> {
    /// The domain's first metric of how good an answer is, if these runs have it.
    pub fn quality(&self) -> Option<Metric> {
        let rows = || self.solvers.iter().flat_map(|solver| &solver.rows);
        let mut scores = self
            .info
            .metrics
            .iter()
            .copied()
            .filter(|it| it.better != Better::Neither && !self.is_measurement);
        scores.find(|metric| rows().any(|row| row.result.metrics.contains_key(metric.name)))
    }
}
