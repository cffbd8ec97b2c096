//! An outside solver's code: which files it has, and whether they are still the same.

mod guard;
mod named_files;
mod patterns;
mod project;

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};
pub(super) use guard::Guard;
use patterns::Patterns;
use project::{Project, has_ending};
use rayon::prelude::*;

use super::external::filled;
use crate::record::{Digest, Experiment, External, JOURNAL, SolverRecord, Sources, StoredPath};

/// A file that a command names is part of the solver, unless it is a log or a document.
const NOT_CODE: &[&str] = &["log", "out", "err", "md", "rst"];

/// Finds and hashes solvers' files. Solvers that share a project pay for it once.
#[derive(Default)]
pub(crate) struct Scanner {
    scanned: HashMap<(Project, PathBuf, Vec<String>), Sources>,
}

impl Scanner {
    /// Fills in the files of `solver`, which has only its program so far.
    pub fn scan(&mut self, solver: &mut SolverRecord) -> Result<()> {
        let (named, sources) = self.find(solver)?;
        if let Some(external) = &mut solver.external {
            // What cannot be read cannot matter to the solver either.
            let hashed =
                |path: PathBuf| Digest::of_file(&path).ok().map(|it| (StoredPath(path), it));
            external.files.extend(named.into_iter().filter_map(hashed));
            external.sources = sources;
        }
        Ok(())
    }

    /// The files that the command names, and the project's sources as they are now.
    fn find(&mut self, solver: &SolverRecord) -> Result<(Vec<PathBuf>, Option<Sources>)> {
        let Some(external) = &solver.external else { return Ok((Vec::new(), None)) };
        let folder = dunce::canonicalize(&*external.directory)?;
        let patterns = Patterns::parse(&external.watch, &folder)?;
        let command = filled(&external.command, &Vec::from_iter(solver.params.iter()));
        let mut named = named_files::find(&command[1..], &external.directory);
        let program = external.directory.join(&command[0]);
        let project = Project::of(&command, &[&named[..], &[program]].concat(), &folder);
        named.retain(|path| {
            let path = dunce::canonicalize(path).unwrap_or_default();
            let is_result =
                path.ancestors().take(3).any(|it| it != folder && it.join(JOURNAL).exists());
            path.is_file() && !has_ending(&path, NOT_CODE) && !is_result && !patterns.removes(&path)
        });
        let key = (project, folder.clone(), external.watch.clone());
        if let Some(sources) = self.scanned.get(&key) {
            return Ok((named, Some(sources.clone())));
        }
        let hashed = |file: PathBuf| {
            let hash = Digest::of_file(&file).ok()?;
            Some((StoredPath(pathdiff::diff_paths(&file, &folder).unwrap_or(file)), hash))
        };
        let sources =
            Sources::new(key.0.files(&patterns)?.into_par_iter().filter_map(hashed).collect())?;
        self.scanned.insert(key, sources.clone());
        Ok((named, Some(sources)))
    }

    /// Refuses outside solvers that are no longer, on this disk, what they were at the start.
    pub fn require_unchanged<'a>(
        solvers: impl IntoIterator<Item = &'a SolverRecord>,
    ) -> Result<()> {
        let (mut scanner, mut checked) = (Self::default(), HashSet::new());
        for solver in solvers.into_iter().filter(|&it| checked.insert(std::ptr::from_ref(it))) {
            let Some(external) = &solver.external else { continue };
            let mut changed = external
                .files
                .iter()
                .find(|(path, hash)| !has_hash(path, hash))
                .map(|it| it.0.0.clone());
            if changed.is_none() && external.sources.is_some() {
                let now = External { sources: scanner.find(solver)?.1, ..external.clone() };
                changed = changed_source(external, &now);
            }
            if let Some(file) = changed {
                bail!(
                    "the solver {} has changed since the batch began: {}\n\
                     Put back what it was, or start a new batch. If the solver does not load that \
                     file, add `--unwatch FILE` to `run --resume`.",
                    solver.algorithm,
                    file.display()
                );
            }
        }
        Ok(())
    }
}

fn has_hash(path: &Path, hash: &Digest) -> bool {
    Digest::of_file(path).is_ok_and(|now| now == *hash)
}

/// The first source file that was edited, or that came or went and may be loaded. `now` is on disk.
fn changed_source(then: &External, now: &External) -> Option<PathBuf> {
    let (old, new) = (then.sources.as_ref()?, now.sources.as_ref()?);
    if old == new {
        return None;
    }
    let [old, new]: [HashMap<&Path, &Digest>; 2] =
        [old, new].map(|list| list.files.iter().map(|(path, hash)| (&**path, hash)).collect());
    let folder = dunce::canonicalize(&*now.directory).ok()?;
    let watch = [&then.watch[..], &now.watch].concat();
    let patterns = Patterns::parse(&watch, &folder).ok()?;
    let differs =
        |path: &&Path| old.get(path) != new.get(path) && !patterns.removes(&folder.join(path));
    let differing: BTreeSet<&Path> =
        old.keys().chain(new.keys()).copied().filter(differs).collect();
    let is_in_both = |path: &&Path| old.contains_key(path) && new.contains_key(path);
    // A second solver or a plotting script may be added beside this one. A file that came or went
    // matters only if it was asked for, or the command or the other code names it or its folder.
    let is_named = |path: &&Path| {
        let names = [path.file_stem(), path.parent().and_then(Path::file_name)];
        let names = Vec::from_iter(names.into_iter().flatten().map(|name| name.to_string_lossy()));
        let mentions = |text: &str| {
            let mut words = text.split(|it: char| !it.is_alphanumeric() && !"_-".contains(it));
            words.any(|word| names.iter().any(|name| name == word))
        };
        let kept = Vec::from_iter(old.keys().copied().filter(is_in_both));
        (then.watch == now.watch && patterns.adds(&folder.join(path)))
            || now.command.iter().any(|argument| mentions(argument))
            || kept
                .par_iter()
                .any(|it| fs::read_to_string(folder.join(it)).is_ok_and(|text| mentions(&text)))
    };
    let differing = || differing.iter().copied();
    differing().find(is_in_both).or_else(|| differing().find(is_named)).map(Path::to_owned)
}

/// For each outside solver of both, a source file that came or went and makes it another solver.
pub(crate) fn changes(stored: &Experiment, wanted: &Experiment) -> BTreeSet<String> {
    let (earlier, mut seen): (HashMap<_, _>, _) = (stored.externals().collect(), HashSet::new());
    let change = |(name, now): (&str, &External)| {
        let file = changed_source(earlier.get(name)?, now)?;
        Some(format!("solver: {name} has changed: {}", file.display()))
    };
    wanted.externals().filter(|(name, _)| seen.insert(*name)).filter_map(change).collect()
}

/// From now on, a change in `file` does not count as a change in an outside solver.
pub(crate) fn unwatch(experiment: &mut Experiment, file: &Path) -> Result<()> {
    let place = |path: &Path| dunce::canonicalize(path).or_else(|_| std::path::absolute(path)).ok();
    let (wanted, mut found) = (place(file), 0);
    for external in experiment.externals_mut() {
        // The first is the program itself.
        let arguments = external.files.len().min(1)..;
        found += external.files.extract_if(arguments, |(it, _)| place(it) == wanted).count();
        let Some(sources) = &mut external.sources else { continue };
        let is_kept =
            |(it, _): &&(StoredPath, Digest)| place(&external.directory.join(&**it)) != wanted;
        let kept = Sources::new(sources.files.iter().filter(is_kept).cloned().collect())?;
        found += usize::from(kept != *sources || file.exists());
        *sources = kept;
        external.watch.extend(wanted.as_deref().map(Patterns::removing));
    }
    ensure!(found > 0, "{} is not among the files that the batch watches", file.display());
    Ok(())
}
