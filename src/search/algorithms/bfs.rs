//! Breadth-first search. Shortest answers; each state is expanded once, oldest first, and the goal
//! is tested when a state is generated, so the winning state is not stored.
//!
//! The arena is the queue. No parents are kept either: children are stored in the order of their
//! parents, so the store's length before each batch tells which few states to expand again to find
//! a parent.

use crate::search::{
    Algorithm, AlgorithmInfo, Budget, Guarantee, Outcome, PackedState, Problem, Search, StateStore,
    Stop,
};

/// States expanded together, so that their children's table slots load in parallel.
const BATCH: usize = 32;

pub(super) struct BreadthFirst;

/// Where a batch's parents, and the children that they added, begin in the store.
struct BatchStart {
    parents: u32,
    children: u32,
}

impl Algorithm for BreadthFirst {
    const INFO: AlgorithmInfo = AlgorithmInfo::new("bfs", "breadth-first search")
        .on_one_thread()
        .with_guarantee(Guarantee::Shortest);

    fn search<P: Problem>(
        search: &Search<'_, P>,
        budget: &mut Budget,
    ) -> Result<Outcome<P::State>, Stop> {
        let problem = search.problem;
        let mut store = StateStore::new();
        store.insert(&problem.initial(), budget)?;
        if problem.is_goal(&problem.initial()) {
            return Ok(Outcome::Solved(vec![problem.initial()]));
        }
        let (mut children, mut hashes, mut batches) = (Vec::new(), Vec::new(), Vec::new());
        let (mut next, mut layer_end, mut depth) = (0, 0, 0);
        while next < store.len() {
            let parents = next..store.len().min(next + BATCH);
            batches.push(BatchStart { parents: next as u32, children: store.len() as u32 });
            children.clear();
            hashes.clear();
            let mut ends = [0; BATCH];
            for (parent, end) in store.states()[parents.clone()].iter().zip(&mut ends) {
                problem.successors(parent, &mut children);
                *end = children.len();
                for child in &children[hashes.len()..] {
                    let hash = child.fingerprint();
                    store.prefetch(hash);
                    hashes.push(hash);
                }
            }
            store.make_room(store.len() + children.len(), budget)?;
            let mut start = 0;
            for (parent, end) in parents.clone().zip(ends) {
                if parent == layer_end {
                    (layer_end, depth) = (store.len(), depth + 1);
                    budget.raise_lower_bound(depth);
                }
                budget.expand()?;
                budget.count_generated(end - start);
                for (child, &hash) in children[start..end].iter().zip(&hashes[start..end]) {
                    if problem.is_goal(child) {
                        budget.note_stored(store.len());
                        let mut path = path_to(problem, store.states(), &batches, parent);
                        path.push(*child);
                        return Ok(Outcome::Solved(path));
                    }
                    store.insert_hashed(child, hash);
                }
                budget.note_stored(store.len());
                start = end;
            }
            next = parents.end;
        }
        Ok(Outcome::Unsolvable)
    }
}

fn path_to<P: Problem>(
    problem: &P,
    states: &[P::State],
    batches: &[BatchStart],
    mut index: usize,
) -> Vec<P::State> {
    let (mut path, mut children) = (vec![states[index]], Vec::new());
    while index > 0 {
        let batch = &batches[batches.partition_point(|batch| batch.children as usize <= index) - 1];
        let is_parent = |&candidate: &usize| {
            children.clear();
            problem.successors(&states[candidate], &mut children);
            children.contains(&states[index])
        };
        index =
            (batch.parents as usize..index).find(is_parent).expect("a stored state has a parent");
        path.push(states[index]);
    }
    path.reverse();
    path
}
