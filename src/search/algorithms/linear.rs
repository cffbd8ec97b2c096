//! The textbook form of IDS and IDA*, which remembers only the path that it is on.
//!
//! Its memory grows with the depth alone. It never steps back onto the path, but it meets a state
//! anew by each other way to it, so its time can grow exponentially where that of a table would not.

use std::collections::HashSet;

use super::bounded::Guide;
use crate::search::{Budget, Estimate, Outcome, Problem, Stop};

crate::settings! {
    pub(super) struct Memory {
        /// keep a table of the states that were met; without it, memory grows with the depth alone
        pub table: bool = true;
    }
}

/// Repeats passes, each with the least bound that goes further than the last.
pub(super) fn deepen<P: Problem>(
    problem: &P,
    mut guide: Guide<'_, P>,
    budget: &mut Budget,
) -> Result<Outcome<P::State>, Stop> {
    let root = problem.initial();
    let (mut next_bound, mut children) = (Some(u64::from(guide.estimate(&root).0)), Vec::new());
    while let Some(bound) = next_bound.take() {
        if bound < Estimate::WORST.0.into() {
            budget.raise_lower_bound(bound);
        }
        let (mut path, mut on_path, mut waiting) = (Vec::new(), HashSet::new(), vec![(root, 0)]);
        while let Some((state, depth)) = waiting.pop() {
            path.drain(depth..).for_each(|left| _ = on_path.remove(&left));
            path.push(state);
            on_path.insert(state);
            budget.note_stored(path.len() + waiting.len());
            let estimate = guide.estimate(&state);
            if estimate == Estimate::DEAD_END {
                continue;
            }
            let total = depth as u64 + u64::from(estimate.0);
            if total <= bound && problem.is_goal(&state) {
                return Ok(Outcome::Solved(path));
            }
            // A state that is no goal is at least one move from one.
            let needed = total.max(depth as u64 + 1);
            if needed > bound {
                next_bound = Some(next_bound.map_or(needed, |least: u64| least.min(needed)));
                continue;
            }
            budget.expand()?;
            problem.successors(&state, &mut children);
            budget.count_generated(children.len());
            children.retain(|child| !on_path.contains(child));
            guide.prepare(children.iter().copied());
            waiting.extend(children.drain(..).rev().map(|child| (child, depth + 1)));
        }
    }
    Ok(Outcome::Unsolvable)
}
