//! A results folder while it is being written.

use std::{
    collections::HashSet,
    fs::{self, File},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use super::{code, environment::own_digest};
use crate::{
    output::portable_part,
    record::{
        ARCHIVE, Archive, Digest, Entry, JOURNAL, Journal, MANIFEST, Manifest, RUNS_CSV, Run,
        RunKey, write_atomically,
    },
    sort::Sort,
    sys::program::{self, can_start, make_executable},
};

/// The copy of the program that an unfinished batch keeps.
const PROGRAM: &str = "program";
/// Where batches go that are given no folder.
const DATED_FOLDERS: &str = "results";

/// A folder that this process alone may write.
pub(crate) struct Folder {
    pub path: PathBuf,
    pub manifest: Manifest,
    pub journal: Journal,
    done: HashSet<RunKey>,
}

impl Folder {
    /// Starts the batch in `path`, or takes up the same batch if it is there.
    pub fn start(path: &Path, manifest: &Manifest, archive: &Archive) -> Result<Self> {
        fs::create_dir_all(path)
            .with_context(|| format!("cannot make the folder {}", path.display()))?;
        if !path.join(MANIFEST).exists() {
            require_nothing_to_overwrite(path)?;
        }
        let journal = lock(path)?;
        if path.join(MANIFEST).exists() {
            let stored = Manifest::read(path)?;
            require_same_batch(path, &stored, manifest)?;
            let mut renewed =
                stored.respelled_as(&manifest.experiment).labelled(manifest.label.clone());
            renewed.experiment.annotate_as(&manifest.experiment);
            if renewed != stored {
                renewed.write(path)?;
            }
        } else {
            // The manifest goes last: a folder that has one is whole.
            archive.copy_to(path)?;
            manifest.write(path)?;
        }
        Self::locked(path, journal)
    }

    /// Takes up the newest unfinished batch like this one under `results/`, or starts a dated folder.
    pub fn start_dated(manifest: &Manifest, archive: &Archive) -> Result<Self> {
        let mut earlier: Vec<PathBuf> = fs::read_dir(DATED_FOLDERS)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect();
        earlier.order_by(Ord::cmp);
        for path in earlier.iter().rev().filter(|path| path.join(PROGRAM).exists()) {
            let Ok(theirs) = Manifest::read(path) else { continue };
            if differences(&theirs, manifest).is_empty() {
                return Self::start(path, manifest, archive);
            } else if theirs.experiment.name == manifest.experiment.name {
                eprintln!(
                    "note: {0} is unfinished but differs; `run --resume {0}` would finish it",
                    path.display()
                );
            }
        }
        let name = format!(
            "{}-{}",
            manifest.started.replace(':', ""),
            portable_part(&manifest.experiment.name)
        );
        fs::create_dir_all(DATED_FOLDERS)
            .with_context(|| format!("cannot make the folder {DATED_FOLDERS}"))?;
        let mut path = Path::new(DATED_FOLDERS).join(&name);
        for attempt in 2.. {
            match fs::create_dir(&path) {
                Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => {}
                _ => break,
            }
            path.set_file_name(format!("{name}-{attempt}"));
        }
        Self::start(&path, manifest, archive)
    }

    /// Takes up whatever batch is in `path`.
    pub fn resume(path: &Path) -> Result<Self> {
        Manifest::read(path)?;
        Self::locked(path, lock(path)?)
    }

    /// As [`Self::resume`], but waits a while for a runner that is about to let go.
    pub fn resume_patiently(path: &Path) -> Result<Self> {
        const TRIES: usize = 120;
        for _ in 0..TRIES {
            if let Some(journal) = Journal::lock(&path.join(JOURNAL))? {
                return Self::locked(path, journal);
            }
        }
        Self::resume(path)
    }

    /// The runs that are missing in a folder, without touching it.
    pub fn peek<'a>(path: &Path, manifest: &'a Manifest) -> Result<Vec<Run<'a>>> {
        let mut done = HashSet::new();
        Journal::note_done(&path.join(JOURNAL), manifest, &mut done)?;
        Ok(missing(manifest, &done))
    }

    fn locked(path: &Path, mut journal: Journal) -> Result<Self> {
        if !journal.is_locked_everywhere() {
            eprintln!(
                "warning: the file system of {} has no locks; do not start a second runner on it \
                 from another machine",
                path.display()
            );
        }
        let manifest = Manifest::read(path)?;
        let done = journal.recover(&manifest)?;
        Ok(Self { path: path.to_owned(), manifest, journal, done })
    }

    /// The runs that have no result yet, in the order in which they start.
    pub fn missing_runs(&self) -> Vec<Run<'_>> {
        missing(&self.manifest, &self.done)
    }

    /// The same, with the journal to add them to.
    pub fn missing(&mut self) -> (Vec<Run<'_>>, &mut Journal) {
        (missing(&self.manifest, &self.done), &mut self.journal)
    }

    /// Replaces the manifest in one write, which is the moment at which the change happens.
    pub fn rewrite(&mut self, manifest: Manifest) -> Result<()> {
        if manifest == self.manifest {
            return Ok(());
        }
        self.journal.sync()?;
        manifest.write(&self.path)?;
        self.done = self.journal.recover(&manifest)?;
        self.manifest = manifest;
        Ok(())
    }

    pub fn has(&self, key: &RunKey) -> bool {
        self.done.contains(key)
    }

    /// Adds a result from elsewhere, unless the run has one.
    pub fn adopt(&mut self, mut entry: Entry) -> Result<()> {
        if self.done.insert(entry.key.clone()) { self.journal.append(&mut entry) } else { Ok(()) }
    }

    /// The batch's own copy of the program, made from `source` if need be.
    pub fn keep_program_from(&self, source: &Path) -> Result<PathBuf> {
        let copy = std::path::absolute(self.path.join(PROGRAM))?;
        let is_the_build = |path: &Path| {
            Digest::of_file(path).is_ok_and(|digest| digest == self.manifest.build.sha256)
        };
        if !is_the_build(&copy) {
            ensure!(
                is_the_build(source),
                "{} was begun by another build, and has no copy of it",
                self.path.display()
            );
            write_atomically(&copy, File::open(source)?, false)?;
        }
        make_executable(&copy)?;
        Ok(copy)
    }

    /// The batch's own copy of the program, made from the running one if need be.
    pub fn keep_program(&self) -> Result<PathBuf> {
        self.keep_program_from(program::own())
    }

    /// The batch's own copy of the program, for when nothing else will do.
    pub fn startable_copy(&self) -> Result<PathBuf> {
        let copy = self.keep_program()?;
        ensure!(
            can_start(&copy),
            "the batch needs its copy of the program, but the file system of {} does not let \
             programs start (is it mounted noexec?); move the folder to one that does, and use \
             `run --resume` there",
            self.path.display()
        );
        Ok(copy)
    }

    /// What to start as watchdogs and workers of a batch that this build began.
    pub fn program_for_workers(&self) -> Result<PathBuf> {
        let copy = self.keep_program()?;
        Ok(if can_start(&copy) { copy } else { program::own().into() })
    }

    /// Whether the running program is the one that began this batch.
    pub fn is_own_build(&self) -> Result<bool> {
        Ok(own_digest()? == self.manifest.build.sha256)
    }

    /// Marks the batch as finished.
    pub fn discard_program(&self) {
        crate::output::discard(&program_in(&self.path));
    }
}

fn missing<'a>(manifest: &'a Manifest, done: &HashSet<RunKey>) -> Vec<Run<'a>> {
    let mut runs = manifest.schedule();
    runs.retain(|run| done.is_empty() || !done.contains(&run.key()));
    runs
}

pub(super) fn program_in(folder: &Path) -> PathBuf {
    folder.join(PROGRAM)
}

fn lock(path: &Path) -> Result<Journal> {
    crate::record::require_journal(path)?;
    Journal::lock(&path.join(JOURNAL))?
        .with_context(|| format!("another runner is writing {}", path.display()))
}

fn require_nothing_to_overwrite(path: &Path) -> Result<()> {
    let has_journal = path.join(JOURNAL).exists();
    let in_the_way = |name: &&str| match path.join(name).metadata() {
        // An empty journal, and an archive beside one, are from a start that was cut short.
        Ok(found) if *name == JOURNAL => found.len() > 0,
        Ok(_) => *name != ARCHIVE || !has_journal,
        Err(_) => false,
    };
    let names =
        [JOURNAL, ARCHIVE, PROGRAM, RUNS_CSV, "summary.csv", "index.html", "charts", "tables"];
    match names.into_iter().find(in_the_way) {
        Some(name) => {
            bail!("{} has a {name} but no {MANIFEST}; choose another folder", path.display())
        }
        None => Ok(()),
    }
}

/// Why the batch `theirs` cannot go on as `ours`.
fn differences(theirs: &Manifest, ours: &Manifest) -> Vec<String> {
    let part = |manifest: &Manifest| {
        manifest.shard.map_or("all of the runs".into(), |shard| format!("shard {shard}"))
    };
    let mut found = theirs.respelled_as(&ours.experiment).differences(ours);
    if found.is_empty() {
        found.extend(code::changes(theirs, &ours.experiment));
    }
    found.extend(
        (theirs.shard != ours.shard)
            .then(|| format!("shard: it was {} and is now {}", part(theirs), part(ours))),
    );
    found
}

fn require_same_batch(path: &Path, theirs: &Manifest, ours: &Manifest) -> Result<()> {
    let found = differences(theirs, ours);
    ensure!(
        found.is_empty(),
        "{0} holds another batch, and is left as it is:\n{1}\nChoose another folder, or finish that batch with `run --resume {0}`. \
         --extend adds runs to it under its own limits, and --retry raises a limit.",
        path.display(),
        listed(found.iter())
    );
    Ok(())
}

/// The first items, one a line, and how many more there are.
pub(crate) fn listed(items: impl ExactSizeIterator<Item = impl std::fmt::Display>) -> String {
    const SHOWN: usize = 20;
    let more = items
        .len()
        .checked_sub(SHOWN)
        .filter(|&more| more > 0)
        .map(|more| format!("  and {more} more"));
    items.take(SHOWN).map(|item| format!("  {item}")).chain(more).collect::<Vec<_>>().join("\n")
}
