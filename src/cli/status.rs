//! `status`: how far a batch is, from another terminal. It writes nothing.

use std::{path::PathBuf, time::Duration};

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use serde_json::json;

use crate::{
    analysis::{Standings, mean},
    command::{Exit, print},
    domain::Registry,
    input::describe_duration,
    record::{JOURNAL, Journal, Results, Row},
    report,
    runner::slurm,
    search::Status,
};

/// About what starting a worker and checking its answer add to a run.
const OVERHEAD_SECONDS: f64 = 0.003;

#[derive(Args)]
#[command(after_help = "Example:\n  puzzlebench status results/night")]
pub(super) struct Arguments {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Running,
    Interrupted,
    Done,
}

pub(super) fn run(registry: &Registry, Arguments { folder, json }: &Arguments) -> Result<Exit> {
    // Asked first, so that a batch which ends meanwhile is not taken for an interrupted one.
    let is_written = Journal::is_held(&folder.join(JOURNAL));
    let mut results = Results::read_with(folder, &slurm::task_journals(folder))?;
    let (done, left) = (results.rows.len(), results.missing.len());
    let state = match () {
        _ if left == 0 => State::Done,
        _ if is_written || slurm::live_jobs(folder)?.is_some() => State::Running,
        _ => State::Interrupted,
    };
    // The order is shuffled, so the runs so far are a fair sample of those to come.
    let took = |row: &Row| {
        row.result.seconds.unwrap_or(0.0).max(row.result.cpu_seconds.unwrap_or(0.0))
            + OVERHEAD_SECONDS
    };
    let seconds_left = mean(results.rows.iter().map(took))
        .map(|each| each * left as f64 / results.manifest.jobs.max(1) as f64);
    let count = |status| results.rows.iter().filter(|row| row.result.status == status).count();
    let [crashed, invalid] = [Status::Crashed, Status::Invalid].map(count);
    let text = report::so_far(registry, &mut results, |all, summary| {
        if *json {
            let standings = Vec::from_iter(
                all.iter().filter(|it| !it.comparison.is_measurement).map(standings_json),
            );
            let fields = json!({
                "state": state, "done": done, "total": done + left, "seconds_left": seconds_left,
                "crashed": crashed, "invalid": invalid, "standings": standings,
            });
            return fields.to_string();
        }
        let time = seconds_left.map(|it| {
            format!(
                " About {} of work is left.",
                describe_duration(Duration::from_secs(it as u64 + 1))
            )
        });
        summary
            + &match state {
                State::Running => format!("The batch is running.{}", time.unwrap_or_default()),
                State::Interrupted => format!(
                    "Nothing is working on it; `run --resume {}` goes on.{}",
                    folder.display(),
                    time.unwrap_or_default()
                ),
                State::Done => "The batch is done.".into(),
            }
    });
    // Freeing every row just before the exit would take a fifth of the time.
    std::mem::forget(results);
    print(text).map(|()| Exit::Done)
}

fn standings_json(standings: &Standings) -> serde_json::Value {
    let solvers = standings.ranking.iter().map(|it| json!({ "solver": it.solver.id, "solved": it.solved, "score": it.score, "rank": it.rank }));
    json!({
        "comparison": standings.comparison.name, "instances": standings.comparison.instances.len(),
        "measure": standings.measure.name(), "solvers": Vec::from_iter(solvers),
    })
}
