//! Enumerates a whole state space, and finds all goal distances by backward breadth-first search.

use super::{Budget, Entry, Problem, StateId, StateStore, Stop};
use crate::input::Bytes;

/// The distance of a state from which no goal can be reached.
const DEAD: u32 = u32::MAX;

/// States are numbered in breadth-first order, from the initial one. A goal has no moves.
pub struct Space {
    /// The moves of state `n` lead to `targets[first_move[n]..first_move[n + 1]]`.
    first_move: Vec<u32>,
    targets: Vec<StateId>,
    parents: Vec<StateId>,
    depths: Vec<u32>,
    distances: Vec<u32>,
}

/// A space, and the states that its numbers stand for.
type WithStates<P> = (Space, StateStore<<P as Problem>::State>);

impl Space {
    /// Expands every reachable state.
    pub fn enumerate<P: Problem>(problem: &P, budget: &mut Budget) -> Result<WithStates<P>, Stop> {
        Self::enumerate_up_to(problem, usize::MAX, budget)?.ok_or(Stop::Memory)
    }

    /// `None` if there are more than `most` states.
    pub fn enumerate_up_to<P: Problem>(
        problem: &P,
        most: usize,
        budget: &mut Budget,
    ) -> Result<Option<WithStates<P>>, Stop> {
        let (mut store, mut children) = (StateStore::new(), Vec::new());
        let (first_move, parents, depths) = (vec![0], vec![StateId(0)], vec![0]);
        let mut space =
            Self { first_move, targets: Vec::new(), parents, depths, distances: Vec::new() };
        store.insert(&problem.initial(), budget)?;
        while space.distances.len() < store.len() {
            if store.len() > most {
                return Ok(None);
            }
            let id = StateId(space.distances.len() as u32);
            let is_goal = problem.is_goal(store.get(id));
            if !is_goal {
                budget.expand()?;
                problem.successors(store.get(id), &mut children);
                budget.count_generated(children.len());
            }
            for child in children.drain(..) {
                let entry = store.insert(&child, budget)?;
                if matches!(entry, Entry::New(_)) {
                    space.parents.push(id);
                    space.depths.push(space.depth(id) + 1);
                }
                let (Entry::New(target) | Entry::Known(target)) = entry;
                space.targets.push(target);
            }
            space.first_move.push(space.targets.len().try_into().map_err(|_| Stop::Memory)?);
            space.distances.push(if is_goal { 0 } else { DEAD });
        }
        space.spread_distances(budget)?;
        Ok(Some((space, store)))
    }

    /// Breadth-first from the goals, against the moves.
    fn spread_distances(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        budget.reserve(Bytes(4 * (self.targets.len() + 2 * self.len()) as u64))?;
        // A counting sort of the moves by target. Filling a range from its end leaves its start.
        let mut starts = vec![0_u32; self.len() + 1];
        self.targets.iter().for_each(|target| starts[target.index()] += 1);
        (1..starts.len()).for_each(|place| starts[place] += starts[place - 1]);
        let mut sources = vec![StateId(0); self.targets.len()];
        for state in self.states() {
            budget.check_now_and_then(state.index())?;
            for target in self.moves(state) {
                starts[target.index()] -= 1;
                sources[starts[target.index()] as usize] = state;
            }
        }
        let mut found =
            Vec::from_iter(self.states().filter(|&state| self.distance(state).is_some()));
        let mut next = 0;
        while let Some(state) = found.get(next).map(|state| state.index()) {
            budget.check_now_and_then(next)?;
            for &source in &sources[starts[state] as usize..starts[state + 1] as usize] {
                if self.distance(source).is_none() {
                    self.distances[source.index()] = self.distances[state] + 1;
                    found.push(source);
                }
            }
            next += 1;
        }
        Ok(())
    }

    /// The number of states, which is at least 1.
    #[expect(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.depths.len()
    }

    /// All states, in breadth-first order.
    pub fn states(&self) -> impl Iterator<Item = StateId> + use<> {
        (0..self.len() as u32).map(StateId)
    }

    /// A state's successors.
    pub fn moves(&self, state: StateId) -> &[StateId] {
        &self.targets
            [self.first_move[state.index()] as usize..self.first_move[state.index() + 1] as usize]
    }

    /// The fewest moves from the initial state.
    pub fn depth(&self, state: StateId) -> u32 {
        self.depths[state.index()]
    }

    /// The fewest moves to a goal, if one can be reached.
    pub fn distance(&self, state: StateId) -> Option<u32> {
        Some(self.distances[state.index()]).filter(|&distance| distance != DEAD)
    }

    /// A shortest way from the initial state, with both ends.
    pub fn path_to(&self, state: StateId) -> Vec<StateId> {
        let upward = |&at: &StateId| (self.depth(at) > 0).then(|| self.parents[at.index()]);
        let mut path = Vec::from_iter(std::iter::successors(Some(state), upward));
        path.reverse();
        path
    }

    /// The goal with the least depth.
    pub fn nearest_goal(&self) -> Option<StateId> {
        self.states().find(|&state| self.distance(state) == Some(0))
    }
}
