//! An outside solver's code: which files it has, and whether they are still the same.

mod changes;
mod guard;
mod named_files;
mod patterns;
mod project;

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};
use changes::changed_source;
pub(super) use guard::Guard;
use patterns::Patterns;
use project::{Project, has_ending};
use rayon::prelude::*;

use super::external::filled;
use crate::record::{
    Digest, Experiment, External, JOURNAL, Manifest, SolverRecord, Sources, StoredPath,
};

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
        // A program on the PATH is no part of the project, but its Python environment may link to one.
        let program = external.directory.join(&command[0]);
        let environment = external
            .files
            .first()
            .into_iter()
            .flat_map(|(program, _)| project::editable_packages(program));
        let project = Project::of(
            &command,
            &Vec::from_iter(named.iter().cloned().chain([program]).chain(environment)),
            &folder,
        );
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

    /// Refuses outside solvers that are no longer, on this disk, what they were when `batch` began.
    pub fn require_unchanged<'a>(
        batch: &Manifest,
        solvers: impl IntoIterator<Item = &'a SolverRecord>,
    ) -> Result<()> {
        let (mut scanner, mut checked) = (Self::default(), HashSet::new());
        for solver in solvers.into_iter().filter(|&it| checked.insert(std::ptr::from_ref(it))) {
            let Some(external) = &solver.external else { continue };
            let file = match external.files.iter().find(|(path, hash)| !has_hash(path, hash)) {
                Some((named, _)) => Some(named.to_path_buf()),
                None => {
                    let now = External { sources: scanner.find(solver)?.1, ..external.clone() };
                    changed_source(batch, external, &now)
                }
            };
            if let Some(file) = file {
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

/// For each outside solver of both, a source file that makes it another solver. Unlike
/// [`External::difference`], this reads the sources of `wanted` to judge files that came or went.
pub(crate) fn changes(stored: &Manifest, wanted: &Experiment) -> BTreeSet<String> {
    let (earlier, mut seen): (HashMap<_, _>, _) =
        (stored.experiment.externals().collect(), HashSet::new());
    let change = |(name, now): (&str, &External)| {
        let file = changed_source(stored, earlier.get(name)?, now)?;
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
        external.watch.extend(wanted.as_deref().map(Patterns::removing));
        found += usize::from(file.exists());
        let Some(sources) = &mut external.sources else { continue };
        let is_kept =
            |(it, _): &&(StoredPath, Digest)| place(&external.directory.join(&**it)) != wanted;
        let kept = Sources::new(sources.files.iter().filter(is_kept).cloned().collect())?;
        found += usize::from(kept != *sources);
        *sources = kept;
    }
    ensure!(found > 0, "{} is not among the files that the batch watches", file.display());
    Ok(())
}
