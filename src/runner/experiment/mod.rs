//! From a TOML file and the command line's choices to an [`Experiment`](crate::record::Experiment).

pub(crate) mod build;
pub(crate) mod choices;
mod corpus;
mod external_table;
mod file;
mod known;
mod narrow;
mod resolve;
mod scripts;
mod source;
#[cfg(feature = "tune")]
mod tune;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

#[cfg(feature = "tune")]
use super::tune::Tuning;
use super::{defaults, experiment::choices::Choices, external};
use crate::{
    domain::Registry,
    input::{TomlFile, unknown_name},
    record::{Archive, Experiment, MANIFEST, Manifest},
};
pub use corpus::read_corpus;
use file::ExperimentFile;

const BUILTIN: [(&str, &str); 3] = [
    ("quick", include_str!("../../../experiments/quick.toml")),
    ("ci", include_str!("../../../experiments/ci.toml")),
    ("all", include_str!("../../../experiments/all.toml")),
];

const YOUR_CORPUS: &str = include_str!("../../../experiments/your-corpus.toml");

pub(crate) fn builtin_names() -> [&'static str; 3] {
    BUILTIN.map(|(name, _)| name)
}

/// Loads a built-in experiment, a TOML file, or the manifest of an earlier batch, with its instances.
pub(crate) fn load(
    registry: &Registry,
    name: &Path,
    choices: &Choices,
) -> Result<(Experiment, Archive)> {
    let mut file = if let Some((name, text)) =
        BUILTIN.iter().find(|(builtin, _)| name == Path::new(builtin))
    {
        let text = if *name == "quick" && !choices.corpora.is_empty() { YOUR_CORPUS } else { text };
        ExperimentFile::parse(TomlFile { name: (*name).into(), text: text.into() }, None)?
    } else if name.file_name().is_some_and(|file| file == MANIFEST) {
        ensure!(
            *choices == Choices::default(),
            "a manifest is repeated as it is, without limits or selections"
        );
        let folder = name.parent().unwrap_or(name);
        let mut experiment = Manifest::read(folder)?.experiment;
        defaults::write_out(registry, &mut experiment);
        return Ok((experiment, Archive::open(folder)?));
    } else if name.is_dir() {
        bail!(
            "{} is a folder; use --corpus for instances, or --resume for results",
            name.display()
        );
    } else if name.exists() || name.extension().is_some() {
        ExperimentFile::read(name)?
    } else {
        bail!(unknown_name("experiment", &name.to_string_lossy(), builtin_names()));
    };
    resolve_file(&mut file, registry, choices)
}

/// Loads a checkout's copy of the file `original`. A corpus that the checkout lacks, such as one
/// that git ignores, is taken from beside the original.
pub(crate) fn load_copy(
    registry: &Registry,
    copy: &Path,
    original: &Path,
    choices: &Choices,
) -> Result<(Experiment, Archive)> {
    let mut file = ExperimentFile::read(copy)?;
    file.original_folder = original.parent().map(Path::to_owned);
    resolve_file(&mut file, registry, choices)
}

/// Loads a TOML file that has a `[tune]` section.
#[cfg(feature = "tune")]
pub(crate) fn load_tuning(
    registry: &Registry,
    path: &Path,
) -> Result<(Experiment, Archive, Tuning)> {
    let mut file = ExperimentFile::read(path)?;
    let (experiment, archive) = resolve_file(&mut file, registry, &Choices::default())?;
    let section = file.contents.tune.as_ref().with_context(|| {
        format!("{} has no [tune] section, with `minimise`, `runs` and `params`", path.display())
    })?;
    let tuning = tune::resolve(&file, section, registry, &experiment)?;
    Ok((experiment, archive, tuning))
}

fn resolve_file(
    file: &mut ExperimentFile,
    registry: &Registry,
    choices: &Choices,
) -> Result<(Experiment, Archive)> {
    file.check_names(registry)?;
    lend_starts(file);
    narrow::apply(file, registry, choices)?;
    resolve::resolve(file, registry, choices)
}

/// Gives an outside solver the `start` of each tuned parameter that it has no value for.
fn lend_starts(file: &mut ExperimentFile) {
    let Some(table) = &file.contents.tune else { return };
    for external_solver in file.contents.suites.iter_mut().flat_map(|suite| &mut suite.external) {
        for (name, range) in &table.get_ref().params {
            if let Some(start) = &range.start
                && external::has_placeholder(external_solver.command.get_ref(), name.get_ref())
            {
                external_solver
                    .params
                    .entry(name.clone())
                    .or_insert_with(|| start.get_ref().clone());
            }
        }
    }
}
