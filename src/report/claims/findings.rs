//! What came out, in plain sentences.

use std::{collections::BTreeSet, fmt::Write};

use super::{Claim, wording};
use crate::{
    analysis::{Batch, Standings, unequal_times},
    record::{BuildId, Row},
    report::tables,
    search::Status,
    text::{counted, plain, some_of},
};

/// The solvers of each comparison that the terminal shows.
const LEADERS_SHOWN: usize = 5;

/// How much is done, and what failed.
pub(crate) fn about_batch(batch: &Batch) -> String {
    let (rows, missing) = (&batch.results.rows, batch.results.missing.len());
    let mut text = match missing {
        0 => format!("All {} are done", counted(rows.len(), "run")),
        _ => {
            format!("Partial: {} of {} are done", rows.len(), counted(rows.len() + missing, "run"))
        }
    };
    if let Some(shard) = batch.results.manifest.shard {
        let _ = write!(text, " in shard {shard}");
    }
    let tally = Status::ALL
        .map(|status| (status, rows.iter().filter(|row| row.result.status == status).count()));
    let parts: Vec<String> = tally
        .iter()
        .filter(|(_, runs)| *runs > 0)
        .map(|(status, runs)| format!("{runs} {status}"))
        .collect();
    text + if parts.is_empty() { "" } else { ": " } + &parts.join(", ") + "."
}

/// The runs that need a person's attention, with one line for each unreadable instance.
pub(crate) fn failures(batch: &Batch) -> Vec<String> {
    let describe = |row: &Row| {
        let (status, detail) = (row.result.status, row.result.detail.as_deref());
        match status {
            Status::BadInput => Some(format!("{status}: {}", detail?)),
            Status::Solved if row.result.cost.is_some() => {
                Some(format!("{}: {}", row.key, detail?))
            }
            _ => status
                .is_fault()
                .then(|| format!("{status}: {}: {}", row.key, detail.unwrap_or(""))),
        }
    };
    let mut seen = std::collections::HashSet::new();
    batch
        .results
        .rows
        .iter()
        .filter_map(describe)
        .filter(|line| seen.insert(line.clone()))
        .collect()
}

/// What a reader must know before any figure.
pub(crate) fn caveats(batches: &[Batch]) -> Vec<String> {
    let times = unequal_times::caveats(batches.iter().flat_map(|batch| &batch.results.rows));
    let of_batch = |batch: &Batch| {
        let label = if batches.len() > 1 { format!("{}: ", batch.label) } else { String::new() };
        caveats_of(batch).into_iter().map(move |caveat| format!("{label}{caveat}"))
    };
    times.into_iter().chain(batches.iter().flat_map(of_batch)).collect()
}

fn caveats_of(batch: &Batch) -> Vec<String> {
    let results = batch.results;
    let starved = results.rows.iter().filter(|row| row.result.was_stopped_by_machine()).count();
    let starved = (starved > 0).then(|| {
        format!(
            "The machine kept {} waiting for a core until the time was up, so no solver is compared \
             on those puzzles. `run --resume DIR --retry crashed` does them again.",
            counted(starved, "run")
        )
    });
    let is_partial = !results.missing.is_empty() || !results.elsewhere.is_empty();
    let partial = is_partial.then(|| {
        "This batch is partial. Solvers are ranked only on what all of them have attempted.".into()
    });
    let claims = results.rows.iter().filter(|row| row.is_unconfirmed()).count();
    let unconfirmed = (claims > 0).then(|| {
        format!(
            "{} of `unsolvable` by an outside solver cannot count as solved, as neither known.csv nor a \
             built-in solver says the same.",
            counted(claims, "claim")
        )
    });
    let ignored =
        batch.ignored.warnings.iter().map(|it| format!("{it}, and the report leaves it out."));
    let general = [partial, starved, results.busy_warning(), mixed_builds(batch), unconfirmed];
    general.into_iter().flatten().chain(ignored).collect()
}

/// Which solvers' times are from which build, if there are several.
fn mixed_builds(batch: &Batch) -> Option<String> {
    let mut builds: Vec<(&BuildId, Vec<&Row>)> = Vec::new();
    for (build, row) in batch.results.rows.iter().filter_map(|row| Some((row.build.as_ref()?, row)))
    {
        match builds.iter_mut().find(|known| known.0 == build) {
            Some((_, rows)) => rows.push(row),
            None => builds.push((build, vec![row])),
        }
    }
    let describe = |(build, rows): &(&BuildId, Vec<&Row>)| {
        let solvers: BTreeSet<String> = rows.iter().map(|row| row.key.solver()).collect();
        let solvers = some_of(&solvers.iter().map(String::as_str).collect::<Vec<_>>());
        format!("{build} did {} of {solvers}", counted(rows.len(), "run"))
    };
    (builds.len() > 1).then(|| {
        let parts: Vec<String> = builds.iter().map(describe).collect();
        format!(
            "Times from different builds meet here, so a difference may be the build's: {}.",
            parts.join("; ")
        )
    })
}

/// Who is best, by how much, and on how many instances.
pub(crate) fn about_comparison(standings: &Standings) -> String {
    let (comparison, leader) = (standings.comparison, &standings.ranking[0]);
    if comparison.is_measurement {
        let puzzles = counted(comparison.puzzles.len(), comparison.unit());
        format!("{} rated {} of {puzzles}.", leader.solver.label, leader.solved)
    } else if comparison.puzzles.is_empty() && comparison.is_partial {
        "No instance has been attempted by every solver yet, so there is no ranking.".into()
    } else {
        let sentences = [
            Some(wording::verdict(standings)),
            wording::advice(standings),
            wording::lengths(standings),
            wording::start_up(standings),
        ];
        Vec::from_iter(sentences.into_iter().flatten()).join(" ")
    }
}

pub(in crate::report) fn for_terminal(
    batches: &[Batch],
    all: &[Standings],
    claims: &[Claim],
) -> String {
    let mut text = String::new();
    for caveat in caveats(batches) {
        let _ = writeln!(text, "{}\n", plain(&caveat));
    }
    for standings in all {
        let _ = writeln!(text, "{}", plain(&standings.comparison.conditions()));
        text += &if standings.comparison.is_measurement || standings.comparison.puzzles.is_empty() {
            format!("  {}\n", plain(&about_comparison(standings)))
        } else {
            tables::leaders(standings, LEADERS_SHOWN).for_terminal()
        };
        if let Some(more) =
            standings.ranking.len().checked_sub(LEADERS_SHOWN).filter(|&more| more > 0)
        {
            let _ = writeln!(text, "  and {more} more");
        }
        text.push('\n');
    }
    for claim in claims {
        let _ = writeln!(text, "{}\n  {}\n", claim.question, plain(&claim.text()));
    }
    for batch in batches {
        let _ = writeln!(text, "{}", about_batch(batch));
    }
    text
}
