//! The loop of greedy search, A* and weighted A*.
//!
//! The state of lowest priority is expanded next, ties going as the `ties` setting says, and the
//! goal is tested when a state leaves the queue. Where moves made count toward the priority, a state
//! that is reached by a shorter way is queued again, even if it was expanded before.

use crate::search::{
    BucketQueue, Budget, Entry, Estimate, Node, Outcome, Problem, ROOT, Search, SearchTree, Stop,
    Ties,
};

crate::settings! {
    pub(super) struct TieBreaking {
        /// among equally good states, take the oldest (fifo), the newest (lifo) or the lowest estimate
        ties: Ties = Ties::Fifo;
    }
}

/// The priority of a state is `depth × moves made + estimate × heuristic value`.
#[derive(Clone, Copy)]
pub(super) struct Weights {
    pub depth: u64,
    pub estimate: u64,
}

/// The moves made to a state, and in the top bit whether it has left the queue since.
#[derive(Clone, Copy)]
struct Progress(u32);

const CLOSED: u32 = 1 << 31;
const _: () = assert!(size_of::<Node<Progress>>() == 8);

pub(super) fn best_first<P: Problem>(
    search: &Search<'_, P>,
    weights: Weights,
    budget: &mut Budget,
) -> Result<Outcome<P::State>, Stop> {
    let (problem, mut heuristic) = (search.problem, (search.heuristic)());
    let mut tree = SearchTree::new(&problem.initial(), Progress(0), budget)?;
    let TieBreaking { ties } = search.settings();
    let (mut queue, mut children) = (BucketQueue::new(ties), Vec::new());
    queue.push(0, Estimate(0), ROOT);
    while let Some(parent) = queue.pop() {
        let progress = &mut tree.node(parent).note;
        if progress.0 & CLOSED != 0 {
            continue;
        }
        let depth = progress.0 + 1;
        progress.0 |= CLOSED;
        if problem.is_goal(tree.state(parent)) {
            return Ok(Outcome::Solved(tree.path_to(parent)));
        }
        tree.expand(problem, parent, &mut children, budget)?;
        for child in &children {
            let id = match tree.insert(child, parent, Progress(depth), budget)? {
                Entry::New(id) => id,
                Entry::Known(id) if weights.depth > 0 && depth < tree.node(id).note.0 & !CLOSED => {
                    *tree.node(id) = Node { parent, note: Progress(depth) };
                    id
                }
                Entry::Known(_) => continue,
            };
            let estimate = heuristic.estimate(child);
            let priority =
                weights.depth * u64::from(depth) + weights.estimate * u64::from(estimate.0);
            queue.push(priority, estimate, id);
        }
    }
    Ok(Outcome::Unsolvable)
}
