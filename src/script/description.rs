//! A component's file with all that it loads, and the settings that it declares.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, Mutex, OnceLock},
};

use serde::{Deserialize, Serialize};

use super::process::Process;
use crate::{
    catalog::{Declared, HeuristicInfo, ParamSpec, Values},
    input::Digest,
    sys::StoredPath,
};

/// How a puzzle's heuristics are written in Python.
#[derive(Debug, Clone, Copy)]
pub struct Interface {
    /// The function that a file is expected to have, if none is named.
    pub function: &'static str,
    /// A Python module that turns requests into that function's arguments. It has `decoder(setup)`
    /// and `ATTRIBUTES`, as each built-in puzzle's `adapter.py` shows.
    pub adapter: &'static str,
}

/// A heuristic or an edge measure that is a file. Two are equal if they compute the same.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Script {
    /// Of its function, sources, data and library versions, but not of where they are.
    pub(crate) id: Digest,
    pub(crate) domain: String,
    /// Its name in the results.
    pub(crate) name: String,
    pub(crate) file: StoredPath,
    /// The working folder of its process.
    pub(crate) directory: StoredPath,
    /// There is none if the file is a program.
    pub(crate) interpreter: Option<StoredPath>,
    pub(crate) function: String,
    /// The files other than Python sources that it loads.
    pub(crate) data: Vec<(StoredPath, Digest)>,
    pub(crate) declared: Declaration,
    #[serde(skip)]
    pub(super) info: OnceLock<HeuristicInfo>,
    /// The process that described it, which a command's first run takes over.
    #[serde(skip)]
    pub(super) loaded: Arc<Mutex<Option<Process>>>,
}

impl PartialEq for Script {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Script {}

/// What a component says about itself.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Declaration {
    pub about: String,
    pub admissible: bool,
    pub settings: Vec<DeclaredSetting>,
    /// The name under which its file is imported.
    pub module: String,
    /// The user's own modules. Runs load these texts, so a later edit cannot reach a batch.
    pub sources: BTreeMap<String, Source>,
    /// Of Python and of the installed packages that it imports.
    pub versions: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Source {
    pub path: PathBuf,
    pub text: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct DeclaredSetting {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: SettingKind,
    /// As text, since JSON has no infinity.
    pub default: String,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SettingKind {
    Bool,
    Int,
    Float,
    Str,
}

impl DeclaredSetting {
    /// `None` if its default is not of its type.
    pub(super) fn spec(&self) -> Option<ParamSpec> {
        let values = match self.kind {
            SettingKind::Bool => Values::Switch(self.default.parse().ok()?),
            SettingKind::Int => Values::Integer {
                default: self.default.parse().ok()?,
                least: i128::MIN,
                most: i128::MAX,
            },
            SettingKind::Float => Values::Real {
                default: self.default.parse().ok()?,
                least: f64::NEG_INFINITY,
                most: f64::INFINITY,
            },
            SettingKind::Str => Values::Text(self.default.clone().leak()),
        };
        Some(ParamSpec { name: self.name.clone().leak(), about: "", values })
    }
}

impl Script {
    /// Its name, help and settings, as a built-in heuristic has them.
    pub fn info(&self) -> HeuristicInfo {
        // A description is made of constants. These few last as long as the program, as they do.
        *self.info.get_or_init(|| {
            let specs = Vec::from_iter(self.declared.settings.iter().filter_map(|it| it.spec()));
            let info =
                HeuristicInfo::new(self.name.clone().leak(), self.declared.about.clone().leak());
            HeuristicInfo { settings: Declared::Listed(specs.leak()), ..info }
        })
    }

    /// Whether it says that it never overestimates. Nothing has checked that.
    pub fn claims_admissible(&self) -> bool {
        self.declared.admissible
    }

    /// The file that makes `other` another component, or else what does.
    pub(crate) fn difference(&self, other: &Self) -> String {
        let (own, theirs) = (&self.declared.sources, &other.declared.sources);
        let is_edited = |(module, source): &(&String, &Source)| {
            own.get(*module).is_none_or(|before| before.text != source.text)
        };
        let is_new = |(_, hash): &&(StoredPath, Digest)| self.data.iter().all(|it| it.1 != *hash);
        let file = theirs.iter().find(is_edited).map(|(_, source)| &*source.path);
        match file.or(other.data.iter().find(is_new).map(|(path, _)| &**path)) {
            Some(file) => file.display().to_string(),
            None => "its function, or the version of Python or of a package".into(),
        }
    }
}
