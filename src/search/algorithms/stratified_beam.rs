//! A beam search that keeps states at every stage of progress.
//!
//! The states that have come furthest are mostly dead ends that nothing has noticed yet, and the best
//! estimates are often those of near copies. So each layer's places are shared among the
//! numbers of [goals left](Problem::goals_left), and within each among its [niches](Problem::niches).

use rustc_hash::{FxHashMap, FxHashSet};

use crate::search::{Budget, Entry, Evaluator, Problem, ROOT, Search, SearchTree, StateId, Stop};

/// A pass gives up after this many layers without progress, for each doubling of its width.
const PATIENCE: usize = 6;

pub(super) struct Pass<S> {
    pub answer: Option<Vec<S>>,
    /// Whether it left out no state, so that there is no shorter answer.
    pub is_exhaustive: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The states kept in each layer.
    pub width: usize,
    /// A stage that is `n` goals behind the front gets a share of `1 / (1 + n)^focus`.
    pub focus: u32,
}

#[derive(Clone, Copy)]
struct Candidate<S> {
    state: S,
    parent: StateId,
    estimate: u32,
    goals_left: u32,
}

/// Looks for an answer of fewer than `bound` moves.
pub(super) fn pass<P: Problem>(
    search: &Search<'_, P>,
    shape: Shape,
    bound: usize,
    budget: &mut Budget,
) -> Result<Pass<P::State>, Stop> {
    let (problem, mut evaluator) = (search.problem, Evaluator::new(search, budget));
    let mut tree = SearchTree::new(&problem.initial(), (), budget)?;
    if problem.is_goal(tree.state(ROOT)) {
        return Ok(Pass { answer: Some(tree.path_to(ROOT)), is_exhaustive: true });
    }
    let (mut layer, mut children, mut candidates) = (vec![ROOT], Vec::new(), Vec::new());
    let (mut offered, mut is_exhaustive, mut depth) = (FxHashSet::default(), true, 1);
    let (mut fewest_goals, mut last_progress) = (u32::MAX, 0);
    while !layer.is_empty() && depth < bound {
        offered.clear();
        for parent in layer.drain(..) {
            tree.expand(problem, parent, &mut children, budget)?;
            for &state in &children {
                if problem.is_goal(&state) {
                    return Ok(Pass {
                        answer: Some(tree.path_through(parent, &state)),
                        is_exhaustive,
                    });
                } else if !tree.contains(&state) && offered.insert(state) {
                    candidates.push(Candidate {
                        state,
                        parent,
                        estimate: 0,
                        goals_left: problem.goals_left(&state),
                    });
                }
            }
        }
        evaluator.prepare(candidates.iter().map(|it| it.state));
        candidates.retain_mut(|it| {
            it.estimate =
                evaluator.estimate(&it.state).map_or(u32::MAX, |estimate| estimate.0.max(1));
            it.estimate < u32::MAX && depth + (it.estimate as usize) < bound
        });
        budget.check()?;
        if let Some(fewer) =
            candidates.iter().map(|it| it.goals_left).min().filter(|&it| it < fewest_goals)
        {
            (fewest_goals, last_progress) = (fewer, depth);
        }
        if candidates.len() > shape.width {
            is_exhaustive = false;
            select(problem, &mut candidates, shape);
        }
        // A narrow beam can wander for ever among dead ends.
        if !is_exhaustive && depth - last_progress > PATIENCE * shape.width.ilog2() as usize {
            break;
        }
        for Candidate { state, parent, .. } in &candidates {
            if let Entry::New(id) = tree.insert(state, *parent, (), budget)? {
                layer.push(id);
            }
        }
        candidates.clear();
        depth += 1;
    }
    Ok(Pass { answer: None, is_exhaustive })
}

/// Keeps `width` candidates.
fn select<P: Problem>(problem: &P, candidates: &mut Vec<Candidate<P::State>>, shape: Shape) {
    let mut order = Vec::from_iter(0..candidates.len() as u32);
    order = bucket_sorted(&order, |place| candidates[place].estimate);
    let mut seen =
        FxHashMap::<u64, u32>::with_capacity_and_hasher(candidates.len(), Default::default());
    let mut copies = vec![0; candidates.len()];
    for &place in &order {
        let count = seen.entry(problem.niches(&candidates[place as usize].state)[1]).or_default();
        (copies[place as usize], *count) = (*count, *count + 1);
    }
    order = bucket_sorted(&order, |place| copies[place]);
    let fewest = candidates.iter().map(|it| it.goals_left).min().unwrap_or(0);
    let stage = |place: usize| (candidates[place].goals_left - fewest).min(255);
    // A stage's states take their turns at intervals that grow with its distance from the front.
    let mut turns = [0_u64; 256];
    let mut ranked = Vec::from_iter(order.iter().map(|&place| {
        let stage = stage(place as usize);
        turns[stage as usize] += (1 + u64::from(stage)).pow(shape.focus);
        (turns[stage as usize], place)
    }));
    let mut is_kept = vec![false; candidates.len()];
    ranked
        .select_nth_unstable(shape.width)
        .0
        .iter()
        .for_each(|&(_, place)| is_kept[place as usize] = true);
    *candidates = order
        .into_iter()
        .filter(|&it| is_kept[it as usize])
        .map(|it| candidates[it as usize])
        .collect();
}

/// A stable counting sort by a small key.
fn bucket_sorted(places: &[u32], key: impl Fn(usize) -> u32) -> Vec<u32> {
    let bucket = |place: u32| key(place as usize).min(255) as usize;
    let (mut starts, mut sorted) = ([0; 257], vec![0; places.len()]);
    places.iter().for_each(|&place| starts[bucket(place) + 1] += 1);
    (1..starts.len()).for_each(|it| starts[it] += starts[it - 1]);
    for &place in places {
        sorted[starts[bucket(place)]] = place;
        starts[bucket(place)] += 1;
    }
    sorted
}
