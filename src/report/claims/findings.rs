//! What came out, in plain sentences.

use std::{collections::BTreeSet, fmt::Write};

use crate::{
    analysis::{Batch, Effort, FEWEST_INSTANCES, Gap, Standing, Standings, machines},
    record::{BuildId, Row},
    report::tables,
    search::Status,
    text::{counted, figure, plain, some_of},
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
    let machines = machines::caveat(batches.iter().flat_map(|batch| &batch.results.rows));
    let of_batch = |batch: &Batch| {
        let label = if batches.len() > 1 { format!("{}: ", batch.label) } else { String::new() };
        caveats_of(batch).into_iter().map(move |caveat| format!("{label}{caveat}"))
    };
    machines.into_iter().chain(batches.iter().flat_map(of_batch)).collect()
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

/// How the runner-up's effort compares with the leader's, or the leader's with the baseline's.
fn against_leader(standings: &Standings, second: &Standing) -> String {
    let is_timeable = [&standings.ranking[0], second]
        .iter()
        .any(|s| standings.time_test.is_long_enough(s.solver));
    let by_nodes = second.gap == Gap::Effort(Effort::Nodes) || !is_timeable;
    let (effort, amount) =
        if by_nodes { (Effort::Nodes, "as many nodes") } else { (Effort::Time, "as long") };
    let has_times = standings.comparison.typical(second.solver, Effort::Time, |_| true).is_some();
    let opening = match (by_nodes && has_times, is_timeable) {
        (false, _) => "",
        (true, false) => " Their times are too short to tell apart.",
        (true, true) => " Their times are too close to tell apart.",
    };
    let is_reference = |standing: &Standing| std::ptr::eq(standing.solver, standings.reference);
    let (leader, reference) = (&standings.ranking[0], &standings.reference.label);
    let (own, who, whom) = match is_reference(leader) {
        true => (second, "it", String::from("the leader")),
        false => (leader, "the leader", format!("the baseline, {reference}")),
    };
    let Some(paired) = &own.against_reference[effort as usize] else { return opening.into() };
    let weight = match paired.p_value {
        None => format!("but it takes {FEWEST_INSTANCES} instances to test that"),
        Some(_) if paired.is_significant() => "a significant difference".into(),
        Some(_) => "which may be chance".into(),
    };
    format!(
        "{opening} On the {} that both solved {who} took {} times {amount} as {whom}, {weight}.",
        counted(paired.instances(), "instance"),
        figure(paired.ratio)
    )
}

/// Who won, by how much, and on how many instances.
pub(crate) fn about_comparison(standings: &Standings) -> String {
    let (comparison, leader) = (standings.comparison, &standings.ranking[0]);
    let mut puzzles = counted(comparison.puzzles.len(), comparison.unit());
    if comparison.puzzles.len() > comparison.instances.len() {
        let _ = write!(puzzles, " ({})", comparison.extent());
    }
    let (name, solved) = (&leader.solver.label, leader.solved);
    if comparison.is_measurement {
        return format!("{name} rated {solved} of {puzzles}.");
    } else if comparison.puzzles.is_empty() && comparison.is_partial {
        return "No instance has been attempted by every solver yet, so there is no ranking."
            .into();
    } else if solved == 0 {
        return format!("No solver solved any of the {puzzles}.");
    }
    let quality = |standing: &Standing| {
        let scored = standings.quality.zip(standing.quality);
        scored.map(|(metric, mean)| {
            format!(", with a mean {} of {}", metric.name.replace('_', " "), figure(mean))
        })
    };
    let (own_quality, count) = (quality(leader).unwrap_or_default(), standings.ranking.len());
    let Some(second) = standings.ranking.get(1) else {
        return format!("{name} solved {solved} of {puzzles}{own_quality}.");
    };
    let mut text = if second.gap == Gap::Tie {
        let tied = standings.ranking.iter().take_while(|standing| standing.rank == 1);
        format!(
            "Of {count} solvers, {} tie: each solved {solved} of {puzzles}{own_quality}, and neither time nor \
             nodes tell them apart.",
            some_of(&tied.map(|standing| standing.solver.label.as_str()).collect::<Vec<_>>())
        )
    } else {
        format!(
            "{name} leads {count} solvers: it solved {solved} of {puzzles}{own_quality}. Next is {}, which solved {}{}.{}",
            second.solver.label,
            second.solved,
            quality(second).unwrap_or_default(),
            against_leader(standings, second)
        )
    };
    if let Some(ratio) = leader.typical_length_ratio().filter(|&ratio| ratio > 1.005) {
        let _ = write!(
            text,
            " The leader's answers are typically {} times as long as the shortest.",
            figure(ratio)
        );
        let always_shortest =
            |s: &&Standing| s.typical_length_ratio().is_some_and(|ratio| ratio <= 1.0);
        if let Some(exact) = standings.ranking.iter().find(always_shortest) {
            let _ = write!(
                text,
                " The best that always gave a shortest one is {}, with {} solved.",
                exact.solver.label, exact.solved
            );
        }
    }
    text
}

pub(crate) fn for_terminal(batches: &[Batch], all: &[Standings]) -> String {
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
    for batch in batches {
        let _ = writeln!(text, "{}", about_batch(batch));
    }
    text
}
