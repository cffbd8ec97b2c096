//! The loop of greedy search, A* and weighted A*.
//!
//! The state of lowest priority is expanded next, ties going as the `ties` setting says, and the
//! goal is tested when a state leaves the queue. Where moves made count toward the priority, a state
//! that is reached by a shorter way is queued again, even if it was expanded before.
//!
//! A remote heuristic is slow for one state at a time. So when it must be asked, it also gets the
//! children of the states that are next in the queue, and some of their descendants. That changes no
//! result and no counter.

use rustc_hash::FxHashSet;

use crate::search::{
    BEFORE_LAST_LAYER, BucketQueue, Budget, Entry, Estimate, Evaluator, LocalCounter, Node,
    Outcome, Problem, REOPENED, ROOT, Search, SearchTree, StateId, Stop, Ties, rank_of,
};

/// The most queued states whose children a remote heuristic rates in advance. Early in a search
/// they are fewer, so that little of its work can be wasted.
const MOST_AHEAD: u64 = 96;
const EXPANSIONS_PER_STATE_AHEAD: u64 = 16;
/// A smaller batch is filled up with descendants, unless over one rated state in this many is unused.
const SMALL_BATCH: usize = 24;
const RATED_PER_UNUSED: usize = 5;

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

type Tree<P> = SearchTree<<P as Problem>::State, Progress>;

struct Open<'a, P: Problem> {
    queue: BucketQueue<StateId>,
    weights: Weights,
    evaluator: Evaluator<'a, P>,
    remote: RemoteWork,
}

/// What a remote heuristic has been asked.
#[derive(Default)]
struct RemoteWork {
    /// The value of each stored state, so that queuing it again needs no request.
    values: Vec<Option<f64>>,
    /// The queued states whose children it has rated already.
    rated_ahead: FxHashSet<StateId>,
    rated: usize,
}

impl<P: Problem> Open<'_, P> {
    /// Queues a state, or closes it for good if it is a dead end.
    #[inline(always)]
    fn add(&mut self, tree: &mut Tree<P>, id: StateId, state: &P::State, depth: u32) {
        let Weights { depth: per_move, estimate: per_estimate } = self.weights;
        let so_far = per_move * u64::from(depth);
        let ranks = if self.evaluator.is_remote() {
            let ranks = |value| [so_far as f64 + per_estimate as f64 * value, value].map(rank_of);
            if id.index() == self.remote.values.len() {
                self.remote.values.push(self.evaluator.value(state));
            } else {
                self.evaluator.count_repeated();
            }
            self.remote.values[id.index()].map(ranks)
        } else {
            let estimate = self.evaluator.estimate(state).map(|estimate| u64::from(estimate.0));
            estimate.map(|estimate| [so_far + per_estimate * estimate, estimate])
        };
        match ranks {
            Some([priority, estimate]) => self.queue.push_ranked(priority, estimate, id),
            None => tree.node(id).note = Progress(CLOSED),
        }
    }

    #[inline(never)]
    fn rate_ahead(
        &mut self,
        problem: &P,
        tree: &mut Tree<P>,
        (parent, children): (StateId, &[P::State]),
        expanded: u64,
    ) {
        self.remote.rated_ahead.remove(&parent);
        if children.iter().all(|it| self.evaluator.is_prepared(it) || tree.contains(it)) {
            return;
        }
        let (mut coming, ahead) =
            (children.to_vec(), MOST_AHEAD.min(expanded / EXPANSIONS_PER_STATE_AHEAD));
        for &id in self.queue.upcoming().take(ahead as usize) {
            let is_open = tree.node(id).note.0 & CLOSED == 0;
            if is_open && !problem.is_goal(tree.state(id)) && self.remote.rated_ahead.insert(id) {
                problem.successors(tree.state(id), &mut coming);
            }
        }
        let is_fresh =
            |state: &P::State| !self.evaluator.is_prepared(state) && !tree.contains(state);
        let mut listed = FxHashSet::default();
        coming.retain(|state| is_fresh(state) && listed.insert(*state));
        let (mut next, mut further) = (0, Vec::new());
        let used = self.remote.values.len();
        let may_fill = self.remote.rated.saturating_sub(used) * RATED_PER_UNUSED < used;
        while may_fill && next < coming.len() && coming.len() < SMALL_BATCH {
            if !problem.is_goal(&coming[next]) {
                problem.successors(&coming[next], &mut further);
            }
            further.retain(|state| is_fresh(state) && listed.insert(*state));
            coming.append(&mut further);
            next += 1;
        }
        self.remote.rated += coming.len();
        self.evaluator.prepare(coming.into_iter());
    }
}

pub(super) fn best_first<P: Problem>(
    search: &Search<'_, P>,
    weights: Weights,
    budget: &mut Budget,
) -> Result<Outcome<P::State>, Stop> {
    let (problem, TieBreaking { ties }) = (search.problem, search.settings());
    let mut tree = SearchTree::new(&problem.initial(), Progress(0), budget)?;
    let (queue, evaluator) = (BucketQueue::new(ties), Evaluator::new(search, budget));
    let mut open = Open { queue, weights, evaluator, remote: RemoteWork::default() };
    let (mut children, mut reopened) = (Vec::new(), LocalCounter::new(REOPENED, budget));
    let (mut expanded, mut highest_priority, mut before_last_layer) = (0, 0, 0);
    open.add(&mut tree, ROOT, &problem.initial(), 0);
    while let Some((priority, parent)) = open.queue.pop_with_priority() {
        let progress = &mut tree.node(parent).note;
        if progress.0 & CLOSED != 0 {
            continue;
        }
        let depth = progress.0 + 1;
        progress.0 |= CLOSED;
        if priority > highest_priority {
            (highest_priority, before_last_layer) = (priority, expanded);
            if weights.depth == weights.estimate && priority < Estimate::WORST.0.into() {
                budget.raise_lower_bound(priority);
            }
        }
        if problem.is_goal(tree.state(parent)) {
            if weights.depth == weights.estimate {
                LocalCounter::new(BEFORE_LAST_LAYER, budget).add(before_last_layer);
            }
            return Ok(Outcome::Solved(tree.path_to(parent)));
        }
        tree.expand(problem, parent, &mut children, budget)?;
        expanded += 1;
        if open.evaluator.is_remote() {
            open.rate_ahead(problem, &mut tree, (parent, &children), expanded);
        }
        for child in &children {
            let id = match tree.insert(child, parent, Progress(depth), budget)? {
                Entry::New(id) => id,
                Entry::Known(id) if weights.depth > 0 && depth < tree.node(id).note.0 & !CLOSED => {
                    reopened.add(u64::from(tree.node(id).note.0 & CLOSED != 0));
                    *tree.node(id) = Node { parent, note: Progress(depth) };
                    id
                }
                Entry::Known(_) => continue,
            };
            open.add(&mut tree, id, child, depth);
        }
    }
    Ok(Outcome::Unsolvable)
}
