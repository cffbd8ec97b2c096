//! `bisect`: finds the first commit that fails the gate.

use std::{
    collections::{BTreeSet, HashMap},
    path::PathBuf,
};

use anyhow::{Context, Result, bail, ensure};
use clap::{ArgGroup, Args};
use serde_json::Value;

use super::{
    experiment_flags::ExperimentFlags,
    gate_flags::GateFlags,
    revisions::{interruptibly, judge, prepare_both},
};
use crate::{
    command::{Exit, print},
    domain::Registry,
    record::PairedRuns,
    regression::gate::Conclusion,
    runner::{
        experiment::choices::Choices,
        revisions::{Checkout, Checkouts, Mark, Side, first_bad},
    },
    search::Status,
    sys::interrupt::Interrupt,
};

#[derive(Args)]
#[command(
    group = ArgGroup::new("in_turn").args(["good"]),
    after_help = "Examples:\n  puzzlebench bisect v1.0 main\n  puzzlebench bisect HEAD~20 HEAD nightly.toml --instructions"
)]
pub(super) struct Arguments {
    /// A git revision from before the regression. It is the old side of every comparison
    good: String,
    /// A later one that fails the gate against it
    bad: String,
    /// The experiment's file [default: experiment.toml, or experiments/ci.toml]
    experiment: Option<PathBuf>,
    #[command(flatten)]
    gate: GateFlags,
    #[command(flatten, next_help_heading = "As for `run`")]
    flags: ExperimentFlags,
}

pub(super) fn run(registry: &Registry, arguments: Arguments) -> Result<Exit> {
    interruptibly(|interrupt| bisect(registry, arguments, interrupt))
}

fn bisect(registry: &Registry, arguments: Arguments, interrupt: &Interrupt) -> Result<Exit> {
    let Arguments { good: good_name, bad: bad_name, experiment, gate, flags } = arguments;
    let choices = Choices::from(flags);
    let checkouts = Checkouts::open(experiment.as_deref(), interrupt)?;
    let files = gate.claim_files([checkouts.experiment.clone()])?;
    let repository = &checkouts.repository;
    let (good, bad) = (repository.commit(&good_name)?, repository.commit(&bad_name)?);
    ensure!(repository.is_ancestor(&good, &bad), "{good_name} is no ancestor of {bad_name}");
    let (checkouts, [old, new]) = prepare_both(registry, checkouts, &good, Some(&bad))?;
    let against_good = |new: &Checkout| {
        let (verdict, measured) = judge(registry, &checkouts, [&old, new], &gate, &choices)?;
        ensure!(verdict.conclusion() != Conclusion::Empty, verdict.headline());
        Ok((verdict, crashing_solvers(&measured)))
    };
    let (mut verdict, crashing) =
        against_good(&new).with_context(|| format!("{bad_name} cannot be judged"))?;
    if verdict.conclusion() == Conclusion::Passed {
        eprintln!("{bad_name} passes the gate against {good_name}, so there is nothing to find");
        if gate.json {
            print(verdict.json())?;
        }
        return files.write(&verdict).map(|()| Exit::Negative);
    }
    let candidates = first_bad(&checkouts.repository, good, bad, |commit| {
        let built = checkouts.prepare(Side::New, Some(commit)).context("it does not build");
        let judged = built.and_then(|new| against_good(&new));
        ensure!(interrupt.received().is_none(), "interrupted");
        let (mark, outcome) = match judged {
            Err(error) => (Mark::Skipped, format!("skipped: {error:#}")),
            // This is how a script that does not build looks. It is not the fault that is sought.
            Ok((_, own)) if !own.is_subset(&crashing) => {
                (Mark::Skipped, "skipped: a solver crashes on every run".into())
            }
            Ok((own, _)) if own.conclusion() == Conclusion::Passed => (Mark::Good, own.headline()),
            Ok((own, _)) => {
                verdict = own;
                (Mark::Bad, verdict.headline())
            }
        };
        eprintln!("{commit} {outcome}");
        Ok(mark)
    })?;
    let [commit] = &candidates[..] else {
        let list = Vec::from_iter(candidates.iter().map(ToString::to_string)).join("\n");
        bail!("skipped commits leave it open; the first bad one is among these:\n{list}");
    };
    let subject = checkouts.repository.subject(commit)?;
    verdict.remarks.push(format!("The first commit that fails the gate: {commit} {subject}"));
    files.write(&verdict)?;
    if gate.json {
        let mut json: Value = serde_json::from_str(&verdict.json())?;
        json["commit"] = commit.to_string().into();
        print(json.to_string())?;
    } else {
        eprint!("\n{}", verdict.for_terminal());
        print(commit.to_string())?;
    }
    Ok(Exit::Done)
}

/// The solvers of the new side that crash on every run.
fn crashing_solvers(measured: &PairedRuns) -> BTreeSet<String> {
    let mut always = HashMap::new();
    for [_, new] in &measured.first {
        *always.entry(new.key.solver()).or_insert(true) &= new.result.status == Status::Crashed;
    }
    always.into_iter().filter_map(|(solver, crashes)| crashes.then_some(solver)).collect()
}
