//! An experiment as the manifest stores it, with every default filled in.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{Digest, External, GateSettings, SharedScript};
use crate::{
    catalog::{Catalog, Offered},
    input::TomlFile,
    search::{Limits, Params},
};

/// The properties of an instance, by their columns.
pub(crate) type Features = BTreeMap<String, String>;

/// An experiment with every default filled in and every corpus listed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Experiment {
    pub name: String,
    /// Shuffles the order in which the runs are started.
    pub order_seed: u64,
    pub suites: Vec<Suite>,
    pub instances: Vec<InstanceRecord>,
    /// The experiment's file, if it has a `[report]` section. A change in it makes no other batch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub report: Option<TomlFile>,
    /// Nor does a change in this.
    #[serde(default)]
    pub gate: GateSettings,
}

/// The product of its lists.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Suite {
    pub limits: Limits,
    pub threads: usize,
    pub instances: Vec<InstanceId>,
    pub variants: Vec<Params>,
    /// For what a variant leaves out. Version 1 has none.
    #[serde(default)]
    pub variant_defaults: Arc<Params>,
    /// The known answers hold only under those defaults.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub variants_change_answers: bool,
    pub solvers: Vec<SolverRecord>,
    pub seeds: Vec<u64>,
    pub repeats: u64,
}

/// A position in [`Experiment::instances`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct InstanceId(pub usize);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct InstanceRecord {
    pub domain: String,
    pub corpus: String,
    pub name: String,
    /// The file that it came from, for messages.
    pub file: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// Of its contents. There is none if the file could not be read.
    pub sha256: Option<Digest>,
    /// Of the archive's copy, if that leaves out private data such as a photo's location.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copy_sha256: Option<Digest>,
    /// What that hash would be with LF for each CRLF, if it has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lf_sha256: Option<Digest>,
    /// Why it is no instance. The archive then has no copy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unreadable: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solvable: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shortest: Option<u64>,
    /// The further columns of `known.csv`. A change in them makes no other batch.
    #[serde(default, skip_serializing_if = "Features::is_empty")]
    pub columns: Features,
}

impl InstanceRecord {
    /// Its name in the archive, if it is there.
    pub fn archived(&self) -> Option<&Digest> {
        self.copy_sha256.as_ref().or(self.sha256.as_ref()).filter(|_| self.unreadable.is_none())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SolverRecord {
    pub algorithm: String,
    pub heuristic: String,
    /// The settings that were chosen, which are part of a run's key.
    pub params: Params,
    /// Every setting, defaults included. Version 1 has none.
    #[serde(default)]
    pub settings: Arc<Params>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub external: Option<External>,
    /// The heuristic itself, if it is a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub script: Option<SharedScript>,
}

impl SolverRecord {
    /// The settings that it can be given, if its algorithm is in the catalog.
    pub fn offered(&self, catalog: &Catalog) -> Result<Offered, String> {
        let algorithm = catalog.algorithm(&self.algorithm)?;
        Ok(match &self.script {
            Some(script) => catalog.settings_with(&algorithm, Some(script.info())),
            None => catalog.settings_of(&algorithm, &self.heuristic),
        })
    }
}

impl Experiment {
    /// Takes from `newer` all that only the report and the gate use.
    pub fn annotate_as(&mut self, newer: &Self) {
        (self.report, self.gate) = (newer.report.clone(), newer.gate.clone());
        let columns: HashMap<_, _> = newer
            .instances
            .iter()
            .map(|it| ((&it.domain, &it.corpus, &it.name), &it.columns))
            .collect();
        for own in &mut self.instances {
            if let Some(&columns) = columns.get(&(&own.domain, &own.corpus, &own.name)) {
                own.columns.clone_from(columns);
            }
        }
        let filings: HashMap<_, _> =
            newer.externals().map(|(name, it)| ((name, &it.command), &it.filing)).collect();
        for solver in self.suites.iter_mut().flat_map(|suite| &mut suite.solvers) {
            if let Some(own) = &mut solver.external {
                let filing = filings.get(&(&*solver.algorithm, &own.command)).map(|&it| it.clone());
                own.filing = filing.unwrap_or(own.filing.take());
            }
        }
    }

    /// Each outside solver with its name.
    pub fn externals(&self) -> impl Iterator<Item = (&str, &External)> {
        let solvers = self.suites.iter().flat_map(|suite| &suite.solvers);
        solvers.filter_map(|solver| Some((&*solver.algorithm, solver.external.as_ref()?)))
    }

    /// The script of each solver that has one.
    pub fn scripts(&self) -> impl Iterator<Item = &SharedScript> {
        self.suites.iter().flat_map(|suite| &suite.solvers).flat_map(|solver| &solver.script)
    }

    pub fn externals_mut(&mut self) -> impl Iterator<Item = &mut External> {
        let solvers = self.suites.iter_mut().flat_map(|suite| &mut suite.solvers);
        solvers.filter_map(|solver| solver.external.as_mut())
    }
}
