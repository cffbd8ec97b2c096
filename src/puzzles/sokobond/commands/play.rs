use std::path::PathBuf;

use anyhow::{Error, Result, ensure};
use clap::Args;

use crate::{
    command::{Exit, LimitFlags, read_corpus},
    domain::Domain,
    puzzles::sokobond::{format, game::Named, solve::finding_short},
};

#[derive(Args)]
#[command(after_help = "Example:\n  puzzlebench sokobond play my-levels")]
pub(crate) struct Arguments {
    /// A level, or a folder of them
    #[arg(value_name = "FILE or FOLDER", default_value = "builtin:sokobond/starter")]
    levels: PathBuf,
    /// The heuristic for hints: see `puzzlebench list`, or give a Python file
    #[arg(long, value_name = "NAME")]
    heuristic: Option<String>,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    rules: super::input::RuleFlags,
}

pub(super) fn run(domain: &dyn Domain, arguments: &Arguments) -> Result<Exit> {
    let read = read_corpus(domain, &arguments.levels, format::read)?.into_iter();
    let levels: Vec<Named> =
        read.map(|(name, level)| (name, level.map(|it| arguments.rules.apply(it)))).collect();
    ensure!(!levels.is_empty(), "{} holds no level", arguments.levels.display());
    if let [(_, Err(error))] = &levels[..] {
        return Err(error.clone().into());
    }
    let chosen = |name: &String| domain.with_heuristic_named(finding_short(), name);
    let solver = arguments.heuristic.as_ref().map_or(Ok(finding_short()), chosen);
    super::super::game::play(
        domain,
        levels,
        solver.map_err(Error::msg)?,
        arguments.limits.for_one_solver(),
    )
}
