//! What came out, in plain sentences.

use std::fmt::Write;

use super::{
    comparison::Batch,
    standings::{Effort, Standing, Standings},
    tables,
    text::{counted, figure, plain},
};
use crate::{record::Row, search::Status};

/// The solvers of each comparison that the terminal shows.
const LEADERS_SHOWN: usize = 5;
const SIGNIFICANCE: f64 = 0.05;

/// How much is done, and what failed.
pub(super) fn about_batch(batch: &Batch) -> String {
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
pub(super) fn failures(batch: &Batch) -> Vec<String> {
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

/// Who won, by how much, and on how many instances.
pub(super) fn about_comparison(standings: &Standings) -> String {
    let (leader, puzzles) =
        (&standings.ranking[0], counted(standings.comparison.puzzles.len(), "instance"));
    let (name, solved) = (&leader.solver.label, leader.solved);
    if standings.comparison.is_measurement {
        return format!("{name} rated {solved} of {puzzles}.");
    } else if solved == 0 {
        return format!("No solver solved any of the {puzzles}.");
    }
    let quality = |standing: &Standing| {
        let scored = standings.quality.zip(standing.quality);
        scored.map(|(metric, mean)| {
            format!(", with a mean {} of {}", metric.name.replace('_', " "), figure(mean))
        })
    };
    let own_quality = quality(leader).unwrap_or_default();
    let Some(second) = standings.ranking.get(1) else {
        return format!("{name} solved {solved} of {puzzles}{own_quality}.");
    };
    let mut text = format!(
        "{name} leads {}: it solved {solved} of {puzzles}{own_quality}. Next is {}, which solved {}{}.",
        counted(standings.ranking.len(), "solver"),
        second.solver.label,
        second.solved,
        quality(second).unwrap_or_default()
    );
    if let Some(paired) = &second.against_leader[Effort::Time as usize] {
        let clear = paired.p_value.is_some_and(|p| p < SIGNIFICANCE);
        let _ = write!(
            text,
            " On the {} that both solved it took {} times as long as the leader, {}.",
            paired.pairs,
            figure(paired.ratio),
            if clear { "a significant difference" } else { "which may be chance" }
        );
    }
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

pub(super) fn for_terminal(batches: &[Batch], all: &[Standings]) -> String {
    let mut text = String::new();
    for standings in all {
        let _ = writeln!(text, "{}", plain(&standings.comparison.conditions()));
        text += &if standings.comparison.is_measurement {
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
