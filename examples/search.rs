//! A search with a setting and a counter of its own: greedy, but now and then it takes up a state
//! that has waited longest. The counter becomes the column `detours` of `runs.csv`.
//!
//! ```sh
//! cargo run --release --example search -- run --domain sokobond --algorithm curious
//! ```

use std::{collections::VecDeque, process::ExitCode};

use puzzlebench::{
    Registry,
    puzzles::sokobond::Sokobond,
    search::{
        Algorithm, AlgorithmInfo, BucketQueue, Budget, Entry, Outcome, Problem, ROOT, Search,
        SearchTree, Stop, Ties,
    },
};

puzzlebench::settings! {
    struct Curious {
        /// one turn in this many goes to the oldest state
        period: u64 = 4, within 1..=1000;
    }
}

impl Algorithm for Curious {
    const INFO: AlgorithmInfo = AlgorithmInfo::new("curious", "greedy search with detours")
        .informed()
        .on_one_thread()
        .with_settings::<Self>();

    fn search<P: Problem>(
        search: &Search<'_, P>,
        budget: &mut Budget,
    ) -> Result<Outcome<P::State>, Stop> {
        let (Self { period }, detours) = (search.settings(), budget.counter("detours"));
        let (problem, mut heuristic) = (search.problem, (search.heuristic)());
        // Each state's note says whether it has been expanded.
        let mut tree = SearchTree::new(&problem.initial(), false, budget)?;
        let (mut best, mut oldest) = (BucketQueue::new(Ties::Fifo), VecDeque::from([ROOT]));
        let mut children = Vec::new();
        for turn in 0_u64.. {
            let is_detour = turn.is_multiple_of(period);
            let next = if is_detour { oldest.pop_front() } else { best.pop() };
            let Some(parent) = next else { break };
            if problem.is_goal(tree.state(parent)) {
                return Ok(Outcome::Solved(tree.path_to(parent)));
            } else if std::mem::replace(&mut tree.node(parent).note, true) {
                continue;
            }
            tree.expand(problem, parent, &mut children, budget)?;
            detours.add(is_detour.into());
            for child in &children {
                if let Entry::New(id) = tree.insert(child, parent, false, budget)? {
                    let estimate = heuristic.estimate(child);
                    best.push(estimate.0.into(), estimate, id);
                    oldest.push_back(id);
                }
            }
        }
        Ok(Outcome::Unsolvable)
    }
}

fn main() -> ExitCode {
    puzzlebench::main(Registry::builtin().with(Sokobond::new().with_algorithm::<Curious>()))
}
