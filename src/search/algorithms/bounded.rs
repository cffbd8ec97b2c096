//! Bounded depth-first passes with a transposition table, for DLS, IDS and IDA*.
//!
//! A table that lasts across passes holds the least depth at which each state was reached. A state
//! is entered at most once a pass at that depth, and again only if a shorter way to it turns up, so
//! no answer within the bound is lost. Siblings go in the problem's order, and the goal is tested
//! on entering a state.

use crate::search::{Budget, Entry, Estimate, Outcome, Problem, ROOT, SearchTree, StateId, Stop};

struct Visit {
    depth: u32,
    estimate: Estimate,
    /// The last pass that put the state on the stack.
    pass: u32,
}

pub(super) struct BoundedSearch<'a, P: Problem, H> {
    problem: &'a P,
    estimate: H,
    tree: SearchTree<P::State, Visit>,
    pass: u32,
}

pub(super) enum PassEnd<S> {
    Settled(Outcome<S>),
    /// States were cut off, and this is the least bound that lets one more in.
    CutOff(u64),
}

impl<'a, P: Problem, H: FnMut(&P::State) -> Estimate> BoundedSearch<'a, P, H> {
    pub fn new(problem: &'a P, mut estimate: H, budget: &mut Budget) -> Result<Self, Stop> {
        let root = problem.initial();
        let visit = Visit { depth: 0, estimate: estimate(&root), pass: 0 };
        Ok(Self { problem, estimate, tree: SearchTree::new(&root, visit, budget)?, pass: 0 })
    }

    /// Repeats passes, each with the least bound that goes further than the last.
    pub fn deepen(mut self, budget: &mut Budget) -> Result<Outcome<P::State>, Stop> {
        let mut bound = u64::from(self.tree.node(ROOT).note.estimate.0);
        loop {
            match self.pass(bound, budget)? {
                PassEnd::Settled(outcome) => return Ok(outcome),
                PassEnd::CutOff(next) => bound = next,
            }
        }
    }

    pub fn pass(&mut self, bound: u64, budget: &mut Budget) -> Result<PassEnd<P::State>, Stop> {
        self.pass += 1;
        self.tree.node(ROOT).note.pass = self.pass;
        let mut stack: Vec<(StateId, u32)> = vec![(ROOT, 0)];
        let (mut children, mut next_bound) = (Vec::new(), None::<u64>);
        while let Some((id, depth)) = stack.pop() {
            let visit = &self.tree.node(id).note;
            let total = u64::from(depth) + u64::from(visit.estimate.0);
            if depth > visit.depth {
                continue;
            }
            if total <= bound && self.problem.is_goal(self.tree.state(id)) {
                return Ok(PassEnd::Settled(Outcome::Solved(self.tree.path_to(id))));
            }
            // A state that is no goal is at least one move from one.
            let needed = total.max(u64::from(depth) + 1);
            if needed > bound {
                next_bound = Some(next_bound.map_or(needed, |least| least.min(needed)));
                continue;
            }
            self.tree.expand(self.problem, id, &mut children, budget)?;
            for child in children.iter().rev() {
                if let Some(entered) = self.enter(child, id, depth + 1, budget)? {
                    stack.push((entered, depth + 1));
                }
            }
        }
        Ok(next_bound.map_or(PassEnd::Settled(Outcome::Unsolvable), PassEnd::CutOff))
    }

    /// Records a way to `state`, and gives its number if this pass is to follow that way.
    #[inline(always)]
    fn enter(
        &mut self,
        state: &P::State,
        parent: StateId,
        depth: u32,
        budget: &mut Budget,
    ) -> Result<Option<StateId>, Stop> {
        let visit = Visit { depth, estimate: Estimate(0), pass: self.pass };
        match self.tree.insert(state, parent, visit, budget)? {
            Entry::New(id) => {
                self.tree.node(id).note.estimate = (self.estimate)(state);
                Ok(Some(id))
            }
            Entry::Known(id) => {
                let node = self.tree.node(id);
                let known = &mut node.note;
                if depth > known.depth || (depth == known.depth && known.pass == self.pass) {
                    return Ok(None);
                }
                (known.depth, known.pass, node.parent) = (depth, self.pass, parent);
                Ok(Some(id))
            }
        }
    }
}
