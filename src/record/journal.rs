//! Finished runs, one JSON object a line, only ever appended to.

use std::{
    collections::HashSet,
    fs::File,
    io::Write,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};

use super::{
    Current, MachineKind, Manifest, RunKey,
    entry::{BuildId, Entry},
};
use crate::sys::files::{Lock, sync};

/// Each line reaches the kernel at once, and the disk within about this long.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);
/// A runner that was just killed may take a moment to let go of its lock.
const LOCK_PATIENCE: Duration = Duration::from_millis(500);
const RECENT: Duration = Duration::from_secs(300);

/// A journal that is open for writing. Its lock is what keeps a second runner out of the folder.
pub(crate) struct Journal {
    path: PathBuf,
    file: File,
    lock: Lock,
    synced: Instant,
    /// After a failed write, another would be glued to the torn line.
    torn: bool,
    /// What is written into each new entry.
    build: Option<BuildId>,
    edition: usize,
    /// The manifest's, which entries need not name.
    machine: Option<MachineKind>,
}

impl Journal {
    /// Opens or creates a journal, or gives `None` if another process is writing it.
    pub fn lock(path: &Path) -> Result<Option<Self>> {
        let cannot = || format!("cannot open {}", path.display());
        let file = File::options().read(true).append(true).create(true).open(path);
        let file = file.with_context(cannot)?;
        let started = Instant::now();
        loop {
            if let Some(lock) = Lock::try_take(&file).with_context(cannot)? {
                let path = path.to_owned();
                return Ok(Some(Self {
                    path,
                    file,
                    lock,
                    synced: started,
                    torn: false,
                    build: None,
                    edition: 0,
                    machine: None,
                }));
            } else if started.elapsed() > LOCK_PATIENCE {
                return Ok(None);
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Whether a process is writing it. A runner that starts just now waits out this moment's lock.
    pub fn is_held(path: &Path) -> bool {
        match File::options().read(true).append(true).open(path) {
            Ok(file) => matches!(Lock::try_take(&file), Ok(None)),
            // Another user's batch cannot be asked, so its last write must tell.
            Err(_) => path
                .metadata()
                .and_then(|it| it.modified())
                .is_ok_and(|it| it.elapsed().is_ok_and(|age| age < RECENT)),
        }
    }

    /// Whether the lock also keeps out runners on other machines.
    pub fn is_locked_everywhere(&self) -> bool {
        self.lock.holds_everywhere()
    }

    /// Cuts off a torn last line, and gives the runs that are done. Call it before appending, and
    /// again whenever the manifest is amended.
    pub fn recover(&mut self, manifest: &Manifest) -> Result<HashSet<RunKey>> {
        (self.build, self.edition) = (Some((&manifest.build).into()), manifest.amendments.len());
        self.machine = Some(manifest.machine.kind());
        let mut done = HashSet::new();
        let whole = Self::note_done(&self.path, manifest, &mut done)?;
        // On Windows, a file that is open for appending cannot be cut.
        (File::options().write(true).open(&self.path).and_then(|file| file.set_len(whole)))
            .with_context(|| format!("cannot repair {}", self.path.display()))?;
        Ok(done)
    }

    /// Adds the runs that a journal has to `done`, and gives the length of its whole lines.
    pub fn note_done(path: &Path, manifest: &Manifest, done: &mut HashSet<RunKey>) -> Result<u64> {
        Current::of(manifest).read(path, |entry| {
            done.insert(entry.key);
            Ok(())
        })
    }

    /// An entry that names no build is by the present one.
    pub fn append(&mut self, entry: &mut Entry) -> Result<()> {
        entry.build = entry.build.take().or(self.build.clone());
        entry.edition = self.edition;
        entry.machine.take_if(|kind| Some(&*kind) == self.machine.as_ref());
        ensure!(!self.torn, "cannot write {}", self.path.display());
        let mut line = serde_json::to_vec(entry)?;
        line.push(b'\n');
        self.torn = true;
        self.file
            .write_all(&line)
            .with_context(|| format!("cannot write {}", self.path.display()))?;
        self.torn = false;
        let costly =
            entry.result.seconds.is_some_and(|seconds| seconds > SYNC_INTERVAL.as_secs_f64());
        if costly || self.synced.elapsed() > SYNC_INTERVAL { self.sync() } else { Ok(()) }
    }

    pub fn sync(&mut self) -> Result<()> {
        self.synced = Instant::now();
        sync(&self.file).with_context(|| format!("cannot write {}", self.path.display()))
    }
}
