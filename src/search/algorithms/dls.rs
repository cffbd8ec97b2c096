//! Depth-limited search: one pass of [`BoundedSearch`]. It finds an answer whenever one of at most
//! `depth` moves exists, though not the shortest, and is incomplete if the limit cut anything off.

use super::bounded::{BoundedSearch, PassEnd};
use crate::search::{
    Algorithm, AlgorithmInfo, Budget, Estimate, Outcome, ParamSpec, Problem, Search, Stop,
};

const DEPTH: ParamSpec =
    ParamSpec::integer("depth", 50, [0, 1_000_000], "the most moves that an answer may have");

pub(super) struct DepthLimited;

impl Algorithm for DepthLimited {
    const INFO: AlgorithmInfo =
        AlgorithmInfo::new("dls", "depth-limited search").on_one_thread().with_params(&[DEPTH]);

    fn search<P: Problem>(
        search: &Search<'_, P>,
        budget: &mut Budget,
    ) -> Result<Outcome<P::State>, Stop> {
        let mut bounded = BoundedSearch::new(search.problem, |_| Estimate(0), budget)?;
        Ok(match bounded.pass(search.params.get(&DEPTH), budget)? {
            PassEnd::Settled(outcome) => outcome,
            PassEnd::CutOff(_) => Outcome::Incomplete,
        })
    }
}
