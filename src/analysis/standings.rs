//! The figures of one comparison: who solved what, in which order they stand, and how surely.

use super::{
    comparison::{Comparison, SolverRuns},
    difference::{Difference, Observation},
    effort::Effort,
    measure::{Basis, Goal, Measure, start_up},
    standing::Standing,
};
use crate::{domain::Metric, sort::Sort};

pub(crate) struct Standings<'a> {
    pub comparison: &'a Comparison<'a>,
    pub measure: Measure,
    /// The instances that the measure [covers](Measure::covers).
    pub measured_instances: usize,
    /// The puzzles that every solver solved, and the instances that have one of them.
    pub common_puzzles: usize,
    pub common_instances: usize,
    pub quality: Option<Metric>,
    /// The baseline, or else the leader.
    pub reference: &'a SolverRuns<'a>,
    /// By the measure, with the leader first.
    pub ranking: Vec<Standing<'a>>,
}

impl<'a> Standings<'a> {
    pub fn new(comparison: &'a Comparison<'a>) -> Self {
        Self::for_goal(comparison, Goal::AnyAnswer)
    }

    pub fn for_goal(comparison: &'a Comparison<'a>, goal: Goal) -> Self {
        let (solvers, measure) = (&comparison.solvers, Measure::of(comparison, goal));
        let common = comparison.solved_by_all(&Vec::from_iter(solvers));
        let losses = Vec::from_iter(solvers.iter().map(|it| measure.losses(comparison, it)));
        let standing = |entry| Standing::new(comparison, entry, &common, goal);
        let mut ranking: Vec<Standing> = solvers.iter().enumerate().map(standing).collect();
        let loss = |it: &Standing| losses[it.place_in_plan].mean().unwrap_or(0.0);
        ranking.order_by(|a, b| loss(a).total_cmp(&loss(b)));
        // The data choose the leader, so any pair might have been the one that is tested.
        let (leader, pairs) =
            (ranking[0].place_in_plan, (solvers.len() * (solvers.len() - 1) / 2).max(1));
        // A baseline was chosen before the data were seen, so only its own pairs count as tests.
        let (reference, tests) =
            comparison.baseline.map_or((leader, pairs), |it| (it, (solvers.len() - 1).max(1)));
        let mut rank = 1;
        for standing in &mut ranking {
            let (place, own) = (standing.place_in_plan, &losses[standing.place_in_plan]);
            standing.score = own.mean().map(|it| measure.in_own_unit(it));
            let has_result = standing.solved > 0
                || (matches!(measure.basis, Basis::Quality(_)) && standing.score > Some(0.0));
            // The allowance for start-up lets a solver tie with those before it, but never pass them.
            rank = rank.max(1 + losses.iter().filter(|other| own.is_behind(other)).count());
            standing.rank = has_result.then_some(rank);
            if place != leader {
                standing.behind_leader = measure.difference(own, &losses[leader], pairs);
            }
            if place != reference {
                let pair = [standing.solver, &solvers[reference]];
                standing.against_reference =
                    Effort::BOTH.map(|it| paired(comparison, pair, it, tests * Effort::BOTH.len()));
            }
        }
        Self {
            comparison,
            measure,
            measured_instances: comparison
                .fold(|it| measure.covers(comparison, it).then_some(0.0))
                .len(),
            common_puzzles: common.iter().filter(|&&is_common| is_common).count(),
            common_instances: comparison.fold(|puzzle| common[puzzle].then_some(0.0)).len(),
            quality: comparison.quality(),
            reference: &solvers[reference],
            ranking,
        }
    }

    /// The solvers that the data cannot tell from the leader, with the leader first.
    pub fn best(&self) -> Vec<&Standing<'a>> {
        self.ranking
            .iter()
            .filter(|it| !it.behind_leader.is_some_and(Difference::is_above_zero))
            .collect()
    }

    pub fn is_timed(&self) -> bool {
        matches!(self.measure.basis, Basis::Effort { effort: Effort::Time, .. })
    }
}

/// The logarithm of one solver's effort over another's, on the puzzles that both solved.
fn paired(
    comparison: &Comparison,
    pair: [&SolverRuns; 2],
    effort: Effort,
    tests: usize,
) -> Option<Difference> {
    let [own_start, other_start] = match pair.map(start_up) {
        starts @ ([0.0, _] | [_, 0.0]) if effort == Effort::Time => starts,
        _ => [0.0; 2],
    };
    let logs = |starts: [f64; 2]| {
        comparison.fold(|puzzle| {
            let [own, other] = [0, 1].map(|side| {
                Some((effort.to_solve(pair[side].runs[puzzle])? - starts[side]).max(0.0))
            });
            // Only a zero, which has no ratio, is shifted.
            let shift = if own?.min(other?) > 0.0 { 0.0 } else { effort.shift() };
            Some(libm::log((own? + shift) / (other? + shift)))
        })
    };
    let measured = logs([0.0; 2]);
    let [least, most] = [[own_start, 0.0], [0.0, other_start]]
        .map(|it| if it == [0.0; 2] { measured.clone() } else { logs(it) });
    let observe = |n: usize| Observation {
        measured: measured[n],
        bounds: [least[n].min(measured[n]), most[n].max(measured[n])],
    };
    Difference::of(&Vec::from_iter((0..measured.len()).map(observe)), tests, 0.0)
}

#[cfg(test)]
mod tests;
