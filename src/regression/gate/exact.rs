//! What changed between two results of one run, in all that the machine's speed cannot touch.

use super::{
    finding::Kind,
    limits::{depends_on_machine, overrun},
};
use crate::{
    domain::{Better, Metric},
    record::{Row, RunResult},
    search::Status,
};

/// Scores that went through a spreadsheet differ by this much.
const ROUNDING: f64 = 1e-9;

pub(super) fn describe(result: &RunResult) -> String {
    let detail = result.detail.as_ref().filter(|_| !result.status.is_settled());
    result.status.to_string() + &detail.map(|detail| format!(" ({detail})")).unwrap_or_default()
}

pub(super) fn changes(
    before: &Row,
    after: &Row,
    metrics: &[Metric],
    node_tolerance: f64,
) -> Vec<(Kind, String)> {
    let (old, new) = (&before.result, &after.result);
    let nodes = old.expanded.zip(new.expanded);
    let more_nodes =
        nodes.is_some_and(|(old, new)| new as f64 > old as f64 * (1.0 + node_tolerance));
    let node_figures =
        || nodes.map(|(old, new)| format!("expanded {old} -> {new}")).unwrap_or_default();
    if let Some(how) = overrun(before, after) {
        return vec![(Kind::Regression, how)];
    } else if old.status != new.status {
        let kind = match status_change(old.status, new.status, more_nodes) {
            Kind::Improvement if after.is_unconfirmed() => Kind::Advice,
            kind => kind,
        };
        let limits = (before.limits != after.limits)
            .then(|| format!("limits {} -> {}", before.limits, after.limits));
        let parts = [
            Some(format!("{} -> {}", old.status, describe(new))),
            more_nodes.then(node_figures),
            limits,
        ];
        return vec![(kind, parts.into_iter().flatten().collect::<Vec<_>>().join("; "))];
    } else if depends_on_machine(old.status) {
        return Vec::new();
    }
    let mut found = Vec::new();
    let verdict = |worse: bool| if worse { Kind::Regression } else { Kind::Improvement };
    if let Some((old, new)) = old.cost.zip(new.cost).filter(|(old, new)| old != new) {
        found.push((verdict(new > old), format!("cost {old} -> {new}")));
    }
    if let Some((old, new)) = old.optimal.zip(new.optimal).filter(|(old, new)| old != new) {
        found.push((verdict(old), format!("proved shortest {old} -> {new}")));
    }
    for Metric { name, better, .. } in metrics {
        match (old.metrics.get(*name), new.metrics.get(*name)) {
            (Some(old), Some(new)) if differ(*old, *new) => {
                let kind = if *better == Better::Neither {
                    Kind::Advice
                } else {
                    verdict((new < old) == (*better == Better::Higher))
                };
                found.push((kind, format!("{name} {old} -> {new}")));
            }
            (Some(old), None) if *better != Better::Neither => {
                found.push((Kind::Regression, format!("{name} {old} -> none")))
            }
            _ => {}
        }
    }
    // Nothing says which way these improve: they are a solver's own, or of a puzzle that is not known here.
    let is_declared = |name: &str| metrics.iter().any(|metric| metric.name == name);
    for (name, old) in old.metrics.iter().filter(|(name, _)| !is_declared(name)) {
        let moved = new.metrics.get(name).filter(|new| differ(*old, **new));
        found.extend(moved.map(|new| (Kind::Advice, format!("{name} {old} -> {new}"))));
    }
    if let (Some(old), None) = (old.expanded, new.expanded) {
        found.push((Kind::Advice, format!("expanded {old} -> none")));
    }
    // At the node limit, the count is the limit.
    let fewer_nodes =
        nodes.is_some_and(|(old, new)| new as f64 * (1.0 + node_tolerance) < old as f64);
    if old.status != Status::NodeLimit && (more_nodes || fewer_nodes) {
        found.push((verdict(more_nodes), node_figures()));
    }
    found
}

fn differ(old: f64, new: f64) -> bool {
    (old - new).abs() > ROUNDING * old.abs().max(1.0)
}

fn status_change(old: Status, new: Status, more_nodes: bool) -> Kind {
    let finished = old.is_settled() || old == Status::Incomplete;
    match (old, new) {
        (_, Status::Invalid | Status::Crashed | Status::BadInput) => Kind::Regression,
        (Status::Invalid | Status::Crashed | Status::BadInput, _) => Kind::Improvement,
        // It had done more work than before when the limit stopped it, so the limit is not the cause.
        _ if depends_on_machine(new) && finished && more_nodes => Kind::Regression,
        _ if depends_on_machine(old) || depends_on_machine(new) => Kind::LimitOnly,
        _ if old.is_settled() => Kind::Regression,
        _ if new.is_settled() => Kind::Improvement,
        _ if more_nodes && finished => Kind::Regression,
        _ => Kind::Advice,
    }
}
