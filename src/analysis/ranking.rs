//! The order of a comparison's solvers. Time decides only where it is beyond the noise of the timer;
//! elsewhere nodes do, or it is a tie.

use super::{
    comparison::{Comparison, SolverRuns},
    effort::Effort,
    paired::{ALPHA, Paired},
    standing::{Gap, Standing},
};
use crate::{
    domain::{Better, Metric},
    sort::Sort,
};

/// Shorter runs are mostly setting up, cold caches and the scheduler.
pub(crate) const SHORTEST_RANKED_SECONDS: f64 = 0.01;
/// A significant difference below this may still come from the load on the machine.
const LEAST_RANKED_RATIO: f64 = 1.1;
/// A solver that takes this much longer on every instance is slower, however few there are,
const EVIDENT_RATIO: f64 = 1.5;
/// if it takes longer than one wait for a core could explain.
const SHORTEST_EVIDENT_SECONDS: f64 = 0.1;
/// Means that differ by less differ by the order of a sum.
const ROUNDING: f64 = 1e-9;

/// A significance test for times, with a Bonferroni correction for `tests` tests.
#[derive(Clone, Copy)]
pub(crate) struct TimeTest<'a> {
    pub comparison: &'a Comparison<'a>,
    pub tests: usize,
}

impl TimeTest<'_> {
    pub fn is_long_enough(&self, solver: &SolverRuns) -> bool {
        let typical = self.comparison.typical(solver, Effort::Time, |_| true);
        typical.is_some_and(|seconds| seconds >= SHORTEST_RANKED_SECONDS)
    }

    pub fn is_clearly_slower(&self, slow: &SolverRuns, quick: &SolverRuns) -> bool {
        self.is_long_enough(slow) && self.is_slower(slow, quick)
    }

    fn is_slower(&self, slow: &SolverRuns, quick: &SolverRuns) -> bool {
        Paired::of(self.comparison, [slow, quick], Effort::Time).is_some_and(|paired| {
            let is_significant =
                || paired.plain_p().is_some_and(|p| p * (self.tests as f64) < ALPHA);
            let is_long = || {
                self.comparison.typical(slow, Effort::Time, |_| true)
                    >= Some(SHORTEST_EVIDENT_SECONDS)
            };
            (paired.least_ratio() >= EVIDENT_RATIO && is_long())
                || (paired.ratio >= LEAST_RANKED_RATIO && is_significant())
        })
    }
}

/// Sorts by puzzles solved, quality, time and nodes, and gives each its `rank` and `gap`.
pub(crate) fn rank<'a>(
    mut unranked: Vec<Standing<'a>>,
    quality: Option<Metric>,
    time_test: TimeTest,
) -> Vec<Standing<'a>> {
    let sign =
        if quality.is_some_and(|metric| metric.better == Better::Higher) { -1.0 } else { 1.0 };
    let shortfall =
        |s: &Standing| s.quality.map_or(i64::MAX, |q| (sign * q / ROUNDING).round() as i64);
    unranked.order_by_key(|s| (std::cmp::Reverse(s.solved), shortfall(s)));
    let mut ranking: Vec<Standing> = Vec::new();
    while let Some(first) = unranked.first() {
        let (solved, score) = (first.solved, shortfall(first));
        let mut equals: Vec<Standing> =
            unranked.extract_if(.., |s| (s.solved, shortfall(s)) == (solved, score)).collect();
        let is_by_count = ranking.last().is_none_or(|above| above.solved > solved);
        let mut gap = if is_by_count { Gap::Solved } else { Gap::Quality };
        for tier in by_time(&mut equals, time_test) {
            let mut above = None;
            for (nodes, mut standing) in by_nodes(tier, time_test.comparison) {
                standing.gap = match above.replace(nodes) {
                    None => gap,
                    Some(above) if above == nodes => Gap::Tie,
                    Some(_) => Gap::Effort(Effort::Nodes),
                };
                let tied_with = ranking.last().filter(|_| standing.gap == Gap::Tie);
                standing.rank = tied_with.map_or(ranking.len() + 1, |above| above.rank);
                ranking.push(standing);
            }
            gap = Gap::Effort(Effort::Time);
        }
    }
    ranking
}

/// First those that are not clearly slower than any other, then the same of the rest.
fn by_time<'a>(unranked: &mut Vec<Standing<'a>>, time_test: TimeTest) -> Vec<Vec<Standing<'a>>> {
    let quicker_than = |slow: &Standing| -> Vec<usize> {
        let is_long_enough = time_test.is_long_enough(slow.solver);
        let beats =
            |quick: &&Standing| is_long_enough && time_test.is_slower(slow.solver, quick.solver);
        unranked.iter().filter(beats).map(|quick| quick.place_in_plan).collect()
    };
    let quicker: Vec<Vec<usize>> = unranked.iter().map(quicker_than).collect();
    let (mut rest, mut tiers) = (Vec::from_iter(unranked.drain(..).zip(quicker)), Vec::new());
    while !rest.is_empty() {
        let left: Vec<usize> = rest.iter().map(|(standing, _)| standing.place_in_plan).collect();
        let rivals =
            |quicker: &[usize]| quicker.iter().filter(|place| left.contains(place)).count();
        // Solvers that solved different puzzles can beat one another in a circle.
        let fewest = rest.iter().map(|(_, quicker)| rivals(quicker)).min();
        let tier = rest.extract_if(.., |(_, quicker)| Some(rivals(quicker)) == fewest);
        tiers.push(tier.map(|(standing, _)| standing).collect());
    }
    tiers
}

/// By the nodes on the puzzles that all of them solved, if all of them count nodes.
fn by_nodes<'a>(
    tier: Vec<Standing<'a>>,
    comparison: &Comparison,
) -> Vec<(Option<f64>, Standing<'a>)> {
    let solvers: Vec<&SolverRuns> = tier.iter().map(|standing| standing.solver).collect();
    let mut ordered: Vec<_> =
        nodes_on_shared_puzzles(comparison, &solvers).into_iter().zip(tier).collect();
    ordered.order_by(|a, b| a.0.unwrap_or(0.0).total_cmp(&b.0.unwrap_or(0.0)));
    ordered
}

/// Each solver's typical nodes on the puzzles that all of them solved, counting nodes.
pub(crate) fn nodes_on_shared_puzzles(
    comparison: &Comparison,
    solvers: &[&SolverRuns],
) -> Vec<Option<f64>> {
    let counted_by_all =
        |puzzle: usize| solvers.iter().all(|it| Effort::Nodes.to_solve(it.runs[puzzle]).is_some());
    let shared: Vec<bool> = (0..comparison.puzzles.len()).map(counted_by_all).collect();
    solvers
        .iter()
        .map(|solver| comparison.typical(solver, Effort::Nodes, |puzzle| shared[puzzle]))
        .collect()
}
