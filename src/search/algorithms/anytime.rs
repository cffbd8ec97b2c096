//! Anytime search: ever shorter answers, until one is proved shortest or a limit stops it. The proof
//! holds if the heuristic is admissible.
//!
//! Beam searches of growing width look for an answer that is shorter than the best so far. Between
//! them, `batch-astar` starts afresh with a growing number of nodes, and raises the lower bound.

use super::{
    batch_astar::BatchAStar,
    stratified_beam::{Pass, Shape, pass},
};
use crate::search::{
    Algorithm, AlgorithmInfo, Budget, Guarantee, Limits, Outcome, Problem, Search, Stop,
};

const FIRST_WIDTH: usize = 32;
/// Until there is an answer, A* gets only this share of its usual nodes.
const SHARE_WITHOUT_ANSWER: f64 = 0.5;
/// It stops this early, so that growing or freeing a large table cannot cost it its answer.
const SHARE_OF_TIME: f64 = 0.95;

crate::settings! {
    pub(super) struct Anytime {
        /// the nodes that A* gets for each node of the beam searches; 0 leaves proofs to them
        proving: f64 = 2.0, within 0.0..=1000.0;
        /// stop once it has an answer and has spent this many nodes; 0 is never
        enough: u64 = 0;
    }
}

impl Algorithm for Anytime {
    const INFO: AlgorithmInfo = AlgorithmInfo::new(
        "anytime",
        "widening beam searches in turn with A*, for ever shorter answers",
    )
    .informed()
    .with_settings::<(Self, BatchAStar)>()
    .with_guarantee(Guarantee::ShortestIfAdmissible);

    fn search<P: Problem>(
        search: &Search<'_, P>,
        budget: &mut Budget,
    ) -> Result<Outcome<P::State>, Stop> {
        let (limits, mut best) = (budget.limits(), None);
        let early = Limits { time: limits.share(SHARE_OF_TIME).time, ..limits };
        let ended = budget
            .within(early, |budget| search.settings::<Self>().improve(search, &mut best, budget));
        match (ended, best) {
            (Ok(Ending::Proved), Some(path)) => Ok(Outcome::Solved(path)),
            (Ok(Ending::Proved), None) => Ok(Outcome::Unsolvable),
            (ended, Some(path)) => Ok(Outcome::Unproved(path, ended.err())),
            (ended, None) => ended.map(|_| Outcome::Incomplete),
        }
    }
}

enum Ending {
    Proved,
    Enough,
}

impl Anytime {
    fn improve<P: Problem>(
        self,
        search: &Search<'_, P>,
        best: &mut Option<Vec<P::State>>,
        budget: &mut Budget,
    ) -> Result<Ending, Stop> {
        let (mut width, mut bound, mut may_prove) = (FIRST_WIDTH, usize::MAX, self.proving > 0.0);
        loop {
            let before = budget.counters().expanded;
            // A sharp focus suits levels of many goals, and a softer one those that need long preparation.
            for focus in [2, 1] {
                let search_beam =
                    |budget: &mut Budget| pass(search, Shape { width, focus }, bound, budget);
                let Some(Pass { answer, is_exhaustive }) =
                    up_to(self.cap(best), budget, search_beam)?
                else {
                    return Ok(Ending::Enough);
                };
                if let Some(path) = answer {
                    bound = path.len() - 1;
                    budget.note_answer(bound);
                    *best = Some(path);
                }
                if is_exhaustive || bound as u64 <= budget.lower_bound() {
                    return Ok(Ending::Proved);
                }
                width = width.saturating_mul(2);
            }
            if !may_prove {
                continue;
            }
            let now = budget.counters().expanded;
            let share =
                if best.is_some() { self.proving } else { self.proving * SHARE_WITHOUT_ANSWER };
            let until = (now + ((now - before) as f64 * share) as u64).min(self.cap(best));
            match up_to(until, budget, |budget| BatchAStar::below(bound, search, budget)) {
                // Its path may have leaps, but its length is the bound that it has proved.
                Ok(Some(Outcome::Solved(path))) if budget.lower_bound() < bound as u64 => {
                    budget.note_answer(budget.lower_bound() as usize);
                    *best = Some(path);
                    return Ok(Ending::Proved);
                }
                Ok(Some(_)) => return Ok(Ending::Proved),
                Ok(None) => {}
                // The beams need less memory, and go on alone.
                Err(Stop::Memory) => may_prove = false,
                Err(stop) => return Err(stop),
            }
        }
    }

    /// The nodes at which it is content.
    fn cap<S>(self, best: &Option<S>) -> u64 {
        if self.enough > 0 && best.is_some() { self.enough } else { u64::MAX }
    }
}

/// Gives `None` if the work passes `nodes`, counted from the run's start, before any limit of the run.
fn up_to<R>(
    nodes: u64,
    budget: &mut Budget,
    work: impl FnOnce(&mut Budget) -> Result<R, Stop>,
) -> Result<Option<R>, Stop> {
    let limits = budget.limits();
    let nodes = Some(nodes.min(limits.nodes.unwrap_or(u64::MAX)));
    match budget.within(Limits { nodes, ..limits }, work) {
        Err(Stop::Nodes) if budget.nodes_left() > 0 => Ok(None),
        result => result.map(Some),
    }
}
