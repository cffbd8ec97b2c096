//! All that is needed to say what a batch is, and to repeat it.

use std::{collections::BTreeMap, fmt, path::Path, str::FromStr, sync::Arc};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{
    Digest, MANIFEST, RunKey, StoredPath, experiment::Experiment, external::FileHashes,
    script::keep_copy, write_atomically,
};
use crate::{
    input::{Bytes, read_text},
    script::Script,
};

/// The version of the manifest, the archive and the journal together.
const FORMAT_VERSION: u32 = 3;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    format_version: u32,
    /// RFC 3339, in UTC.
    pub started: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Of the experiment's folder, if that is in a git repository.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checkout: Option<Checkout>,
    /// The one that does the runs that are missing.
    pub build: Build,
    /// What was changed after the start, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub amendments: Vec<Amendment>,
    pub machine: Machine,
    pub jobs: usize,
    /// The part of the experiment that this folder is for, if not all of it.
    pub shard: Option<Shard>,
    pub experiment: Experiment,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Checkout {
    pub commit: String,
    /// Whether tracked files differed from that commit.
    pub dirty: bool,
}

impl fmt::Display for Checkout {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = self.commit.get(..12).unwrap_or(&self.commit);
        write!(out, "{short}{}", if self.dirty { " with uncommitted changes" } else { "" })
    }
}

/// One extension, retry or change of spelling.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Amendment {
    /// RFC 3339, in UTC.
    pub at: String,
    pub checkout: Option<Checkout>,
    /// The build that did the runs until then.
    pub earlier_build: Build,
    /// The runs whose results until then no longer count. They stay in the journal.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub withdrawn: Vec<RunKey>,
    /// The runs that got another key, old and new, as when a default was written out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub renamed: Vec<(RunKey, RunKey)>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Build {
    pub version: String,
    pub compiler: String,
    pub target: String,
    pub profile: String,
    /// Of the program's file.
    pub sha256: Digest,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Machine {
    pub host: String,
    /// So that a report made by anyone can leave it out. Versions 1 and 2 have none.
    #[serde(default)]
    pub home: Option<StoredPath>,
    pub system: String,
    pub processor: String,
    pub cores: usize,
    pub memory_bytes: Option<Bytes>,
}

impl Machine {
    pub fn kind(&self) -> MachineKind {
        MachineKind::new(&self.processor, &self.system)
    }
}

/// A processor model and an operating system. Only times from one kind can be compared.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct MachineKind(pub Arc<str>);

impl MachineKind {
    /// The system's version is left out, so that an update does not make another machine.
    pub fn new(processor: &str, system: &str) -> Self {
        Self(format!("{processor}, {}", system.split(' ').next().unwrap_or(system)).into())
    }
}

impl fmt::Display for MachineKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// One of `count` parts of an experiment, numbered from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub number: usize,
    pub count: usize,
}

impl FromStr for Shard {
    type Err = String;

    /// Part 0 is another name for the last one, so that a scheduler may count from either 0 or 1.
    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        match numbers {
            Some((0, count @ 1..)) => Ok(Self { number: count, count }),
            Some((number @ 1.., count)) if number <= count => Ok(Self { number, count }),
            _ => Err(format!("`{text}` is not a part such as 2/8")),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.number, self.count)
    }
}

fn now() -> String {
    humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string()
}

impl Manifest {
    /// A manifest for a batch that starts now.
    pub fn new(
        experiment: Experiment,
        build: Build,
        machine: Machine,
        jobs: usize,
        shard: Option<Shard>,
    ) -> Self {
        let (format_version, started, amendments) = (FORMAT_VERSION, now(), Vec::new());
        Self {
            format_version,
            started,
            label: None,
            checkout: None,
            build,
            amendments,
            machine,
            jobs,
            shard,
            experiment,
        }
    }

    /// With `label`, if there is one.
    pub fn labelled(self, label: Option<String>) -> Self {
        Self { label: label.or(self.label), ..self }
    }

    /// From now on, runs are done by `build`, and those that are `withdrawn` count as missing.
    pub fn amend(&mut self, build: Build, checkout: Option<Checkout>, withdrawn: Vec<RunKey>) {
        let earlier_build = std::mem::replace(&mut self.build, build);
        let renamed = Vec::new();
        self.amendments.push(Amendment { at: now(), checkout, earlier_build, withdrawn, renamed });
        self.format_version = FORMAT_VERSION;
    }

    pub fn first_build(&self) -> &Build {
        self.amendments.first().map_or(&self.build, |amendment| &amendment.earlier_build)
    }

    pub fn read(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            format_version: u32,
            #[serde(default)]
            source_lists: SourceLists,
            #[serde(default)]
            scripts: Scripts,
        }
        let path = folder.join(MANIFEST);
        ensure!(path.exists(), "{} is no results folder: it has no {MANIFEST}", folder.display());
        let text = read_text(&path, Bytes::mib(1024))?;
        let parse = || -> Result<Self> {
            let Head { format_version: version, source_lists, scripts } =
                serde_json::from_str(&text)?;
            ensure!(
                (1..=FORMAT_VERSION).contains(&version),
                "it has format version {version}; this program reads up to {FORMAT_VERSION}"
            );
            let mut manifest: Self = serde_json::from_str(&text)?;
            source_lists.fill_in(&mut manifest.experiment)?;
            let solvers = manifest.experiment.suites.iter_mut().flat_map(|it| &mut it.solvers);
            for shared in solvers.flat_map(|solver| &mut solver.script) {
                shared.script = scripts.get(&shared.id).context("a script is missing")?.clone();
            }
            manifest.experiment.validate()?;
            ensure!(
                manifest.shard.is_none_or(|s| (1..=s.count).contains(&s.number)),
                "its shard does not exist"
            );
            Ok(manifest)
        };
        parse().with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        #[derive(Serialize)]
        struct Stored<'a> {
            #[serde(flatten)]
            manifest: &'a Manifest,
            source_lists: SourceLists,
            #[serde(skip_serializing_if = "Scripts::is_empty")]
            scripts: Scripts,
        }
        let scripts = Scripts::from_iter(
            self.experiment.scripts().map(|it| (it.id.clone(), it.script.clone())),
        );
        scripts.values().try_for_each(|script| keep_copy(script, folder))?;
        let stored =
            Stored { manifest: self, source_lists: SourceLists::of(&self.experiment), scripts };
        write_atomically(&folder.join(MANIFEST), &serde_json::to_vec_pretty(&stored)?[..], true)
    }
}

/// The manifest's table of each different script.
type Scripts = BTreeMap<Digest, Arc<Script>>;

/// The manifest's table of each different list of source files.
#[derive(Default, Serialize, Deserialize)]
struct SourceLists(BTreeMap<Digest, Arc<FileHashes>>);

impl SourceLists {
    pub fn of(experiment: &Experiment) -> Self {
        let lists = experiment.externals().filter_map(|(_, external)| external.sources.as_ref());
        Self(lists.map(|list| (list.id.clone(), list.files.clone())).collect())
    }

    pub fn fill_in(&self, experiment: &mut Experiment) -> Result<()> {
        for list in experiment.externals_mut().filter_map(|external| external.sources.as_mut()) {
            list.files = self.0.get(&list.id).context("a list of source files is missing")?.clone();
        }
        Ok(())
    }
}
