//! Statuses, counters and scores over the nights, judged as the gate judges them.

use super::track::{Event, Span, Track};
use crate::{
    record::Row,
    regression::{
        limits::{depends_on_machine, overrun},
        outcome::{Outcome, Reason},
        pair::{self, Judgement},
        rules::Rules,
    },
    search::Status,
};

pub(super) const SOLVED: &str = "solved";

/// Whether the run's ending is the solver's doing alone.
pub(super) fn has_ended(row: &Row) -> bool {
    let status = row.result.status;
    status.is_settled() || matches!(status, Status::Incomplete | Status::NodeLimit)
}

/// `is_whole` tells, for each night, whether a run that it lacks was left out on purpose.
pub(super) fn events(rules: Rules, track: &Track, is_whole: &[bool]) -> Vec<Event> {
    let (mut events, newest) = (Vec::new(), is_whole.len() - 1);
    let quantities = rules.quantities(&Vec::from_iter(track.rows()));
    for rows in track.runs.values() {
        let mut add = |span, night, quantity: &str, row: &Row, Judgement { outcome, change }| {
            if let (Outcome::Worse | Outcome::Better, Some(change)) = (outcome, change) {
                let (is_worse, run) =
                    (outcome == Outcome::Worse, format!("{}: {change}", row.key.posed()));
                events.push(Event {
                    span,
                    night,
                    quantity: quantity.into(),
                    is_worse,
                    run: Some(run),
                });
            }
        };
        let done = || rows.iter().enumerate().filter_map(|(night, row)| Some((night, (*row)?)));
        let (mut last, mut steps): (Option<&Row>, _) = (None, 0);
        for (night, row) in done() {
            let judgement = status(rules, last, row);
            // A solver that stays broken is named on its first night and on the newest.
            let is_old_news =
                last.is_some_and(|it| it.result.status == row.result.status) && night < newest;
            let is_judged = judgement.outcome.is_judged();
            if !is_old_news {
                steps += usize::from(is_judged && judgement.change.is_some());
                add(Span::Step, night, SOLVED, row, judgement);
            }
            if is_judged || last.is_none_or(|it| !has_ended(it)) {
                last = Some(row);
            }
        }
        match (done().next(), rows[newest]) {
            (Some((_, oldest)), Some(row))
                if steps > 0 && oldest.is_solved() && !row.result.status.is_fault() =>
            {
                add(Span::Whole, newest, SOLVED, row, status(rules, Some(oldest), row))
            }
            (_, None)
                if newest > 0
                    && is_whole[newest]
                    && let Some(row) = rows[newest - 1] =>
            {
                add(Span::Step, newest, SOLVED, row, pair::status(rules, Some(row), None))
            }
            _ => {}
        }
        for &quantity in &quantities {
            // A run is compared with the last one that ended alike, so a bad night hides nothing.
            let mut earlier: Vec<&Row> = Vec::new();
            for (night, row) in done().filter(|(_, row)| has_ended(row)) {
                let mut alike = earlier.iter().filter(|it| pair::obstacle(it, row).is_none());
                if let Some(last) = alike.clone().rfind(|it| quantity.of(it).is_some()) {
                    let is_old_news = night < newest
                        && alike.clone().next_back().is_some_and(|it| quantity.of(it).is_none())
                        && quantity.of(row).is_none();
                    if !is_old_news {
                        add(
                            Span::Step,
                            night,
                            quantity.name,
                            row,
                            pair::quantity(quantity, last, row),
                        );
                    }
                }
                if let Some(oldest) =
                    alike.find(|it| quantity.of(it).is_some()).filter(|_| night == newest)
                {
                    add(
                        Span::Whole,
                        night,
                        quantity.name,
                        row,
                        pair::quantity(quantity, oldest, row),
                    );
                }
                earlier.push(row);
            }
        }
    }
    events
}

/// As the gate judges a status, except that a limit which was changed is not the solver's doing.
fn status(rules: Rules, old: Option<&Row>, new: &Row) -> Judgement {
    let is_by_limit = |solved: &Row, stopped: &Row| {
        stopped.result.status == Status::NodeLimit
            && solved.result.expanded > stopped.limits.nodes
            && solved.limits.nodes != stopped.limits.nodes
    };
    match old {
        Some(old) if is_by_limit(old, new) || is_by_limit(new, old) => {
            Outcome::NotJudged(Reason::OtherLimit).into()
        }
        // The gate leaves this open, but a solver that is well within the limit again has recovered.
        Some(old) if depends_on_machine(old.result.status) && overrun(new, old).is_some() => {
            Judgement {
                outcome: Outcome::Better,
                change: Some(format!("{} -> {}", old.result.status, new.result.status)),
            }
        }
        _ => pair::status(rules, old, Some(new)),
    }
}
