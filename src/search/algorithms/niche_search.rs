//! Best-first search with type-based exploration and novelty. It is complete, but not optimal.
//!
//! States are sorted into the problem's coarse [`niches`](Problem::niches), which take turns, so a
//! rare kind of progress gets as much work as the commonest. Within a niche, the state goes first
//! whose fine niche had been seen least often when it was found, then the one of lowest estimate,
//! then the oldest. Each state is expanded once, and the goal is tested when a state is generated.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, VecDeque},
};

use rustc_hash::FxHashMap;

use crate::search::{
    Algorithm, AlgorithmInfo, Budget, Entry, Evaluator, Outcome, Problem, ROOT, Search, SearchTree,
    StateId, Stop, rank_of,
};

pub(super) struct NicheSearch;

impl Algorithm for NicheSearch {
    const INFO: AlgorithmInfo = AlgorithmInfo::new(
        "niche-search",
        "type-based exploration with novelty, to find any answer",
    )
    .on_one_thread()
    .informed();

    fn search<P: Problem>(
        search: &Search<'_, P>,
        budget: &mut Budget,
    ) -> Result<Outcome<P::State>, Stop> {
        let (problem, mut evaluator) = (search.problem, Evaluator::new(search, budget));
        let mut tree = SearchTree::new(&problem.initial(), (), budget)?;
        if problem.is_goal(tree.state(ROOT)) {
            return Ok(Outcome::Solved(tree.path_to(ROOT)));
        }
        let (mut open, mut children) = (RoundRobin::default(), Vec::new());
        open.push(problem.niches(tree.state(ROOT)), 0.0, ROOT);
        while let Some(parent) = open.pop() {
            tree.expand(problem, parent, &mut children, budget)?;
            evaluator.prepare(children.iter().copied().filter(|child| !tree.contains(child)));
            for child in &children {
                if problem.is_goal(child) {
                    return Ok(Outcome::Solved(tree.path_through(parent, child)));
                } else if let Entry::New(id) = tree.insert(child, parent, (), budget)?
                    && let Some(value) = evaluator.value(child)
                {
                    open.push(problem.niches(child), value, id);
                }
            }
        }
        Ok(Outcome::Unsolvable)
    }
}

#[derive(Default)]
struct RoundRobin {
    /// The rank has the rarity of the fine niche in its top five bits, and then the estimate.
    queues: Vec<BinaryHeap<Reverse<(u32, StateId)>>>,
    numbers: FxHashMap<u64, usize>,
    /// The queues that are not empty, the next one first.
    waiting: VecDeque<usize>,
    sightings: FxHashMap<u64, u32>,
}

impl RoundRobin {
    fn push(&mut self, [coarse, fine]: [u64; 2], estimate: f64, id: StateId) {
        let number = *self.numbers.entry(coarse).or_insert(self.queues.len());
        if number == self.queues.len() {
            self.queues.push(BinaryHeap::new());
        }
        if self.queues[number].is_empty() {
            self.waiting.push_back(number);
        }
        let seen = self.sightings.entry(fine).or_default();
        *seen += 1;
        let rank = seen.ilog2() << 27 | (rank_of(estimate) >> 37) as u32;
        self.queues[number].push(Reverse((rank, id)));
    }

    fn pop(&mut self) -> Option<StateId> {
        let number = self.waiting.pop_front()?;
        let Reverse((.., id)) = self.queues[number].pop()?;
        if !self.queues[number].is_empty() {
            self.waiting.push_back(number);
        }
        Some(id)
    }
}
