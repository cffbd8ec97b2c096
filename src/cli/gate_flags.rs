//! The flags that `compare` and `bisect` share.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use crate::{
    command::up_to,
    domain::Registry,
    output::{Destination, Outputs, write_together},
    record::{GateSettings, PairedRuns, parse_percentage},
    regression::{
        gate::{self, Verdict},
        rules::{INSTRUCTIONS, MEMORY, NODES, Rules, TIMES},
    },
    runner::paired::{Counting, Measure, Versions, run_in_turn},
};

// The command declares the group `in_turn`, of the arguments with which it runs both sides itself.
#[derive(Args)]
pub(super) struct GateFlags {
    /// Count instructions under Valgrind in place of time: it catches 2%, but sees no cache misses
    #[arg(long, requires = "in_turn")]
    instructions: bool,
    /// Count only each solver's N runs with the most nodes [default: all; 1 for --builds without an experiment]
    #[arg(long, value_name = "N", value_parser = up_to(10_000_000), requires = "instructions")]
    pub largest: Option<usize>,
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
    pub json: bool,
    /// Also write the verdict as Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Also write the verdict as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

impl GateFlags {
    /// Requires, before anything runs, that the verdict's files can be written and replace no input.
    pub fn claim_files(&self, inputs: impl IntoIterator<Item = PathBuf>) -> Result<VerdictFiles> {
        let mut outputs = Outputs::sparing(inputs);
        let mut claim =
            |path: &Option<PathBuf>| path.as_deref().map(|p| outputs.claim(p)).transpose();
        Ok(VerdictFiles { markdown: claim(&self.markdown)?, junit: claim(&self.junit)? })
    }

    /// The `[gate]` sections of both sides and the flags. Of two that name a column, the later counts.
    pub fn settings(&self, [old, new]: [&GateSettings; 2]) -> GateSettings {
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

    pub fn in_turn(
        &self,
        registry: &Registry,
        versions: &Versions,
        gates: [&GateSettings; 2],
    ) -> Result<(Verdict, PairedRuns)> {
        let rules = Rules { registry, settings: &self.settings(gates) };
        let unclear = &|samples: &_| gate::unclear_runs(rules, samples);
        let measure = if self.instructions {
            Measure::Instructions(Counting::new(self.rounds.unwrap_or(1), self.largest)?)
        } else {
            Measure::Time { rounds: self.rounds.unwrap_or(3), unclear }
        };
        let measured = run_in_turn(registry, versions, &measure)?;
        ensure!(
            !measured.first.is_empty(),
            "the two sides have no run in common; give their corpora and solvers the same names"
        );
        rules.require_known(measured.first.iter().flatten())?;
        Ok((gate::of_turns(rules, &measured, self.only_timing), measured))
    }
}

pub(super) struct VerdictFiles {
    markdown: Option<Destination>,
    junit: Option<Destination>,
}

impl VerdictFiles {
    pub fn write(&self, verdict: &Verdict) -> Result<()> {
        let files = [
            self.markdown.as_ref().zip(Some(verdict.markdown())),
            self.junit.as_ref().zip(Some(verdict.junit())),
        ];
        write_together(&Vec::from_iter(files.into_iter().flatten()))
    }
}
