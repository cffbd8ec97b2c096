//! Depth-limited search: one pass of [`BoundedSearch`]. It finds an answer whenever one of at most
//! `depth` moves exists, though not the shortest, and is incomplete if the limit cut anything off.

use super::bounded::{BoundedSearch, Guide, PassEnd};
use crate::search::{Algorithm, AlgorithmInfo, Budget, Outcome, Problem, Search, Stop};

crate::settings! {
    pub(super) struct DepthLimited {
        /// the most moves that an answer may have
        depth: u64 = 50, within 0..=1_000_000;
    }
}

impl Algorithm for DepthLimited {
    const INFO: AlgorithmInfo =
        AlgorithmInfo::new("dls", "depth-limited search").on_one_thread().with_settings::<Self>();

    fn search<P: Problem>(
        search: &Search<'_, P>,
        budget: &mut Budget,
    ) -> Result<Outcome<P::State>, Stop> {
        let mut bounded = BoundedSearch::new(search.problem, Guide(None), budget)?;
        Ok(match bounded.pass(search.settings::<Self>().depth, budget)? {
            PassEnd::Settled(outcome) => outcome,
            PassEnd::CutOff(_) => Outcome::Incomplete,
        })
    }
}
