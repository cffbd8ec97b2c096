//! Depth-first search. Each state is expanded once, the newest first and siblings in the problem's
//! order. The goal is tested when a state is generated. Answers can be very long.

use crate::search::{
    Algorithm, AlgorithmInfo, Budget, Entry, Outcome, Problem, ROOT, Search, SearchTree, Stop,
};

pub(super) struct DepthFirst;

impl Algorithm for DepthFirst {
    const INFO: AlgorithmInfo = AlgorithmInfo::new("dfs", "depth-first search").on_one_thread();

    fn search<P: Problem>(
        search: &Search<'_, P>,
        budget: &mut Budget,
    ) -> Result<Outcome<P::State>, Stop> {
        let problem = search.problem;
        let mut tree = SearchTree::new(&problem.initial(), (), budget)?;
        if problem.is_goal(tree.state(ROOT)) {
            return Ok(Outcome::Solved(tree.path_to(ROOT)));
        }
        let (mut stack, mut children) = (vec![ROOT], Vec::new());
        while let Some(parent) = stack.pop() {
            tree.expand(problem, parent, &mut children, budget)?;
            if let Some(goal) = children.iter().find(|child| problem.is_goal(child)) {
                return Ok(Outcome::Solved(tree.path_through(parent, goal)));
            }
            for child in children.iter().rev() {
                if let Entry::New(id) = tree.insert(child, parent, (), budget)? {
                    stack.push(id);
                }
            }
        }
        Ok(Outcome::Unsolvable)
    }
}
