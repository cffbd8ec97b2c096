//! Which solvers complement each other, and which instances separate two of them.

use std::cmp::Reverse;

use super::{
    comparison::{Comparison, SolverRuns},
    measure::Measure,
    quantity::{Meaning, Quantity},
    statistics::mean,
};
use crate::{record::Row, search::Status, sort::Sort};

/// What one solver adds to the others.
pub(crate) struct Member<'a> {
    pub solver: &'a SolverRuns<'a>,
    pub solved: usize,
    /// The puzzles that no other solver solved.
    pub unique: usize,
    /// How much worse the virtual best scores without it: as a share for an effort, and otherwise
    /// as a difference.
    pub marginal: f64,
    pub score: Option<f64>,
}

/// Solvers run side by side, where the best run on each puzzle counts.
pub(crate) struct Team {
    pub solved: usize,
    pub score: Option<f64>,
}

pub(crate) struct Portfolio<'a> {
    /// The largest contribution first.
    pub members: Vec<Member<'a>>,
    pub virtual_best: Team,
    pub best_pair: ([&'a SolverRuns<'a>; 2], Team),
}

impl<'a> Portfolio<'a> {
    /// It takes two solvers and a puzzle.
    pub fn of(comparison: &'a Comparison<'a>, measure: Measure) -> Option<Self> {
        let (solvers, puzzles) = (&comparison.solvers, 0..comparison.puzzles.len());
        let of_solver = |it: &SolverRuns| {
            Vec::from_iter(
                it.runs
                    .iter()
                    .map(|row| row.map_or(f64::INFINITY, |row| measure.loss(comparison, row, 0.0))),
            )
        };
        let losses = Vec::from_iter(solvers.iter().map(of_solver));
        let is_covered = Vec::from_iter(puzzles.clone().map(|it| measure.covers(comparison, it)));
        let loss = |team: &[usize]| {
            let least = |puzzle: usize| team.iter().map(|&it| losses[it][puzzle]).reduce(f64::min);
            mean(comparison.fold(|puzzle| least(puzzle).filter(|_| is_covered[puzzle])))
        };
        let is_solved =
            |solver: usize, puzzle: usize| solvers[solver].runs[puzzle].is_some_and(Row::is_solved);
        let team = |team: &[usize]| Team {
            solved: puzzles
                .clone()
                .filter(|&puzzle| team.iter().any(|&it| is_solved(it, puzzle)))
                .count(),
            score: loss(team).map(|it| measure.in_own_unit(it)),
        };
        let all = Vec::from_iter(0..solvers.len());
        let pairs = all.iter().flat_map(|&b| (0..b).map(move |a| [a, b]));
        let (_, pair) = pairs
            .filter_map(|pair| Some((loss(&pair)?, pair)))
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        let (virtual_best, whole) = (team(&all), loss(&all)?);
        let member = |&own: &usize| {
            let others = Vec::from_iter(all.iter().copied().filter(|&it| it != own));
            let (rise, Team { solved, score }) =
                (loss(&others).unwrap_or(whole) - whole, team(&[own]));
            let marginal = if measure.is_ratio() { libm::expm1(rise) } else { rise };
            Member {
                solver: &solvers[own],
                solved,
                unique: virtual_best.solved - team(&others).solved,
                marginal,
                score,
            }
        };
        let mut members = Vec::from_iter(all.iter().map(member));
        members.order_by(|a, b| b.marginal.total_cmp(&a.marginal).then(b.solved.cmp(&a.solved)));
        Some(Self { members, virtual_best, best_pair: (pair.map(|it| &solvers[it]), team(&pair)) })
    }
}

/// One instance on which two solvers differ.
pub(crate) struct Separation<'a> {
    pub runs: [&'a Row; 2],
    /// The first over the second, as the geometric mean over the instance's puzzles. A run that a
    /// limit stopped counts with what it had spent, which is less than it needs. There is none
    /// if a solver failed in another way.
    pub ratio: Option<f64>,
    /// How many of its puzzles each solved.
    pub solved: [usize; 2],
}

/// The instances that either solver solved, the largest difference first.
pub(crate) fn separating<'a>(
    comparison: &Comparison<'a>,
    pair: [&SolverRuns<'a>; 2],
    quantity: &Quantity,
) -> Vec<Separation<'a>> {
    let log = |[own, other]: &[&Row; 2]| {
        let is_stopped = |row: &Row| {
            matches!(row.result.status, Status::NodeLimit | Status::TimeLimit | Status::MemoryLimit)
        };
        let bound = || {
            Some(libm::log(quantity.recorded(own)? / quantity.recorded(other)?))
                .filter(|it| it.is_finite() && quantity.nature == Meaning::Spent)
        };
        quantity.log_ratio(own, other).or_else(|| {
            bound().filter(|&log| {
                if log > 0.0 {
                    is_stopped(own) && other.is_solved()
                } else {
                    is_stopped(other) && own.is_solved()
                }
            })
        })
    };
    let of_instance = |puzzles: &Vec<usize>| {
        let runs = Vec::from_iter(
            puzzles.iter().filter_map(|&it| Some([pair[0].runs[it]?, pair[1].runs[it]?])),
        );
        let solved = [0, 1].map(|side| runs.iter().filter(|it| it[side].is_solved()).count());
        let ratio = mean(runs.iter().filter_map(log)).map(libm::exp);
        (ratio.is_some() || solved[0] != solved[1]).then(|| Separation {
            runs: runs[0],
            ratio,
            solved,
        })
    };
    let mut all = Vec::from_iter(comparison.instances.iter().filter_map(of_instance));
    // The bits of floats that are not negative sort as the floats do.
    all.order_by_key(|it| {
        Reverse(it.ratio.map_or(f64::INFINITY, |ratio| libm::log(ratio).abs()).to_bits())
    });
    all
}
