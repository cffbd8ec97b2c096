//! Bounded depth-first passes with a transposition table, for DLS, IDS and IDA*.
//!
//! A table that lasts across passes holds the least depth at which each state was reached. A state
//! is entered at most once a pass at that depth, and again only if a shorter way to it turns up, so
//! no answer within the bound is lost. Siblings go in the problem's order, and the goal is tested
//! on entering a state.

use crate::search::{
    Budget, Entry, Estimate, Evaluator, Outcome, Problem, ROOT, SearchTree, StateId, Stop,
};

/// The heuristic of an iterative search, if it has one.
pub(super) struct Guide<'a, P: Problem>(pub Option<Evaluator<'a, P>>);

impl<P: Problem> Guide<'_, P> {
    #[inline(always)]
    pub fn estimate(&mut self, state: &P::State) -> Estimate {
        let Some(evaluator) = &mut self.0 else { return Estimate(0) };
        evaluator.estimate(state).unwrap_or(Estimate::DEAD_END)
    }

    #[inline(always)]
    pub fn prepare(&mut self, states: impl Iterator<Item = P::State>) {
        if let Some(evaluator) = &mut self.0 {
            evaluator.prepare(states);
        }
    }
}

struct Visit {
    depth: u32,
    estimate: Estimate,
    /// The last pass that put the state on the stack.
    pass: u32,
}

pub(super) struct BoundedSearch<'a, P: Problem> {
    problem: &'a P,
    guide: Guide<'a, P>,
    tree: SearchTree<P::State, Visit>,
    pass: u32,
}

pub(super) enum PassEnd<S> {
    Settled(Outcome<S>),
    /// States were cut off, and this is the least bound that lets one more in.
    CutOff(u64),
}

impl<'a, P: Problem> BoundedSearch<'a, P> {
    pub fn new(problem: &'a P, mut guide: Guide<'a, P>, budget: &mut Budget) -> Result<Self, Stop> {
        let root = problem.initial();
        let visit = Visit { depth: 0, estimate: guide.estimate(&root), pass: 0 };
        Ok(Self { problem, guide, tree: SearchTree::new(&root, visit, budget)?, pass: 0 })
    }

    /// Repeats passes, each with the least bound that goes further than the last.
    pub fn deepen(mut self, budget: &mut Budget) -> Result<Outcome<P::State>, Stop> {
        let mut bound = u64::from(self.tree.node(ROOT).note.estimate.0);
        loop {
            if bound < Estimate::WORST.0.into() {
                budget.raise_lower_bound(bound);
            }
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
            if depth > visit.depth || visit.estimate == Estimate::DEAD_END {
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
            self.guide.prepare(children.iter().copied().filter(|it| !self.tree.contains(it)));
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
                self.tree.node(id).note.estimate = self.guide.estimate(state);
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
