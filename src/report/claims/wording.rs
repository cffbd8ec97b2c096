//! The sentences that say how a comparison's solvers stand.

use crate::{
    analysis::{Basis, Difference, Effort, FEWEST_INSTANCES, Goal, Measure, Standing, Standings},
    search::Status,
    text::{counted, figure, some_of, whole_or_figure},
};

/// A difference that takes more instances than this to show is too small to matter.
const MOST_INSTANCES_ADVISED: f64 = 10_000.0;

pub(super) fn names(standings: &[&Standing]) -> String {
    some_of(&Vec::from_iter(standings.iter().map(|it| it.solver.label.as_str())))
}

/// Such as "2.10 (1.52 to 2.90)".
pub(super) fn with_interval((value, interval): (f64, Option<[f64; 2]>), unit: &str) -> String {
    let interval = interval.map(|[low, high]| format!(" ({} to {})", figure(low), figure(high)));
    format!("{}{unit}{}", figure(value), interval.unwrap_or_default())
}

/// How the measure is computed.
pub(in crate::report) fn method(measure: Measure) -> String {
    let failure = if measure.goal == Goal::ProvedShortest {
        "a run without a proof"
    } else {
        "an unsolved run"
    };
    match measure.basis {
        Basis::Effort { effort, penalty } => {
            let unit = if effort == Effort::Time { " s" } else { "" };
            format!(
                "the shifted geometric mean, with {failure} counted as {}{unit}",
                whole_or_figure(penalty)
            )
        }
        Basis::Quality(_) => "its mean, with the worst score for a run that gave nothing".into(),
        Basis::Solved => "no effort can be compared here".into(),
    }
}

/// Such as "proved 12 of 15 instances".
fn record(standings: &Standings, own: &Standing) -> String {
    let of = format!("{} of {}", own.solved, counted(own.attempted, standings.comparison.unit()));
    match (standings.measure, own.score) {
        // Any arrangement of the pieces may pass the check, so "solved" would mislead.
        (Measure { basis: Basis::Quality(_), .. }, Some(score)) => {
            let scored = match standings.measured_instances {
                all if all == standings.comparison.instances.len() => String::new(),
                some => format!(" on the {} that can be scored", counted(some, "instance")),
            };
            let name = standings.measure.name();
            format!("answered {of}, with a mean {name} of {}{scored}", figure(score))
        }
        (Measure { goal: Goal::ProvedShortest, .. }, _) => {
            let has_none =
                own.solver.rows.iter().any(|row| row.result.status == Status::Unsolvable);
            format!(
                "proved its answer shortest{} on {of}",
                if has_none { ", or that there is none," } else { "" }
            )
        }
        _ => format!("solved {of}"),
    }
}

fn gap(measure: Measure, difference: Difference) -> String {
    match measure.is_ratio() {
        true => format!(
            "takes {} its {}",
            with_interval(measure.shown(difference), " times"),
            measure.name()
        ),
        false => format!("is {} behind", with_interval(measure.shown(difference), "")),
    }
}

/// One sentence. It names a winner only if every other solver is shown to be worse.
pub(super) fn verdict(standings: &Standings) -> String {
    let (best, leader) = (standings.best(), &standings.ranking[0]);
    let (name, record) = (&leader.solver.label, record(standings, leader));
    match (&standings.ranking[1..], best.len()) {
        _ if leader.rank.is_none() => {
            format!(
                "No solver solved any of the {}.",
                counted(leader.attempted, standings.comparison.unit())
            )
        }
        ([], _) => format!("{name} {record}."),
        ([next, ..], 1) => {
            let gap = next.behind_leader.map(|it| gap(standings.measure, it)).unwrap_or_default();
            format!("{name} is best: it {record}, and the next, {}, {gap}.", next.solver.label)
        }
        (others, tied) if tied > others.len() => {
            format!("{} cannot be told apart; {name} {record}.", names(&best))
        }
        _ => {
            let worse = standings
                .ranking
                .iter()
                .filter(|it| it.behind_leader.is_some_and(Difference::is_above_zero));
            let worse = match Vec::from_iter(worse)[..] {
                [only] => format!("{} is", only.solver.label),
                ref several => format!("{} others are", several.len()),
            };
            format!("{} cannot be told apart, and {worse} worse; {name} {record}.", names(&best))
        }
    }
}

/// What to run to find a winner, if there is none.
pub(super) fn advice(standings: &Standings) -> Option<String> {
    let (best, leader) = (standings.best(), &standings.ranking[0]);
    let rival = best.get(1).filter(|_| leader.rank.is_some())?;
    let (pair, difference) = (names(&[leader, rival]), rival.behind_leader?);
    let how = "add instances to the experiment and run it again with --extend";
    Some(match difference.instances_needed() {
        _ if difference.interval.is_none() => format!("A test takes {FEWEST_INSTANCES} instances: {how}."),
        _ if standings.is_timed() && leader.solver.is_outside() != rival.solver.is_outside() && rival.rank == leader.rank => {
            "These runs are too short to tell an outside solver's work from its start-up: run harder instances.".into()
        }
        Some(needed) if needed <= MOST_INSTANCES_ADVISED => {
            let needed = needed.max(difference.instances as f64 + 1.0);
            format!("About {needed} instances would tell {pair} apart: {how}.")
        }
        _ => format!("{pair} score almost the same here: only other kinds of instance could tell them apart."),
    })
}

/// How long the leader's answers are, and on how many instances that is known.
pub(super) fn lengths(standings: &Standings) -> Option<String> {
    let leader = &standings.ranking[0];
    let ratio =
        leader.typical_length_ratio().filter(|_| standings.measure.goal != Goal::ProvedShortest)?;
    let how = match ratio {
        ..=1.0 => "shortest".into(),
        ..1.005 => "within 1% of the shortest".into(),
        _ => format!("typically {} times as long as the shortest", figure(ratio)),
    };
    let known = counted(leader.length_ratios.len(), "instance");
    Some(format!(
        "The answers of {} are {how}, on the {known} where the shortest is known.",
        leader.solver.label
    ))
}

/// Says how start-up is allowed for, where an outside solver is timed against a built-in one.
pub(in crate::report) fn start_up(standings: &Standings) -> Option<String> {
    let has = |is_outside| standings.ranking.iter().any(|it| it.solver.is_outside() == is_outside);
    (standings.is_timed() && has(true) && has(false)).then(|| {
        "An outside solver's time includes its start-up, so it is put behind a built-in one only by what start-up \
         cannot explain. The nodes that it reports are not checked, and decide nothing."
            .into()
    })
}
