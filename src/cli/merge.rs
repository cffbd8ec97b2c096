//! `merge`: joins the shards of an experiment.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::run::finish;
use crate::{
    command::{Exit, print},
    domain::Registry,
    record::Run,
    runner::{folder::listed, merge::merge},
    sort::Sort,
};

#[derive(Args)]
#[command(after_help = "Example:\n  puzzlebench merge part-1 part-2 --out whole")]
pub(super) struct Arguments {
    /// The folders that `run --shard` wrote
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder for the whole
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub(super) fn run(registry: &Registry, arguments: &Arguments) -> Result<Exit> {
    let (mut folder, left_out) = merge(&arguments.folders, &arguments.out)?;
    let mut missing: Vec<_> = folder.missing().0.iter().map(Run::key).collect();
    missing.order_by(Ord::cmp);
    let exit = finish(registry, folder, None)?;
    let located = |runs: &[(_, PathBuf)]| {
        runs.iter().map(|(key, part)| format!("{key}, in {}", part.display())).collect()
    };
    let faults: [(Vec<String>, &str); 3] = [
        (
            missing.iter().map(ToString::to_string).collect(),
            "missing; `run --resume` on the merged folder does them",
        ),
        (located(&left_out.doubled), "doubled; the first result of each is kept"),
        (located(&left_out.foreign), "foreign to the experiment, and left out"),
    ];
    for (runs, what) in faults.iter().filter(|(runs, _)| !runs.is_empty()) {
        print(format!("{} runs are {what}:\n{}", runs.len(), listed(runs.iter())))?;
    }
    Ok(Exit::done_if(exit == Exit::Done && faults.iter().all(|(runs, _)| runs.is_empty())))
}
