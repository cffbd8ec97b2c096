//! Notices an edit to an outside solver while its batch runs, before a result of the edited solver
//! is stored.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    time::{Instant, SystemTime},
};

use anyhow::{Result, ensure};

use super::has_hash;
use crate::record::{Digest, Run};

/// Checking takes at most one part in this many of the batch's time.
const TIME_RATIO: u32 = 50;

/// A file's size and time of change. While they stay the same, it is not hashed again.
type Stamp = Option<(u64, SystemTime)>;

struct Watched<'a> {
    solver: &'a str,
    hash: &'a Digest,
    stamp: Stamp,
}

pub(in crate::runner) struct Guard<'a> {
    files: HashMap<PathBuf, Watched<'a>>,
    next_check: Instant,
}

fn stamp_of(path: &Path) -> Stamp {
    path.metadata().and_then(|file| Ok((file.len(), file.modified()?))).ok()
}

impl<'a> Guard<'a> {
    /// Watches programs and sources. Any other file that a command names may be one that it writes.
    pub fn new(runs: &[Run<'a>]) -> Self {
        let (mut files, mut solvers, mut lists) = (HashMap::new(), HashSet::new(), HashSet::new());
        for solver in runs.iter().map(|run| run.solver) {
            if !solvers.insert(std::ptr::from_ref(solver)) {
                continue;
            }
            // A script's sources are run from the batch's copy, but its data are read from the disk.
            for (path, hash) in solver.script.iter().flat_map(|script| &script.data) {
                files.insert(
                    path.to_path_buf(),
                    Watched { solver: &solver.heuristic, hash, stamp: None },
                );
            }
            let Some(external) = &solver.external else { continue };
            let sources = external.sources.iter().map(|sources| &*sources.files);
            let sources = sources.filter(|&list| lists.insert(std::ptr::from_ref(list))).flatten();
            for (path, hash) in external.files.iter().take(1).chain(sources) {
                files.entry(external.directory.join(&**path)).or_insert_with_key(|path| Watched {
                    solver: &solver.algorithm,
                    hash,
                    stamp: stamp_of(path),
                });
            }
        }
        Self { files, next_check: Instant::now() }
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.next_check
    }

    pub fn check(&mut self) -> Result<()> {
        let started = Instant::now();
        for (path, Watched { solver, hash, stamp }) in &mut self.files {
            let now = stamp_of(path);
            ensure!(
                (now.is_some() && now == *stamp) || has_hash(path, hash),
                "the solver {solver} has changed while the batch ran: {}\n\
                 Put back what it was, or start a new batch.",
                path.display()
            );
            *stamp = now;
        }
        self.next_check = Instant::now() + started.elapsed() * TIME_RATIO;
        Ok(())
    }
}
