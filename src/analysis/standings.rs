//! The figures of one comparison: who solved what, and how fast.

use super::{
    comparison::{Comparison, SolverRuns},
    effort::Effort,
    paired::Paired,
    ranking::{TimeTest, rank},
    standing::Standing,
    statistics::holm,
};
use crate::domain::{Better, Metric};

pub(crate) struct Standings<'a> {
    pub comparison: &'a Comparison<'a>,
    /// The puzzles that every solver solved, and the instances that have one of them.
    pub common_puzzles: usize,
    pub common_instances: usize,
    /// The domain's first metric of how good an answer is, if these runs have it.
    pub quality: Option<Metric>,
    /// The baseline, or else the leader.
    pub reference: &'a SolverRuns<'a>,
    /// Best first.
    pub ranking: Vec<Standing<'a>>,
    pub time_test: TimeTest<'a>,
}

impl<'a> Standings<'a> {
    pub fn new(comparison: &'a Comparison<'a>) -> Self {
        let solvers = &comparison.solvers;
        let common = comparison.solved_by_all(&Vec::from_iter(solvers));
        let rows = || solvers.iter().flat_map(|solver| &solver.rows);
        let quality = (comparison.info.metrics.iter().copied())
            .filter(|metric| metric.better != Better::Neither && !comparison.is_measurement)
            .find(|metric| rows().any(|row| row.result.metrics.contains_key(metric.name)));
        // The data choose the leader, so any pair might have been the one that is tested.
        let measured = Effort::BOTH.iter().filter(|e| rows().any(|row| e.spent(row).is_some()));
        let efforts = measured.count();
        let tests = (solvers.len() * (solvers.len() - 1) / 2 * efforts).max(1);
        let time_test = TimeTest { comparison, tests };
        let standing = |entry| Standing::new(comparison, entry, &common, quality);
        let mut ranking =
            rank(solvers.iter().enumerate().map(standing).collect(), quality, time_test);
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
            time_test,
        }
    }

    /// Whether every other solver is clearly slower.
    pub fn is_quickest(&self, standing: &Standing) -> bool {
        let mut others = self.ranking.iter().filter(|s| s.place_in_plan != standing.place_in_plan);
        others.all(|other| self.time_test.is_clearly_slower(other.solver, standing.solver))
    }
}

#[cfg(test)]
mod tests;
