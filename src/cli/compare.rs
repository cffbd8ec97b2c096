//! `compare`: the regression gate.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{ArgGroup, Args};

use super::experiment_flags::ExperimentFlags;
use crate::{
    analysis::identity,
    command::{Exit, print, up_to},
    domain::Registry,
    output::{Outputs, write_together},
    record::{JOURNAL, RUNS_CSV, Results, Row, runs_csv},
    regression::gate::{Outcome, Verdict, finding::Tolerances},
    report::files_of,
    runner::{
        experiment::{self, choices::Choices},
        paired::{Counting, Measure, Versions, run_in_turn},
    },
};

#[derive(Args)]
#[command(
    group = ArgGroup::new("in_turn").args(["builds", "experiments"]),
    after_help = "Examples:\n  puzzlebench compare results/baseline results/today\n  puzzlebench compare --builds ./old-program ./new-program ci\n  puzzlebench compare --experiments old.toml new.toml --instructions"
)]
pub(super) struct Arguments {
    /// A results folder or a runs.csv; with --builds, a program; with --experiments, an experiment
    base: PathBuf,
    /// The same, for the side that is judged
    new: PathBuf,
    /// With --builds, the experiment [default: ci]
    #[arg(requires = "builds", conflicts_with = "experiments")]
    experiment: Option<PathBuf>,
    /// Run two programs in turn, and judge their time and memory too
    #[arg(long)]
    builds: bool,
    /// Likewise two experiments, whose solvers have the same names
    #[arg(long)]
    experiments: bool,
    /// Count instructions under Valgrind in place of time: it catches 2%, but sees no cache misses
    #[arg(long, requires = "in_turn")]
    instructions: bool,
    /// Count only each solver's N runs with the most nodes [default: all; 1 without an experiment]
    #[arg(long, value_name = "N", value_parser = up_to(10_000_000), requires = "instructions")]
    largest: Option<usize>,
    /// How often each run is measured at the least [default: 3; with --instructions, 1]
    #[arg(long, value_name = "N", value_parser = up_to(1000), requires = "in_turn")]
    rounds: Option<usize>,
    /// Judge nothing but memory, and time or instructions
    #[arg(long, requires = "in_turn")]
    only_timing: bool,
    /// The rise in a run's nodes that still passes
    #[arg(long, value_name = "PERCENT", default_value = "1", value_parser = percentage)]
    node_tolerance: f64,
    /// The rise in a solver's time that still passes
    #[arg(long, value_name = "PERCENT", default_value = "3", value_parser = percentage, requires = "in_turn", conflicts_with = "instructions")]
    time_tolerance: f64,
    /// The rise in a solver's instructions that still passes
    #[arg(long, value_name = "PERCENT", default_value = "1", value_parser = percentage, requires = "instructions")]
    instruction_tolerance: f64,
    /// The rise in a run's peak memory that still passes
    #[arg(long, value_name = "PERCENT", default_value = "10", value_parser = percentage, requires = "in_turn")]
    memory_tolerance: f64,
    /// Also write the verdict as Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Also write the verdict as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten, next_help_heading = "With --builds or --experiments, as for `run`")]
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
    let tolerances =
        Tolerances { nodes, time, memory, instructions: arguments.instruction_tolerance };
    let choices = Choices::from(arguments.flags);
    let inputs = [base, new].into_iter().chain(&arguments.experiment);
    let mut outputs = Outputs::sparing(inputs.flat_map(|path| files_of(path)));
    let mut claim = |path: &Option<PathBuf>| path.as_deref().map(|p| outputs.claim(p)).transpose();
    let (markdown, junit) = (claim(&arguments.markdown)?, claim(&arguments.junit)?);
    let verdict = if arguments.builds || arguments.experiments {
        let measure = if arguments.instructions {
            let is_default_ci = arguments.builds && arguments.experiment.is_none();
            let largest = arguments.largest.or(is_default_ci.then_some(1));
            Measure::Instructions(Counting::new(arguments.rounds.unwrap_or(1), largest)?)
        } else {
            Measure::Time { rounds: arguments.rounds.unwrap_or(3) }
        };
        let load = |name: &Path| experiment::load(registry, name, &choices);
        let measured = if arguments.builds {
            let loaded = load(&arguments.experiment.unwrap_or("ci".into()))?;
            run_in_turn(registry, &Versions::Builds([base, new], &loaded), &measure)?
        } else {
            let (mut old, new) = (load(base)?, load(new)?);
            old.0 = old.0.respelled_as(&new.0);
            run_in_turn(registry, &Versions::Experiments([&old, &new]), &measure)?
        };
        ensure!(
            !measured.first.is_empty(),
            "the two sides have no run in common; give their corpora and solvers the same names"
        );
        Verdict::of_duel(registry, &measured, arguments.only_timing, tolerances)
    } else {
        ensure!(
            choices == Choices::default(),
            "limits and selections go with --builds or --experiments"
        );
        let (mut base_rows, mut new_rows) = (rows_of(base)?, rows_of(new)?);
        identity::align(registry, &mut base_rows, &mut new_rows);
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
