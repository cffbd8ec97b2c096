use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use super::{
    Exit,
    options::{ExperimentFlags, up_to},
    print,
};
use crate::{
    output::{Outputs, write_together},
    puzzles::Registry,
    record::{JOURNAL, RUNS_CSV, Results, Row, runs_csv},
    report::{
        files_of,
        gate::{Outcome, Tolerances, Verdict},
    },
    runner::{
        duel::{Duel, duel},
        experiment::{self, Choices},
    },
};

/// Look for regressions between two batches, or between two builds
#[derive(Args)]
#[command(
    after_help = "Examples:\n  puzzlebench compare results/baseline results/today\n  puzzlebench compare --builds ./old-program ./new-program ci"
)]
pub(super) struct Arguments {
    /// A results folder or a runs.csv; with --builds, a program
    base: PathBuf,
    /// The same, for the side that is judged
    new: PathBuf,
    /// With --builds, the experiment [default: ci]
    #[arg(requires = "builds")]
    experiment: Option<PathBuf>,
    /// Run two programs in turn, and judge their time and memory too
    #[arg(long)]
    builds: bool,
    /// With --builds, how often each run is timed at the least
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = up_to(1000), requires = "builds")]
    rounds: usize,
    /// With --builds, judge nothing but time and memory
    #[arg(long, requires = "builds")]
    only_timing: bool,
    /// The rise in a run's nodes that still passes
    #[arg(long, value_name = "PERCENT", default_value = "1", value_parser = percentage)]
    node_tolerance: f64,
    /// The rise in a solver's time that still passes
    #[arg(long, value_name = "PERCENT", default_value = "3", value_parser = percentage, requires = "builds")]
    time_tolerance: f64,
    /// The rise in a run's peak memory that still passes
    #[arg(long, value_name = "PERCENT", default_value = "10", value_parser = percentage, requires = "builds")]
    memory_tolerance: f64,
    /// Also write the verdict as Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Also write the verdict as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten, next_help_heading = "With --builds, as for `run`")]
    flags: ExperimentFlags,
}

fn percentage(text: &str) -> Result<f64, String> {
    let percent =
        text.trim_end_matches('%').parse().ok().filter(|percent| (0.0..=1e6).contains(percent));
    percent.map(|percent: f64| percent / 100.0).ok_or("give a percentage, such as 5".into())
}

pub(super) fn run(registry: &Registry, arguments: Arguments) -> Result<Exit> {
    let Arguments { node_tolerance: nodes, time_tolerance: time, memory_tolerance: memory, .. } =
        arguments;
    let (base, new) = (&arguments.base, &arguments.new);
    let (tolerances, choices) =
        (Tolerances { nodes, time, memory }, Choices::from(arguments.flags));
    let inputs = [base, new].into_iter().chain(&arguments.experiment);
    let mut outputs = Outputs::sparing(inputs.flat_map(|path| files_of(path)));
    let mut claim = |path: &Option<PathBuf>| path.as_deref().map(|p| outputs.claim(p)).transpose();
    let (markdown, junit) = (claim(&arguments.markdown)?, claim(&arguments.junit)?);
    let verdict = if arguments.builds {
        let loaded =
            experiment::load(registry, &arguments.experiment.unwrap_or("ci".into()), &choices)?;
        let Duel { first, samples } = duel(registry, &loaded, [base, new], arguments.rounds)?;
        if arguments.only_timing {
            Verdict::of_timing(&first, &samples, tolerances)
        } else {
            let (old, new): (Vec<Row>, Vec<Row>) = first.into_iter().map(Into::into).unzip();
            Verdict::of(registry, &old, &new, tolerances).with_samples(&samples, tolerances)
        }
    } else {
        ensure!(choices == Choices::default(), "limits and selections go with --builds");
        let (base_rows, new_rows) = (rows_of(base)?, rows_of(new)?);
        ensure!(!base_rows.is_empty(), "{} has no runs, so nothing could fail", base.display());
        Verdict::of(registry, &base_rows, &new_rows, tolerances).with_advice(&base_rows, &new_rows)
    };
    print(verdict.for_terminal())?;
    let files = [
        markdown.as_ref().zip(Some(verdict.markdown())),
        junit.as_ref().zip(Some(verdict.junit())),
    ];
    write_together(&Vec::from_iter(files.into_iter().flatten()))?;
    ensure!(verdict.outcome() != Outcome::Empty, verdict.headline());
    Ok(Exit::done_if(verdict.outcome() == Outcome::Passed))
}

/// A folder's journal is its record. A baseline may be just a `runs.csv`.
fn rows_of(path: &Path) -> Result<Vec<Row>> {
    if path.join(JOURNAL).exists() {
        return Ok(Results::read(path)?.rows);
    }
    Ok(runs_csv::read(&if path.is_dir() { path.join(RUNS_CSV) } else { path.to_owned() })?)
}
