//! Hash-distributed A* (HDA*) in synchronous batches, on any number of threads. Shortest answers if
//! the heuristic is admissible; it need not be consistent.
//!
//! Each thread owns the states whose hash falls to it, with their queue. In a round, every thread
//! expands a batch of its states of the lowest total, deepest first, and sends each child to its
//! owner; then every thread receives its messages. No lock is needed, table slots are loaded ahead of
//! their use, and the counters depend on the number of threads but not on their timing.
//!
//! A state that is no goal is at least one move from one, so its estimate is raised to 1. Then any
//! goal that a single move generates is within the lowest total, and the search can stop at once. One
//! at the end of a leap may be beyond it, and waits until the lowest total has caught up.

use std::{mem, sync::MutexGuard};

use crate::search::{
    Algorithm, AlgorithmInfo, Budget, Entry, Evaluator, Guarantee, Limits, LocalCounter, Outcome,
    PackedState, Problem, REOPENED, Search, StateId, StateStore, Stop,
    tuned::{Arena, ThreadTeam, prefetch},
};

/// Estimates are cut off here, which keeps them admissible and the queue small.
const HIGHEST_ESTIMATE: u32 = 255;
/// How far ahead memory is loaded.
const LOOKAHEAD: usize = 12;
/// The states that a thread expands per round. Several threads need more, to pay for the barrier.
const SERIAL_BATCH: usize = 128;
const PARALLEL_BATCH: usize = 1024;

crate::settings! {
    pub(super) struct BatchAStar {
        /// use macro-moves where the puzzle has them: in Sokobond, a walk and the move that ends it; `auto` leaves it to the instance
        leaps: Leaps = Leaps::Never;
    }
}

crate::choice! {
    enum Leaps {
        Never = "false",
        Always = "true",
        WhereFavoured = "auto",
    }
}

/// A state's number within its shard times the number of shards, plus the shard's number.
#[derive(Clone, Copy)]
struct Address(u32);

#[derive(Clone, Copy)]
struct Node {
    parent: Address,
    /// With [`CLOSED`] once the state is expanded.
    depth: u32,
}

const CLOSED: u32 = 1 << 31;

#[derive(Clone, Copy)]
struct Goal<S> {
    state: S,
    node: Node,
}

struct Message<S> {
    state: S,
    hash: u64,
    node: Node,
}

/// Aligned, so that no two threads write to one cache line.
#[repr(align(128))]
struct Shard<'a, P: Problem> {
    number: usize,
    store: StateStore<P::State>,
    nodes: Arena<Node>,
    /// The open list, in buckets by f-value (the *total*) and then by estimate.
    open: Vec<Vec<Vec<StateId>>>,
    evaluator: Evaluator<'a, P>,
    reopened: LocalCounter,
    /// For each shard, the messages to it; after the exchange, those from it.
    mailboxes: Vec<Vec<Message<P::State>>>,
    /// How many states to take out of the queue in this round.
    quota: usize,
    has_room: Result<(), Stop>,
    batch: Vec<(StateId, u32)>,
    children: Vec<P::State>,
    /// The moves to each child; empty without leaps.
    moves: Vec<u32>,
    expanded: u64,
    generated: usize,
    /// The nearest goal so far.
    goal: Option<Goal<P::State>>,
}

impl Algorithm for BatchAStar {
    const INFO: AlgorithmInfo = AlgorithmInfo::new(
        "batch-astar",
        "hash-distributed A* in batches, on any number of threads",
    )
    .informed()
    .with_settings::<Self>()
    .with_guarantee(Guarantee::ShortestIfAdmissible);

    fn search<P: Problem>(
        search: &Search<'_, P>,
        budget: &mut Budget,
    ) -> Result<Outcome<P::State>, Stop> {
        Self::below(usize::MAX, search, budget)
    }
}

impl BatchAStar {
    /// Ends as incomplete once it is proved that no answer has fewer moves than `bound`.
    pub fn below<P: Problem>(
        bound: usize,
        search: &Search<'_, P>,
        budget: &mut Budget,
    ) -> Result<Outcome<P::State>, Stop> {
        let (problem, root, threads) =
            (search.problem, search.problem.initial(), search.threads.max(1));
        if problem.is_goal(&root) {
            budget.note_stored(1);
            return Ok(Outcome::Solved(vec![root]));
        }
        let mut shards: Vec<_> =
            (0..threads).map(|number| Shard::new(number, threads, search, budget)).collect();
        let first = Message {
            state: root,
            hash: root.fingerprint(),
            node: Node { parent: Address(0), depth: 0 },
        };
        shards[owner(first.hash, threads)].mailboxes[0].push(first);
        let leaps = match search.settings::<Self>().leaps {
            Leaps::WhereFavoured => problem.favours_leaps(),
            chosen => chosen == Leaps::Always,
        };
        let work = |shard: &mut Shard<P>, phase| match phase {
            Phase::Receive { room, total } => shard.receive(room, total),
            Phase::Expand { total } => shard.expand(problem, total, leaps),
        };
        ThreadTeam::scope(shards, &work, |team| rounds(team, bound, budget))
    }
}

#[derive(Clone, Copy)]
enum Phase {
    /// Make room for this many states, and receive the messages.
    Receive {
        room: usize,
        total: usize,
    },
    Expand {
        total: usize,
    },
}

fn rounds<P: Problem>(
    team: &ThreadTeam<Shard<P>, Phase>,
    bound: usize,
    budget: &mut Budget,
) -> Result<Outcome<P::State>, Stop> {
    let (mut room, mut total) = (1, 0);
    loop {
        let mut shards = team.run_phase(Phase::Receive { room, total });
        shards.iter().try_for_each(|shard| shard.has_room)?;
        let (threads, stored) = (shards.len(), shards.iter().map(|shard| shard.store.len()).sum());
        budget.note_stored(stored);
        let lowest = shards.iter().filter_map(|shard| shard.lowest_total(total)).min();
        if let Some(path) = path_within(&shards, lowest.unwrap_or(usize::MAX), budget) {
            return Ok(Outcome::Solved(path));
        }
        budget.raise_lower_bound(lowest.unwrap_or(0).min(bound) as u64);
        match lowest {
            Some(lowest) if lowest >= bound => return Ok(Outcome::Incomplete),
            None => return Ok(Outcome::Unsolvable),
            Some(_) if budget.nodes_left() == 0 => return Err(Stop::Nodes),
            Some(lowest) => total = lowest,
        }
        budget.check()?;
        // Early batches are small, or a short search would run far past its goal.
        let most = (stored / 16).clamp(1, if threads == 1 { SERIAL_BATCH } else { PARALLEL_BATCH });
        let mut allowed = usize::try_from(budget.nodes_left()).unwrap_or(usize::MAX);
        for shard in &mut shards {
            shard.quota = most.min(allowed).min(shard.waiting(total));
            allowed -= shard.quota;
        }
        drop(shards);

        let mut shards = team.run_phase(Phase::Expand { total });
        for shard in &mut shards {
            budget.count_expanded(mem::take(&mut shard.expanded));
            budget.count_generated(mem::take(&mut shard.generated));
        }
        if let Some(path) = path_within(&shards, total, budget) {
            return Ok(Outcome::Solved(path));
        }
        exchange_messages(&mut shards);
        // All tables grow in the same round, or each thread would wait while another rebuilds its own.
        let needed = |shard: &Held<P>| {
            shard.store.len() + shard.mailboxes.iter().map(Vec::len).sum::<usize>()
        };
        room = shards.iter().map(needed).fold(room, usize::max);
        if room * threads >= u32::MAX as usize {
            return Err(Stop::Memory);
        }
        budget.reserve(shards[0].store.growth_for(room, threads))?;
    }
}

type Held<'team, 'a, P> = MutexGuard<'team, Shard<'a, P>>;

/// The thread that owns a state. It uses the hash's low bits, as the table uses the high ones.
#[inline(always)]
fn owner(hash: u64, threads: usize) -> usize {
    (usize::from(hash as u16) * threads) >> 16
}

fn exchange_messages<P: Problem>(shards: &mut [Held<P>]) {
    for later in 1..shards.len() {
        let (before, from_later) = shards.split_at_mut(later);
        for (earlier, shard) in before.iter_mut().enumerate() {
            mem::swap(&mut shard.mailboxes[later], &mut from_later[0].mailboxes[earlier]);
        }
    }
}

/// The way to the nearest goal that has been met, if it has at most `moves` moves.
fn path_within<P: Problem>(
    shards: &[Held<P>],
    moves: usize,
    budget: &mut Budget,
) -> Option<Vec<P::State>> {
    let goals = shards.iter().filter_map(|shard| shard.goal);
    let goal = goals
        .filter(|goal| goal.node.depth as usize <= moves)
        .min_by_key(|goal| goal.node.depth)?;
    budget.raise_lower_bound(goal.node.depth.into());
    let (mut path, mut at) = (vec![goal.state], goal.node.parent);
    loop {
        let (shard, index) = (&shards[at.0 as usize % shards.len()], at.0 as usize / shards.len());
        path.push(shard.store.states()[index]);
        if shard.nodes[index].depth & !CLOSED == 0 {
            path.reverse();
            return Some(path);
        }
        at = shard.nodes[index].parent;
    }
}

impl<'a, P: Problem> Shard<'a, P> {
    fn new(number: usize, threads: usize, search: &Search<'a, P>, budget: &mut Budget) -> Self {
        Self {
            number,
            store: StateStore::new(),
            nodes: Arena::new(),
            open: Vec::new(),
            evaluator: Evaluator::new(search, budget),
            reopened: LocalCounter::new(REOPENED, budget),
            mailboxes: (0..threads).map(|_| Vec::new()).collect(),
            quota: 0,
            has_room: Ok(()),
            batch: Vec::new(),
            children: Vec::new(),
            moves: Vec::new(),
            expanded: 0,
            generated: 0,
            goal: None,
        }
    }

    /// The lowest total that has a state waiting. None below `from` has.
    fn lowest_total(&self, from: usize) -> Option<usize> {
        (from..self.open.len()).find(|&total| self.waiting(total) > 0)
    }

    fn waiting(&self, total: usize) -> usize {
        self.open.get(total).into_iter().flatten().map(Vec::len).sum()
    }

    /// Takes its quota of states of this total out of the queue, with the depth that they were queued at.
    fn draw_batch(&mut self, total: usize) {
        if let Some(finished) = total.checked_sub(1).and_then(|before| self.open.get_mut(before)) {
            *finished = Vec::new();
        }
        for (estimate, bucket) in self.open.get_mut(total).into_iter().flatten().enumerate() {
            let rest = bucket.len().saturating_sub(self.quota - self.batch.len());
            self.batch.extend(bucket.drain(rest..).map(|id| (id, (total - estimate) as u32)));
        }
    }

    fn expand(&mut self, problem: &P, total: usize, leaps: bool) {
        self.draw_batch(total);
        let threads = self.mailboxes.len();
        for (place, &(id, depth)) in self.batch.iter().enumerate() {
            if let Some(&(ahead, _)) = self.batch.get(place + LOOKAHEAD / 2) {
                prefetch(self.store.get(ahead));
                prefetch(&self.nodes[ahead.index()]);
            }
            if self.nodes[id.index()].depth != depth {
                continue;
            }
            self.nodes[id.index()].depth |= CLOSED;
            self.children.clear();
            self.moves.clear();
            if leaps {
                problem.leaps(self.store.get(id), &mut self.children, &mut self.moves);
            } else {
                problem.successors(self.store.get(id), &mut self.children);
            }
            (self.expanded, self.generated) =
                (self.expanded + 1, self.generated + self.children.len());
            let parent = Address((id.index() * threads + self.number) as u32);
            for (child, &state) in self.children.iter().enumerate() {
                let node = Node { parent, depth: depth + self.moves.get(child).unwrap_or(&1) };
                if !problem.is_goal(&state) {
                    let hash = state.fingerprint();
                    self.mailboxes[owner(hash, threads)].push(Message { state, hash, node });
                } else if self.goal.is_none_or(|known| node.depth < known.node.depth) {
                    self.goal = Some(Goal { state, node });
                    if node.depth as usize <= total {
                        return;
                    }
                }
            }
        }
        self.batch.clear();
    }

    fn receive(&mut self, room: usize, total: usize) {
        // The leader has asked the real budget, for all shards at once.
        self.has_room = self.store.make_room(room, &Budget::new(Limits::default()));
        if self.has_room.is_err() {
            return;
        }
        for sender in 0..self.mailboxes.len() {
            let mut messages = mem::take(&mut self.mailboxes[sender]);
            let states = messages.iter().map(|message| message.state);
            self.evaluator.prepare(states.filter(|state| !self.store.contains(state)));
            messages
                .iter()
                .take(2 * LOOKAHEAD)
                .for_each(|message| self.store.prefetch(message.hash));
            for (place, message) in messages.iter().enumerate() {
                if let Some(far) = messages.get(place + 2 * LOOKAHEAD) {
                    self.store.prefetch(far.hash);
                }
                if let Some(likely) = messages
                    .get(place + LOOKAHEAD)
                    .and_then(|near| self.store.likely_match(near.hash))
                {
                    prefetch(self.store.get(likely));
                    prefetch(&self.nodes[likely.index()]);
                }
                self.admit(message, total);
            }
            messages.clear();
            self.mailboxes[sender] = messages;
        }
    }

    #[inline(always)]
    fn admit(
        &mut self,
        &Message { ref state, hash, node }: &Message<P::State>,
        lowest_total: usize,
    ) {
        let id = match self.store.insert_hashed(state, hash) {
            Entry::New(id) => {
                self.nodes.push(node);
                id
            }
            Entry::Known(id) if node.depth < self.nodes[id.index()].depth & !CLOSED => {
                self.reopened.add(u64::from(self.nodes[id.index()].depth & CLOSED != 0));
                self.nodes[id.index()] = node;
                id
            }
            Entry::Known(_) => return,
        };
        let Some(estimate) = self.evaluator.estimate(state) else {
            // No way is shorter than this, so the dead end is never admitted again.
            self.nodes[id.index()].depth = CLOSED;
            return;
        };
        // Pathmax: a parent's f-value is a lower bound for its children too.
        let (depth, estimate) = (node.depth as usize, estimate.0.clamp(1, HIGHEST_ESTIMATE));
        let total = lowest_total.max(depth + estimate as usize);
        if self.open.len() <= total {
            self.open.resize_with(total + 1, Vec::new);
        }
        let buckets = &mut self.open[total];
        if buckets.len() <= total - depth {
            buckets.resize_with(total - depth + 1, Vec::new);
        }
        buckets[total - depth].push(id);
    }
}
