//! When a time or memory limit that stops a run is the solver's doing, and not the machine's.

use crate::{
    input::{Bytes, describe_duration},
    record::Row,
    search::Status,
    text::figure,
};

/// No busy machine makes a run take four times as much.
const SAFE_SHARE: f64 = 0.25;

pub(crate) fn depends_on_machine(status: Status) -> bool {
    matches!(status, Status::TimeLimit | Status::MemoryLimit)
}

/// Says how a run that was well within a limit is now stopped by that limit or a higher one.
pub(crate) fn overrun(before: &Row, after: &Row) -> Option<String> {
    let (old, new) = (&before.result, &after.result);
    let same_work = old.status == Status::NodeLimit && before.limits.nodes == after.limits.nodes;
    if !before.is_solved() && !same_work {
        return None;
    }
    let had_room = |used: f64, then: f64, now: f64| used <= SAFE_SHARE * then && now >= then;
    let (used, limit) = match new.status {
        Status::TimeLimit => {
            let (used, then, now) = (before.time()?, before.limits.time?, after.limits.time?);
            // A run that was kept waiting had only the processor time that it got.
            let got = new.cpu_seconds.filter(|_| new.was_stopped_by_machine());
            (had_room(used, then.as_secs_f64(), now.as_secs_f64())
                && got.is_none_or(|got| used <= SAFE_SHARE * got))
            .then(|| (format!("{} s", figure(used)), describe_duration(then)))?
        }
        Status::MemoryLimit => {
            let (used, then, now) = (old.peak_bytes?, before.limits.memory?, after.limits.memory?);
            had_room(used as f64, then.0 as f64, now.0 as f64)
                .then(|| (Bytes(used).to_string(), then.to_string()))?
        }
        _ => return None,
    };
    Some(format!("{} -> {}; it had taken {used} of {limit}", old.status, new.status))
}
