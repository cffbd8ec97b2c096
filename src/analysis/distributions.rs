//! How a quantity is distributed over runs: the numbers of cactus plots, profiles, boxes and
//! scatter plots.

use std::collections::HashSet;

use super::{
    comparison::SolverRuns,
    quantity::{Meaning, Quantity},
    statistics::{quantile, rank_correlation},
};
use crate::{domain::Better, record::Row, sort::Sort};

/// With fewer instances, chance alone often gives a strong correlation.
const FEWEST_FOR_CORRELATION: usize = 10;

/// How many instances these runs are of.
pub(crate) fn instances_of<'a>(runs: impl IntoIterator<Item = &'a Row>) -> usize {
    let instances = runs.into_iter().map(|row| (&row.key.corpus, &row.key.instance));
    instances.collect::<HashSet<_>>().len()
}

/// Spearman's correlation of a pair of values for each run, if there are enough instances for one.
pub(crate) fn correlation(pairs: &[(&Row, [f64; 2])]) -> Option<f64> {
    let is_enough = instances_of(pairs.iter().map(|pair| pair.0)) >= FEWEST_FOR_CORRELATION;
    rank_correlation(&Vec::from_iter(pairs.iter().map(|pair| pair.1))).filter(|_| is_enough)
}

/// For each value, how many of them are no larger, or no smaller, divided by `whole`.
fn cumulative(mut values: Vec<f64>, is_at_least: bool, whole: usize) -> Vec<[f64; 2]> {
    values.order_by(f64::total_cmp);
    let mut below = 0;
    let step = |equal: &[f64]| {
        let count = if is_at_least { values.len() - below } else { below + equal.len() };
        below += equal.len();
        [equal[0], count as f64 / whole as f64]
    };
    values.chunk_by(|a, b| a == b).map(step).collect()
}

impl Quantity {
    pub fn is_better_higher(&self) -> bool {
        self.nature == Meaning::Score(Better::Higher)
    }

    pub fn when_solved(&self, run: Option<&Row>) -> Option<f64> {
        self.of(run.filter(|row| row.is_solved())?)
    }

    /// For each value, the solved runs that have at most that, or where more is better at least.
    pub fn cactus(&self, solver: &SolverRuns) -> Vec<[f64; 2]> {
        let values = solver.runs.iter().filter_map(|run| self.when_solved(*run));
        cumulative(values.collect(), self.is_better_higher(), 1)
    }

    /// The same for the least value that any of the solvers has on each puzzle.
    pub fn virtual_best(&self, solvers: &[SolverRuns]) -> Vec<[f64; 2]> {
        let least = |puzzle: usize| {
            solvers.iter().filter_map(|it| self.when_solved(it.runs[puzzle])).reduce(f64::min)
        };
        cumulative((0..solvers[0].runs.len()).filter_map(least).collect(), false, 1)
    }

    /// Dolan and Moré's profile of each solver: for each ratio to the best of them, the share of
    /// puzzles that it solved within that ratio. Only 0 is within any ratio of 0.
    pub fn profiles(&self, solvers: &[&SolverRuns]) -> Result<Vec<Vec<[f64; 2]>>, String> {
        let mut runs = solvers.iter().flat_map(|solver| &solver.runs);
        if solvers.len() < 2 {
            return Err("it takes two solvers".into());
        } else if self.is_better_higher() {
            return Err("a profile is of a quantity of which less is better".into());
        } else if runs.any(|run| self.when_solved(*run).is_some_and(|value| value < 0.0)) {
            return Err("a profile is of a quantity that is never negative".into());
        }
        let (puzzles, floor) = (solvers[0].runs.len(), self.resolution().unwrap_or(0.0));
        let spent = |solver: &SolverRuns, puzzle: usize| {
            Some(self.when_solved(solver.runs[puzzle])?.max(floor))
        };
        let least = |puzzle| solvers.iter().filter_map(|it| spent(it, puzzle)).reduce(f64::min);
        let best: Vec<Option<f64>> = (0..puzzles).map(least).collect();
        let profile = |solver: &&SolverRuns| {
            let ratio = |puzzle: usize| {
                let (own, best) = (spent(solver, puzzle)?, best[puzzle]?);
                Some(if own == best { 1.0 } else { own / best }).filter(|it| it.is_finite())
            };
            cumulative((0..puzzles).filter_map(ratio).collect(), false, puzzles)
        };
        Ok(solvers.iter().map(profile).collect())
    }

    /// How many of the runs have a value, with the least, the three quartiles and the most.
    pub fn quartiles(&self, runs: &[&Row]) -> Option<(usize, [f64; 5])> {
        let mut values: Vec<f64> = runs.iter().filter_map(|row| self.of(row)).collect();
        values.order_by(f64::total_cmp);
        let at = |share| quantile(&values, share);
        (!values.is_empty()).then(|| (values.len(), [0.0, 0.25, 0.5, 0.75, 1.0].map(at)))
    }
}
