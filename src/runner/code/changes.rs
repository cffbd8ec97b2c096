//! Which difference between two lists of source files makes another solver.
//!
//! An edit always does. But a second solver or a plotting script may be put beside a solver, so a
//! file that came or went counts only if the solver may load it.

use std::{
    collections::{BTreeSet, HashMap},
    fs,
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use super::{patterns::Patterns, project::without_comments};
use crate::record::{Digest, External, Manifest};

/// Code with one of these words looks for files to load, so it may load any.
const LISTING_WORDS: [&str; 7] =
    ["glob", "rglob", "listdir", "iterdir", "scandir", "pkgutil", "readdirSync"];
/// Files that are loaded by the name of their folder.
const PACKAGE_FILES: [&str; 3] = ["__init__", "__main__", "index"];

/// The first file that makes `now`, which is on this disk, another solver than `then` of `batch`.
pub(super) fn changed_source(batch: &Manifest, then: &External, now: &External) -> Option<PathBuf> {
    let new = now.sources.as_ref().filter(|_| now.sources != then.sources)?;
    let folder = dunce::canonicalize(&*now.directory).ok()?;
    let new: HashMap<&Path, &Digest> =
        new.files.iter().map(|(path, hash)| (&**path, hash)).collect();
    let old: HashMap<&Path, &Digest> = match &then.sources {
        Some(list) => list.files.iter().map(|(path, hash)| (&**path, hash)).collect(),
        // An older format has no list. A file was the same then if it has not been written since.
        None => {
            let started =
                humantime::parse_rfc3339(&batch.started).ok()? + std::time::Duration::from_secs(1);
            let has_hash = |path: &Path| then.files.iter().any(|(named, _)| named.ends_with(path));
            let is_old = |path: &Path| {
                folder
                    .join(path)
                    .metadata()
                    .and_then(|it| it.modified())
                    .is_ok_and(|at| at < started)
            };
            new.iter()
                .map(|(&path, &hash)| (path, hash))
                .filter(|(path, _)| has_hash(path) || is_old(path))
                .collect()
        }
    };
    let watch = [&then.watch[..], &now.watch].concat();
    let patterns = Patterns::parse(&watch, &folder).ok()?;
    let differs =
        |path: &&Path| old.get(path) != new.get(path) && !patterns.removes(&folder.join(path));
    let differing: BTreeSet<&Path> =
        old.keys().chain(new.keys()).copied().filter(differs).collect();
    let is_in_both = |path: &&Path| old.contains_key(path) && new.contains_key(path);
    let kept = Vec::from_iter(old.keys().copied().filter(is_in_both));
    let may_be_loaded = |path: &&Path| {
        let is_package =
            path.file_stem().is_some_and(|stem| PACKAGE_FILES.iter().any(|&it| stem == it));
        let name =
            if is_package { path.parent().and_then(Path::file_name) } else { path.file_stem() };
        let name = name.unwrap_or_default().to_string_lossy();
        let mentions = |text: &str, lists_its_folder: bool| {
            let mut words = without_comments(text).flat_map(|line| {
                line.split(|it: char| !it.is_alphanumeric() && !"_-".contains(it))
            });
            words.any(|word| word == name || (lists_its_folder && LISTING_WORDS.contains(&word)))
        };
        let loads = |other: &&Path| {
            let is_below = other.parent().is_some_and(|parent| path.starts_with(parent));
            fs::read_to_string(folder.join(other)).is_ok_and(|text| mentions(&text, is_below))
        };
        (then.watch == now.watch && patterns.adds(&folder.join(path)))
            || now.command.iter().any(|argument| mentions(argument, false))
            || kept.par_iter().any(loads)
    };
    let differing = || differing.iter().copied();
    differing().find(is_in_both).or_else(|| differing().find(may_be_loaded)).map(Path::to_owned)
}
