//! A tuning's folder: that of a batch, with a second journal for the runs under the caps.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::{optimiser::Point, parameter::Parameter};
use crate::{
    record::{Archive, Journal, MANIFEST, Manifest, csv_bytes, write_atomically},
    runner::folder::{Folder, listed},
};

/// The `[tune]` section, resolved.
const PLAN: &str = "tune.json";
/// A run's key does not hold its limits, so capped runs cannot share the batch's journal.
pub(super) const SEARCH_JOURNAL: &str = "search.jsonl";
const GENERATIONS: &str = "generations.csv";
const RESULT: &str = "tuned.json";

pub(super) struct Generation {
    pub solved_share: f64,
    pub centre: Point,
}

/// Starts the tuning in `out`, or takes it up if it is there.
pub(super) fn open(
    out: &Path,
    plan: &impl Serialize,
    manifest: &Manifest,
    archive: &Archive,
) -> Result<Folder> {
    if out.join(MANIFEST).exists() {
        require_none(out, Manifest::read(out)?.differences(manifest))?;
    }
    let has_plan = out.join(PLAN).exists();
    for name in [SEARCH_JOURNAL, GENERATIONS, RESULT] {
        ensure!(
            has_plan || !out.join(name).exists(),
            "{} has a {name} but no {PLAN}; choose another folder",
            out.display()
        );
    }
    if has_plan {
        let path = out.join(PLAN);
        let read = || anyhow::Ok(serde_json::from_slice(&fs::read(&path)?)?);
        let theirs: serde_json::Value =
            read().with_context(|| format!("cannot read {}", path.display()))?;
        let ours = serde_json::to_value(plan)?;
        let changed =
            ours.as_object().into_iter().flatten().filter(|&(key, value)| theirs[key] != *value);
        require_none(out, changed.map(|(key, _)| format!("[tune]: {key} changed")).collect())?;
    }
    Folder::start(out, manifest, archive)
}

fn require_none(out: &Path, differences: Vec<String>) -> Result<()> {
    ensure!(
        differences.is_empty(),
        "{} holds other work, and is left as it is:\n{}\nChoose another folder.",
        out.display(),
        listed(differences.iter())
    );
    Ok(())
}

/// Binds the folder to this plan, and opens the journal of the search.
pub(super) fn begin_search(out: &Path, plan: &impl Serialize) -> Result<Journal> {
    write_atomically(&out.join(PLAN), &serde_json::to_vec_pretty(plan)?[..], true)?;
    let mut journal = Journal::lock(&out.join(SEARCH_JOURNAL))?
        .with_context(|| format!("another runner is writing {}", out.display()))?;
    journal.recover(&Manifest::read(out)?)?;
    Ok(journal)
}

pub(super) fn finish(
    folder: &Folder,
    parameters: &[Parameter],
    history: &[Generation],
    result: &impl Serialize,
) -> Result<()> {
    let names = parameters.iter().map(|parameter| parameter.name.as_str());
    let mut rows = vec![Vec::from_iter(
        ["generation", "solved_share"].into_iter().chain(names).map(String::from),
    )];
    for (number, Generation { solved_share, centre }) in (1_u32..).zip(history) {
        let mut row = vec![number.to_string(), format!("{solved_share:.3}")];
        row.extend(centre.iter().map(f64::to_string));
        rows.push(row);
    }
    write_atomically(&folder.path.join(GENERATIONS), &csv_bytes(rows)?[..], false)?;
    write_atomically(&folder.path.join(RESULT), &serde_json::to_vec_pretty(result)?[..], true)?;
    folder.discard_program();
    Ok(())
}
