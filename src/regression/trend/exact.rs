//! Coverage, nodes, lengths and scores, which are the same on every night unless something changed.

use std::collections::HashMap;

use super::night::{Night, Step};
use crate::{
    domain::{Better, Metric},
    record::Row,
    regression::gate::limits::{depends_on_machine, overrun},
    search::Status,
};

/// Means that differ by less differ by the order of a sum.
const ROUNDING: f64 = 1e-12;

pub(super) fn steps(nights: &[Night], metrics: &[Metric]) -> Vec<Step> {
    let (mut last, mut steps) = (HashMap::new(), Vec::new());
    for Night { number, runs, .. } in nights {
        let pairs: Vec<[&Row; 2]> =
            runs.iter().filter_map(|(id, &row)| Some([last.insert(id, row)?, row])).collect();
        let mut judge =
            |quantity, better, is_mean: bool, of: &dyn Fn([&Row; 2]) -> Option<[f64; 2]>| {
                let values: Vec<[f64; 2]> = pairs.iter().copied().filter_map(of).collect();
                let count = if is_mean { values.len().max(1) as f64 } else { 1.0 };
                let [before, after] =
                    [0, 1].map(|side| values.iter().map(|pair| pair[side]).sum::<f64>() / count);
                if (after - before).abs() > ROUNDING * before.abs() {
                    let is_worse = (after > before) == (better == Better::Lower);
                    steps.push(Step { night: *number, quantity, before, after, is_worse });
                }
            };
        let when_solved = |of: fn(&Row) -> Option<u64>| {
            move |[old, new]: [&Row; 2]| {
                (old.is_solved() && new.is_solved()).then_some([of(old)? as f64, of(new)? as f64])
            }
        };
        judge("solved", Better::Higher, false, &|pair| {
            is_telling(pair).then(|| pair.map(|row| row.is_solved().into()))
        });
        judge("expanded", Better::Lower, true, &when_solved(|row| row.result.expanded));
        judge("cost", Better::Lower, true, &when_solved(|row| row.result.cost));
        for metric in metrics.iter().filter(|metric| metric.better != Better::Neither) {
            let score = |row: &Row| {
                row.result.metrics.get(metric.name).copied().filter(|_| !is_stopped(row))
            };
            judge(metric.name, metric.better, true, &|[old, new]| Some([score(old)?, score(new)?]));
        }
    }
    steps
}

fn is_stopped(row: &Row) -> bool {
    row.result.status == Status::NodeLimit || depends_on_machine(row.result.status)
}

/// Whether it is the solver's doing if only one of the two runs solved the puzzle, and not that of
/// a busy machine or of a lower limit.
fn is_telling([old, new]: [&Row; 2]) -> bool {
    let (solved, other) = match [old.is_solved(), new.is_solved()] {
        [true, false] => (old, new),
        [false, true] => (new, old),
        _ => return true,
    };
    match other.result.status {
        Status::NodeLimit => solved.result.expanded <= other.limits.nodes,
        status if depends_on_machine(status) => overrun(solved, other).is_some(),
        _ => true,
    }
}
