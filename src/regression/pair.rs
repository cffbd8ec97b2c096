//! Judges one run on an old and a new side, in all that the machine's speed cannot change.

use super::{
    limits::{depends_on_machine, overrun},
    outcome::{Outcome, Reason},
    rules::{Quantity, Rules},
};
use crate::{domain::Better, record::Row, search::Status};

/// Values that went through a spreadsheet differ by this share.
const ROUNDING: f64 = 1e-9;

pub(super) struct Judgement {
    pub outcome: Outcome,
    /// What changed, if anything did.
    pub change: Option<String>,
}

impl From<Outcome> for Judgement {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, change: None }
    }
}

fn describe(Row { result, .. }: &Row) -> String {
    let detail = result.detail.as_ref().filter(|_| !result.status.is_settled());
    result.status.to_string() + &detail.map(|detail| format!(" ({detail})")).unwrap_or_default()
}

/// Whether the two sides solved different puzzles under one name.
pub(super) fn has_other_instance(old: &Row, new: &Row) -> bool {
    old.instance_hash.is_some() && new.instance_hash.is_some() && !old.has_instance_of(new)
}

/// Judges how the run ended. A crash or an invalid answer is worse whatever the old side did.
pub(super) fn status(rules: Rules, old: Option<&Row>, new: Option<&Row>) -> Judgement {
    let said = |outcome, change: String| Judgement { outcome, change: Some(change) };
    let (old, new) = match (old, new) {
        (Some(old), Some(new)) => (old, new),
        (Some(old), None) => {
            return said(
                Outcome::Worse,
                format!("the run has gone missing; it was {}", old.result.status),
            );
        }
        (None, new) => {
            let is_fault = new.is_some_and(|row| row.result.status.is_fault());
            let outcome = if is_fault { Outcome::Worse } else { Outcome::NotJudged(Reason::New) };
            return said(outcome, format!("a new run: {}", new.map(describe).unwrap_or_default()));
        }
    };
    let [was, is] = [old, new].map(|row| row.result.status);
    if has_other_instance(old, new) {
        return Outcome::NotJudged(Reason::ChangedInstance).into();
    } else if let Some(how) = overrun(old, new) {
        return said(Outcome::Worse, how);
    } else if was == is && is.is_fault() {
        return said(Outcome::Worse, format!("on both sides: {}", describe(new)));
    } else if was == is {
        return match is {
            Status::BadInput => Outcome::NotJudged(Reason::Unreadable),
            _ if depends_on_machine(is) => Outcome::NotJudged(Reason::StoppedOnBothSides),
            _ => Outcome::Same,
        }
        .into();
    }
    let nodes = old.result.expanded.zip(new.result.expanded);
    let more =
        nodes.filter(|&(old, new)| new as f64 > old as f64 * (1.0 + rules.tolerance("expanded")));
    let is_unusable = |status: Status| status.is_fault() || status == Status::BadInput;
    let had_ended = was.is_settled() || was == Status::Incomplete;
    let outcome = match () {
        _ if is_unusable(is) => Outcome::Worse,
        _ if is_unusable(was) => Outcome::Better,
        // It had done more work than before when it was stopped, so the limit is not the cause.
        _ if had_ended && more.is_some() && !is.is_settled() => Outcome::Worse,
        _ if depends_on_machine(was) || depends_on_machine(is) => {
            Outcome::NotJudged(Reason::NearLimit)
        }
        _ if was.is_settled() => Outcome::Worse,
        _ if new.is_solved() => Outcome::Better,
        // It used to give up, and now makes a claim that nothing backs.
        _ if new.is_unconfirmed() => Outcome::Worse,
        _ => Outcome::NotJudged(Reason::OtherEnding),
    };
    let parts = [
        Some(format!("{was} -> {}", describe(new))),
        more.map(|(old, new)| format!("expanded {old} -> {new}")),
        (old.limits != new.limits).then(|| format!("limits {} -> {}", old.limits, new.limits)),
    ];
    said(outcome, Vec::from_iter(parts.into_iter().flatten()).join("; "))
}

/// Why two results of a run are not about the same work, if they are not.
pub(super) fn obstacle(old: &Row, new: &Row) -> Option<Reason> {
    let is_cut_short = |row: &Row| row.is_solved() && depends_on_machine(row.result.ending());
    match new.result.ending() {
        _ if has_other_instance(old, new) => Some(Reason::ChangedInstance),
        _ if is_cut_short(old) || is_cut_short(new) => Some(Reason::NearLimit),
        status if new.result.status != old.result.status || status.is_fault() => {
            Some(Reason::OtherEnding)
        }
        Status::BadInput => Some(Reason::Unreadable),
        Status::NodeLimit if old.limits.nodes != new.limits.nodes => Some(Reason::OtherLimit),
        status => depends_on_machine(status).then_some(Reason::StoppedOnBothSides),
    }
}

/// Judges one number. One that the new side no longer gives is worse.
pub(super) fn quantity(quantity: Quantity, old: &Row, new: &Row) -> Judgement {
    let Quantity { name, better, tolerance } = quantity;
    let (before, after) = match (obstacle(old, new), quantity.of(old), quantity.of(new)) {
        (Some(reason), ..) => return Outcome::NotJudged(reason).into(),
        (_, None, None) => return Outcome::Same.into(),
        (_, None, Some(_)) => return Outcome::NotJudged(Reason::New).into(),
        (_, Some(before), None) => {
            return Judgement {
                outcome: Outcome::Worse,
                change: Some(format!("{name} {before} -> none")),
            };
        }
        (_, Some(before), Some(after)) => (before, after),
    };
    let exceeds = |high: f64, low: f64| high - low > (tolerance + ROUNDING) * low.abs();
    if !exceeds(after, before) && !exceeds(before, after) {
        return Outcome::Same.into();
    }
    let outcome = match better {
        Better::Neither => Outcome::NotJudged(Reason::NoDirection),
        _ => Outcome::worse_if((after > before) == (better == Better::Lower)),
    };
    let change = match name {
        "optimal" => format!("proved shortest {} -> {}", before > 0.0, after > 0.0),
        _ => format!("{name} {before} -> {after}"),
    };
    Judgement { outcome, change: Some(change) }
}
