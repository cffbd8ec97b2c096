//! What `compare --against` and `bisect` share: building checkouts, and judging one against another.

use std::{
    collections::BTreeSet,
    env,
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{gate_flags::GateFlags, list};
use crate::{
    command::Exit,
    domain::Registry,
    record::PairedRuns,
    regression::gate::Verdict,
    runner::{
        experiment::choices::Choices,
        revisions::{Checkout, Checkouts, Commit, RevisionSides, Side},
    },
    sys::{interrupt::Interrupt, program::hand_over_to},
};

/// Does `work`, which removes its checkouts as it ends. After Ctrl-C, any error is only its effect.
pub(super) fn interruptibly(work: impl FnOnce(&Interrupt) -> Result<Exit>) -> Result<Exit> {
    let interrupt = Interrupt::listen()?;
    let ended = work(&interrupt);
    interrupt.received().map_or(ended, |by| Ok(Exit::Interrupted(by)))
}

/// Builds the old side, and as the new side a commit or else the working tree.
///
/// Only a program that has a component can plan its runs. So if the new side's program has one
/// that this one lacks, it takes over the whole command.
pub(super) fn prepare_both(
    registry: &Registry,
    checkouts: Checkouts,
    old: &Commit,
    new: Option<&Commit>,
) -> Result<(Checkouts, [Checkout; 2])> {
    let name = new.map_or("the working tree".into(), Commit::to_string);
    let new =
        checkouts.prepare(Side::New, new).with_context(|| format!("{name} does not build"))?;
    if let Some(program) = new.program.as_ref().filter(|it| has_more_components(it, registry)) {
        let judge = checkouts.leave_behind(program)?;
        let error = hand_over_to(Command::new(&judge).args(env::args_os().skip(1)));
        return Err(error).with_context(|| format!("cannot start the program of {name}"));
    }
    let built = checkouts.prepare(Side::Old, Some(old));
    Ok((checkouts, [built.with_context(|| format!("{old} does not build"))?, new]))
}

fn has_more_components(program: &Path, registry: &Registry) -> bool {
    #[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
    struct Named {
        domain: String,
        name: String,
    }
    #[derive(Deserialize, Default)]
    struct Listed {
        components: BTreeSet<Named>,
    }
    let output = Command::new(program).args(["list", "--json"]).stdin(Stdio::null()).output();
    let theirs = output.ok().and_then(|it| serde_json::from_slice::<Listed>(&it.stdout).ok());
    let ours = Listed::deserialize(list::as_json(registry)).unwrap_or_default();
    theirs.is_some_and(|theirs| !theirs.components.is_subset(&ours.components))
}

pub(super) fn judge(
    registry: &Registry,
    checkouts: &Checkouts,
    sides: [&Checkout; 2],
    flags: &GateFlags,
    choices: &Choices,
) -> Result<(Verdict, PairedRuns)> {
    let sides = RevisionSides::load(registry, checkouts, sides, choices)?;
    let [old, _] = &sides.experiments;
    let (mut verdict, measured) = flags.in_turn(registry, &sides.versions(), [&old.gate; 2])?;
    if sides.is_edited {
        verdict.remarks.push(
            "The experiment or its instances were edited. Both sides ran the old ones.".into(),
        );
    }
    Ok((verdict, measured))
}
