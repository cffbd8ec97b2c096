//! `compare`: the regression gate.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::{ArgGroup, Args};

use super::{
    experiment_flags::ExperimentFlags,
    gate_flags::{GateFlags, VerdictFiles},
    revisions::{interruptibly, judge, prepare_both},
};
use crate::{
    analysis::{features, identity},
    command::{Exit, print},
    domain::Registry,
    record::Results,
    regression::{
        gate::{self, Conclusion, Verdict},
        rules::Rules,
    },
    report::files_of,
    runner::{
        experiment::{self, choices::Choices},
        paired::Versions,
        revisions::Checkouts,
    },
};

#[derive(Args)]
#[command(
    group = ArgGroup::new("in_turn").args(["against", "builds", "experiments"]),
    after_help = "Examples:\n  puzzlebench compare --against main\n  puzzlebench compare results/baseline results/today\n  puzzlebench compare --builds ./old-program ./new-program ci\n  puzzlebench compare --experiments old.toml new.toml --instructions"
)]
pub(super) struct Arguments {
    /// A results folder or a runs.csv; with --builds, a program; with --experiments, an experiment.
    /// With --against, the experiment's file [default: experiment.toml, or experiments/ci.toml]
    #[arg(required_unless_present = "against")]
    base: Option<PathBuf>,
    /// The same, for the side that is judged
    #[arg(required_unless_present = "against", conflicts_with = "against")]
    new: Option<PathBuf>,
    /// With --builds, the experiment [default: ci]
    #[arg(requires = "builds", conflicts_with = "experiments")]
    experiment: Option<PathBuf>,
    /// Run this git revision and the working tree in turn, and judge their time and memory too
    #[arg(long, value_name = "REV", allow_hyphen_values = true)]
    against: Option<String>,
    /// Likewise two programs
    #[arg(long)]
    builds: bool,
    /// Likewise two experiments, whose solvers have the same names
    #[arg(long)]
    experiments: bool,
    #[command(flatten)]
    gate: GateFlags,
    #[command(
        flatten,
        next_help_heading = "With --against, --builds or --experiments, as for `run`"
    )]
    flags: ExperimentFlags,
}

pub(super) fn run(registry: &Registry, arguments: Arguments) -> Result<Exit> {
    let Arguments { base, new, experiment, against, builds, experiments, gate: mut flags, .. } =
        arguments;
    let choices = Choices::from(arguments.flags);
    if let Some(revision) = against {
        return interruptibly(|interrupt| {
            let checkouts = Checkouts::open(base.as_deref(), interrupt)?;
            let files = flags.claim_files([checkouts.experiment.clone()])?;
            let commit = checkouts.repository.commit(&revision)?;
            let (checkouts, sides) = prepare_both(registry, checkouts, &commit, None)?;
            let (verdict, _) = judge(registry, &checkouts, sides.each_ref(), &flags, &choices)?;
            conclude(&verdict, &flags, &files)
        });
    }
    let (Some(base), Some(new)) = (&base, &new) else { bail!("name an old and a new side") };
    let inputs = [base, new].into_iter().chain(&experiment);
    let files = flags.claim_files(inputs.flat_map(|path| files_of(path)))?;
    let load = |name: &Path| experiment::load(registry, name, &choices);
    let verdict = if builds {
        flags.largest = flags.largest.or(experiment.is_none().then_some(1));
        let loaded = load(experiment.as_deref().unwrap_or("ci".as_ref()))?;
        flags.in_turn(registry, &Versions::Builds([base, new], &loaded), [&loaded.0.gate; 2])?.0
    } else if experiments {
        let (mut old, new) = (load(base)?, load(new)?);
        old.0 = old.0.respelled_as(&new.0);
        flags.in_turn(registry, &Versions::Experiments([&old, &new]), [&old.0.gate, &new.0.gate])?.0
    } else {
        ensure!(
            choices == Choices::default(),
            "limits and selections go with --against, --builds or --experiments"
        );
        let (mut old, mut new) = (Results::read_any(base)?, Results::read_any(new)?);
        [&mut old, &mut new].into_iter().for_each(|side| features::fill_in(registry, side));
        identity::align(registry, &mut old.rows, &mut new.rows);
        ensure!(!old.rows.is_empty(), "{} has no runs, so nothing could fail", base.display());
        let settings = &flags.settings([&old, &new].map(|it| &it.manifest.experiment.gate));
        let rules = Rules { registry, settings };
        rules.require_known(old.rows.iter().chain(&new.rows))?;
        gate::of_batches(rules, &old.rows, &new.rows)
    };
    conclude(&verdict, &flags, &files)
}

fn conclude(verdict: &Verdict, flags: &GateFlags, files: &VerdictFiles) -> Result<Exit> {
    print(if flags.json { verdict.json() } else { verdict.for_terminal() })?;
    files.write(verdict)?;
    ensure!(verdict.conclusion() != Conclusion::Empty, verdict.headline());
    Ok(Exit::done_if(verdict.conclusion() == Conclusion::Passed))
}
