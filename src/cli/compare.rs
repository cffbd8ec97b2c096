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
    record::{GateSettings, Results, parse_percentage},
    regression::{
        gate::{self, Conclusion, Verdict},
        rules::{INSTRUCTIONS, MEMORY, NODES, Rules, TIMES},
    },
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
    /// The rise in a run's nodes that still passes [default: 1]
    #[arg(long, value_name = "PERCENT", value_parser = parse_percentage)]
    node_tolerance: Option<f64>,
    /// The rise in a solver's time that still passes [default: 3]
    #[arg(long, value_name = "PERCENT", value_parser = parse_percentage, requires = "in_turn", conflicts_with = "instructions")]
    time_tolerance: Option<f64>,
    /// The rise in a solver's instructions that still passes [default: 1]
    #[arg(long, value_name = "PERCENT", value_parser = parse_percentage, requires = "instructions")]
    instruction_tolerance: Option<f64>,
    /// The rise in a run's peak memory that still passes [default: 10]
    #[arg(long, value_name = "PERCENT", value_parser = parse_percentage, requires = "in_turn")]
    memory_tolerance: Option<f64>,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
    /// Also write the verdict as Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Also write the verdict as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten, next_help_heading = "With --builds or --experiments, as for `run`")]
    flags: ExperimentFlags,
}

pub(super) fn run(registry: &Registry, mut arguments: Arguments) -> Result<Exit> {
    let choices = Choices::from(std::mem::take(&mut arguments.flags));
    let (base, new) = (&arguments.base, &arguments.new);
    let inputs = [base, new].into_iter().chain(&arguments.experiment);
    let mut outputs = Outputs::sparing(inputs.flat_map(|path| files_of(path)));
    let mut claim = |path: &Option<PathBuf>| path.as_deref().map(|p| outputs.claim(p)).transpose();
    let (markdown, junit) = (claim(&arguments.markdown)?, claim(&arguments.junit)?);
    let load = |name: &Path| experiment::load(registry, name, &choices);
    let verdict = if arguments.builds {
        let loaded = load(arguments.experiment.as_deref().unwrap_or("ci".as_ref()))?;
        arguments.in_turn(registry, &Versions::Builds([base, new], &loaded), [&loaded.0.gate; 2])?
    } else if arguments.experiments {
        let (mut old, new) = (load(base)?, load(new)?);
        old.0 = old.0.respelled_as(&new.0);
        arguments.in_turn(
            registry,
            &Versions::Experiments([&old, &new]),
            [&old.0.gate, &new.0.gate],
        )?
    } else {
        ensure!(
            choices == Choices::default(),
            "limits and selections go with --builds or --experiments"
        );
        let (mut old, mut new) = (Results::read_any(base)?, Results::read_any(new)?);
        identity::align(registry, &mut old.rows, &mut new.rows);
        ensure!(!old.rows.is_empty(), "{} has no runs, so nothing could fail", base.display());
        let settings = &arguments.settings([&old, &new].map(|it| &it.manifest.experiment.gate));
        let rules = Rules { registry, settings };
        rules.require_known(old.rows.iter().chain(&new.rows))?;
        gate::of_batches(rules, &old.rows, &new.rows)
    };
    print(if arguments.json { verdict.json() } else { verdict.for_terminal() })?;
    let files = [
        markdown.as_ref().zip(Some(verdict.markdown())),
        junit.as_ref().zip(Some(verdict.junit())),
    ];
    write_together(&Vec::from_iter(files.into_iter().flatten()))?;
    ensure!(verdict.conclusion() != Conclusion::Empty, verdict.headline());
    Ok(Exit::done_if(verdict.conclusion() == Conclusion::Passed))
}

impl Arguments {
    /// The `[gate]` sections of both sides and the flags. Of two that name a column, the later counts.
    fn settings(&self, [old, new]: [&GateSettings; 2]) -> GateSettings {
        let mut settings = old.clone();
        settings.tolerances.extend(new.tolerances.clone());
        settings.higher_is_better.retain(|name| !new.tolerances.contains_key(name));
        settings.higher_is_better.extend(new.higher_is_better.clone());
        let flags: [(&[&str], _); 4] = [
            (&NODES, self.node_tolerance),
            (&TIMES, self.time_tolerance),
            (&[INSTRUCTIONS], self.instruction_tolerance),
            (&[MEMORY], self.memory_tolerance),
        ];
        for (names, share) in flags {
            settings
                .tolerances
                .extend(names.iter().filter_map(|&name| Some((name.into(), share?))));
        }
        settings
    }

    fn in_turn(
        &self,
        registry: &Registry,
        versions: &Versions,
        gates: [&GateSettings; 2],
    ) -> Result<Verdict> {
        let rules = Rules { registry, settings: &self.settings(gates) };
        let unclear = &|samples: &_| gate::unclear_runs(rules, samples);
        let measure = if self.instructions {
            let is_default_ci = self.builds && self.experiment.is_none();
            let largest = self.largest.or(is_default_ci.then_some(1));
            Measure::Instructions(Counting::new(self.rounds.unwrap_or(1), largest)?)
        } else {
            Measure::Time { rounds: self.rounds.unwrap_or(3), unclear }
        };
        let measured = run_in_turn(registry, versions, &measure)?;
        ensure!(
            !measured.first.is_empty(),
            "the two sides have no run in common; give their corpora and solvers the same names"
        );
        rules.require_known(measured.first.iter().flatten())?;
        Ok(gate::of_turns(rules, &measured, self.only_timing))
    }
}
