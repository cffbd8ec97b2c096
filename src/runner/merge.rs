//! Joining the shards of one experiment.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use super::{
    code,
    folder::{Folder, listed, program_in},
};
use crate::record::{Archive, Current, JOURNAL, Manifest, Run, RunKey};

/// The runs that did not go into the merged folder.
#[derive(Default)]
pub(crate) struct LeftOut {
    /// Runs that an earlier folder had too. The earlier result is kept.
    pub doubled: Vec<(RunKey, PathBuf)>,
    /// Runs that the experiment does not have.
    pub foreign: Vec<(RunKey, PathBuf)>,
}

pub(crate) fn merge(parts: &[PathBuf], out: &Path) -> Result<(Folder, LeftOut)> {
    let first = parts.first().context("no folder to merge")?;
    let mut whole = Manifest::read(first)?;
    whole.shard = None;
    for part in &parts[1..] {
        let mut theirs = Manifest::read(part)?;
        let (own, other) = (&whole.build, &theirs.build);
        // One program cannot run on two systems, so there the version has to vouch for it.
        if own.target != other.target
            && (&own.version, &own.profile) == (&other.version, &other.profile)
        {
            eprintln!(
                "warning: {} ran on {} and {} on {}, so their times are not alike",
                first.display(),
                own.target,
                part.display(),
                other.target
            );
            theirs.build = own.clone();
        }
        let mut found = whole.differences(&theirs);
        if found.is_empty() {
            found.extend(code::changes(&whole, &theirs.experiment));
        }
        let (part, first) = (part.display(), first.display());
        ensure!(
            found.is_empty(),
            "the runs of {part} are foreign to those of {first}:\n{}",
            listed(found.iter())
        );
    }
    let mut folder = Folder::start(out, &whole, &Archive::open(first)?)?;
    let planned: HashSet<RunKey> = whole.experiment.runs().iter().map(Run::key).collect();
    let (mut left_out, mut seen) = (LeftOut::default(), HashSet::new());
    for part in parts {
        Current::of(&Manifest::read(part)?).read(&part.join(JOURNAL), |entry| {
            if !planned.contains(&entry.key) {
                left_out.foreign.push((entry.key, part.clone()));
            } else if !seen.insert(entry.key.clone()) {
                left_out.doubled.push((entry.key, part.clone()));
            } else {
                folder.adopt(entry)?;
            }
            Ok(())
        })?;
    }
    folder.journal.sync()?;
    if planned.iter().any(|key| !folder.has(key)) {
        // With a copy of the program, the merged folder can be resumed after a rebuild too.
        let _ = folder.keep_program().is_ok()
            || parts.iter().any(|p| folder.keep_program_from(&program_in(p)).is_ok());
    }
    Ok((folder, left_out))
}
