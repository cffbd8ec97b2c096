//! A folder of nights. A night is a results folder, or just what may be published of one.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Checkout, GateSettings, JOURNAL, MANIFEST, Manifest, RUNS_CSV, Results, runs_csv};
use crate::input::{Bytes, read_text};

/// Beside `runs.csv`: what the trend needs of the manifest, which itself is private.
pub(crate) const NIGHT: &str = "night.json";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Note {
    started: String,
    label: Option<String>,
    checkout: Option<Checkout>,
    is_partial: bool,
    gate: GateSettings,
    /// The names of the outside solvers.
    outside: BTreeSet<String>,
}

/// The nights in `folder`, in the natural order of their names. `output` is where the trend goes.
pub(crate) fn nights_in(folder: &Path, output: &Path) -> Vec<PathBuf> {
    let is_night = |path: &PathBuf| match path.is_dir() {
        true => [MANIFEST, JOURNAL, RUNS_CSV].iter().any(|name| path.join(name).exists()),
        false => path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv")),
    };
    // The report of a trend has a copy of the newest night's runs, and is no night.
    let is_report = |path: &PathBuf| {
        path == output || (path.join("changes.csv").exists() && !path.join(MANIFEST).exists())
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut nights: Vec<PathBuf> = entries.filter(|it| is_night(it) && !is_report(it)).collect();
    alphanumeric_sort::sort_path_slice(&mut nights);
    nights
}

impl Results {
    /// A results folder's record if it is whole, or else its `runs.csv`, or a CSV file by itself.
    pub fn read_any(path: &Path) -> Result<Self> {
        let table = if path.is_dir() { path.join(RUNS_CSV) } else { path.to_owned() };
        if path.join(MANIFEST).exists() && (path.join(JOURNAL).exists() || !table.exists()) {
            return Self::read(path);
        }
        let mut rows = runs_csv::read(&table)?;
        let file = path.join(NIGHT);
        let read = || anyhow::Ok(serde_json::from_str(&read_text(&file, Bytes::mib(1))?)?);
        let note = file
            .exists()
            .then(read)
            .transpose()
            .with_context(|| format!("cannot read {}", file.display()))?;
        let Note { started, label, checkout, is_partial, gate, outside } = note.unwrap_or_default();
        rows.iter_mut().for_each(|row| row.is_outside |= outside.contains(&row.key.algorithm));
        let mut manifest = Manifest::default().labelled(label);
        (manifest.started, manifest.checkout, manifest.experiment.gate) = (started, checkout, gate);
        let folder = if path.is_dir() { path.to_owned() } else { path.with_extension("") };
        Ok(Self {
            folder,
            manifest,
            rows,
            is_partial,
            missing: Vec::new(),
            elsewhere: Vec::new(),
            withdrawn: 0,
        })
    }

    /// The contents of [`NIGHT`].
    pub fn night_note(&self) -> Result<Vec<u8>> {
        let Manifest { started, label, checkout, experiment, .. } = &self.manifest;
        let (started, label, checkout) = (started.clone(), label.clone(), checkout.clone());
        let note = Note {
            started,
            label,
            checkout,
            is_partial: self.is_partial,
            gate: experiment.gate.clone(),
            outside: experiment.externals().map(|(name, _)| name.into()).collect(),
        };
        Ok(serde_json::to_vec_pretty(&note)?)
    }
}
