//! An experiment as it is written.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    path::{Path, PathBuf},
};

use serde::{Deserialize, de::IgnoredAny};
use toml::{Spanned, Value};

use super::{build::BuildTable, scripts::Scripts, source::Source};
use crate::{
    catalog::Offered,
    domain::{NO_HEURISTIC, Registry},
    input::{InputError, List, TomlFile, parse_count, parse_duration, unknown_name},
    record::GateSettings,
    script::{Interpreter, names_a_file},
    search::{Clock, Limits},
};

/// The version of the experiment format. A file that names none has version 1.
const FORMAT_VERSION: u32 = 1;

pub(super) type Name = Spanned<String>;
/// The values to try for each parameter or variant.
pub(super) type Sweep = BTreeMap<Name, Value>;

pub(super) struct ExperimentFile {
    pub name: String,
    /// What its paths are relative to. A built-in experiment has no folder.
    pub folder: Option<PathBuf>,
    /// For a copy in a checkout, the folder of the user's own file.
    pub original_folder: Option<PathBuf>,
    pub contents: Contents,
    pub source: TomlFile,
    pub scripts: Scripts,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Contents {
    format_version: Option<Spanned<u32>>,
    #[serde(default)]
    pub order_seed: u64,
    python: Option<Name>,
    #[serde(default)]
    pub limits: LimitsTable,
    pub seeds: Option<List<u64>>,
    pub repeats: Option<std::num::NonZeroU32>,
    #[serde(default, rename = "suite")]
    pub suites: Vec<SuiteTable>,
    pub tune: Option<Spanned<TuneTable>>,
    /// The report reads this section itself.
    pub report: Option<IgnoredAny>,
    #[serde(default)]
    pub gate: GateSettings,
    /// Only checked here.
    #[serde(rename = "build")]
    _build: Option<BuildTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `minimise`, `runs` and `params`")]
pub(super) struct TuneTable {
    #[serde(alias = "minimize")]
    pub minimise: Option<Name>,
    #[serde(alias = "maximize")]
    pub maximise: Option<Name>,
    pub runs: Spanned<Value>,
    pub params: BTreeMap<Name, RangeTable>,
    #[serde(default)]
    pub cap: LimitsTable,
    pub held_out: Option<Spanned<f64>>,
    pub population: Option<Spanned<Value>>,
    pub sample: Option<Spanned<Value>>,
    pub step: Option<Spanned<f64>>,
    #[serde(default)]
    pub seed: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a range such as { from = 1, to = 8 }")]
pub(super) struct RangeTable {
    pub from: Spanned<Value>,
    pub to: Spanned<Value>,
    pub start: Option<Spanned<Value>>,
    pub log_above: Option<Spanned<Value>>,
}

#[derive(Deserialize, Default, Clone)]
#[serde(deny_unknown_fields)]
pub(super) struct LimitsTable {
    time: Option<Spanned<Value>>,
    nodes: Option<Spanned<Value>>,
    memory: Option<Spanned<Value>>,
    pub clock: Option<Clock>,
}

#[derive(Deserialize, Clone)]
#[serde(deny_unknown_fields)]
pub(super) struct SuiteTable {
    pub domain: Name,
    pub corpus: Option<Spanned<List<String>>>,
    pub algorithms: Option<Vec<Name>>,
    pub heuristics: Option<Vec<Name>>,
    #[serde(default)]
    pub params: Sweep,
    #[serde(default)]
    pub variants: Sweep,
    #[serde(default)]
    pub limits: LimitsTable,
    pub seeds: Option<List<u64>>,
    pub repeats: Option<std::num::NonZeroU32>,
    pub threads: Option<std::num::NonZeroU8>,
    #[serde(default)]
    pub external: Vec<ExternalTable>,
    /// The command line's corpora, in place of `corpus`.
    #[serde(skip)]
    pub chosen_corpora: Vec<Source>,
}

#[derive(Deserialize, Clone)]
#[serde(deny_unknown_fields)]
pub(super) struct ExternalTable {
    pub name: Name,
    pub command: Spanned<Vec<String>>,
    pub algorithm: Option<Name>,
    pub heuristic: Option<Name>,
    pub answer: Option<Name>,
    pub moves: Option<Spanned<Value>>,
    pub watch: Option<Spanned<List<String>>>,
    #[serde(default)]
    pub params: Sweep,
}

/// A name that the command line gave, and that has no place in the file.
pub(super) fn unplaced(name: &str) -> Name {
    Spanned::new(0..0, name.to_owned())
}

/// A value as it would be typed on the command line.
pub(super) fn bare(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

impl SuiteTable {
    /// Every algorithm and heuristic of a domain.
    pub fn of_domain(domain: &str) -> Self {
        Self {
            domain: unplaced(domain),
            corpus: None,
            algorithms: None,
            heuristics: None,
            params: Sweep::new(),
            variants: Sweep::new(),
            limits: LimitsTable::default(),
            seeds: None,
            repeats: None,
            threads: None,
            external: Vec::new(),
            chosen_corpora: Vec::new(),
        }
    }
}

impl ExperimentFile {
    pub fn read(path: &Path) -> Result<Self, InputError> {
        let mut file = Self::parse(TomlFile::read(path)?, path.parent())?;
        file.name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        Ok(file)
    }

    pub fn parse(source: TomlFile, folder: Option<&Path>) -> Result<Self, InputError> {
        let (name, contents) = (source.name.clone(), source.parse()?);
        let file = Self {
            name,
            folder: folder.map(Path::to_owned),
            original_folder: None,
            contents,
            source,
            scripts: Scripts::default(),
        };
        match &file.contents.format_version {
            Some(version) if *version.get_ref() != FORMAT_VERSION => Err(file.error(
                version.span(),
                format!("this program reads format version {FORMAT_VERSION}"),
            )),
            _ => Ok(file),
        }
    }

    pub fn error(&self, span: Range<usize>, cause: impl Into<String>) -> InputError {
        self.source.error(span, cause)
    }

    pub fn limits(&self, table: &LimitsTable) -> Result<Limits, InputError> {
        fn read<T>(
            file: &ExperimentFile,
            value: &Option<Spanned<Value>>,
            parse: fn(&str) -> Result<T, String>,
        ) -> Result<Option<T>, InputError> {
            let read = |value: &Spanned<Value>| {
                let text = bare(value.get_ref());
                parse(text.strip_suffix(".0").unwrap_or(&text))
                    .map_err(|cause| file.error(value.span(), cause))
            };
            value.as_ref().map(read).transpose()
        }
        Ok(Limits {
            time: read(self, &table.time, parse_duration)?,
            nodes: read(self, &table.nodes, parse_count)?,
            memory: read(self, &table.memory, str::parse)?,
            clock: table.clock.unwrap_or_default(),
        })
    }

    /// Loads the heuristics that are files, and gives them their names in the results.
    fn load_scripts(
        &mut self,
        registry: &Registry,
        suites: &mut [SuiteTable],
    ) -> Result<(), InputError> {
        let folder = self.folder.clone().unwrap_or_default();
        if let Some(name) = &self.contents.python {
            // A checkout has no copy of an environment that git ignores.
            let beside = |folder: &Path| {
                let folder = std::path::absolute(folder.join(".")).map_err(|it| it.to_string())?;
                Interpreter::named(name.get_ref(), &folder)
            };
            let found = beside(self.original_folder.as_ref().unwrap_or(&folder));
            self.scripts.interpreter = Some(found.map_err(|cause| self.error(name.span(), cause))?);
        }
        for suite in suites {
            let Ok(domain) = registry.domain(suite.domain.get_ref()) else { continue };
            self.scripts.limits =
                self.limits(&suite.limits)?.or(self.limits(&self.contents.limits)?);
            for name in
                suite.heuristics.iter_mut().flatten().filter(|it| names_a_file(it.get_ref()))
            {
                let added = self.scripts.add(domain, &folder, name.get_ref());
                *name.get_mut() = added.map_err(|cause| self.error(name.span(), cause))?;
            }
        }
        Ok(())
    }

    /// Refuses unknown names, also in suites that will not run, and gives the others their one spelling.
    pub fn check_names(&mut self, registry: &Registry) -> Result<(), InputError> {
        let mut suites = std::mem::take(&mut self.contents.suites);
        self.load_scripts(registry, &mut suites)?;
        for suite in &mut suites {
            let domain = registry.domain(suite.domain.get_ref());
            let catalog =
                self.scripts.catalog(domain.map_err(|e| self.error(suite.domain.span(), e))?);
            for name in suite.algorithms.iter().flatten() {
                catalog
                    .algorithm(name.get_ref())
                    .map_err(|cause| self.error(name.span(), cause))?;
            }
            for name in
                suite.heuristics.iter_mut().flatten().filter(|name| name.get_ref() != NO_HEURISTIC)
            {
                let known = catalog
                    .heuristic(name.get_ref())
                    .map_err(|cause| self.error(name.span(), cause))?;
                *name.get_mut() = known.name.into();
            }
            let is_listed = |list: &Option<Vec<Name>>, name: &str| {
                list.as_ref().is_none_or(|all| all.iter().any(|it| it.get_ref() == name))
            };
            let heuristics = catalog.heuristics.iter().map(|heuristic| heuristic.name);
            let heuristics = heuristics.filter(|name| is_listed(&suite.heuristics, name));
            let mut solvers = Vec::new();
            for algorithm in
                catalog.algorithms.iter().filter(|a| is_listed(&suite.algorithms, a.name))
            {
                let heuristics = heuristics.clone().chain([NO_HEURISTIC]);
                solvers.extend(heuristics.map(|name| catalog.settings_of(algorithm, name)));
            }
            self.check_sweep("parameter", &suite.params, &solvers)?;
            self.check_sweep("variant", &suite.variants, &[catalog.variant_settings()])?;
        }
        self.contents.suites = suites;
        Ok(())
    }

    /// Each name must mean something to at least one of `takers`.
    fn check_sweep(&self, kind: &str, sweep: &Sweep, takers: &[Offered]) -> Result<(), InputError> {
        let is_unknown = |name: &&Name| takers.iter().all(|it| it.named(name.get_ref()).is_empty());
        let Some(name) = sweep.keys().find(is_unknown) else { return Ok(()) };
        let known: BTreeSet<&str> = takers.iter().flat_map(Offered::names).collect();
        Err(self.error(name.span(), unknown_name(kind, name.get_ref(), known)))
    }
}
