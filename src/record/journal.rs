//! Finished runs, one JSON object a line, only ever appended to.

use std::{
    collections::HashSet,
    fs::File,
    io::{BufRead, BufReader, ErrorKind, Read, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Build, Current, MachineKind, Manifest, RunKey, RunResult};
use crate::sys::files::{Lock, sync};

/// Each line reaches the kernel at once, and the disk within about this long.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);
/// About this much is read at a time, and its lines are parsed on all cores.
const BLOCK_BYTES: u64 = 1 << 19;
/// A runner that was just killed may take a moment to let go of its lock.
const LOCK_PATIENCE: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub key: RunKey,
    pub host: String,
    /// Written only where it is not the manifest's, as on a cluster or after a move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub machine: Option<MachineKind>,
    /// Version 1 names none: all its runs are by the build that began the batch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build: Option<BuildId>,
    /// How many amendments the manifest had when this was written.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub edition: usize,
    pub result: RunResult,
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

/// The start of the hash of a program.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct BuildId(String);

impl From<&Build> for BuildId {
    fn from(build: &Build) -> Self {
        Self(build.sha256.short().into())
    }
}

impl std::fmt::Display for BuildId {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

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

    /// Visits the entries, and gives the length of the whole lines. A damaged line costs only its own run.
    pub fn read(path: &Path, mut visit: impl FnMut(Entry) -> Result<()>) -> Result<u64> {
        let cannot = || format!("cannot read {}", path.display());
        let mut reader = match File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(0),
            file => BufReader::new(file.with_context(cannot)?),
        };
        let (mut block, mut whole, mut number) = (Vec::new(), 0, 0);
        loop {
            block.clear();
            (&mut reader).take(BLOCK_BYTES).read_to_end(&mut block).with_context(cannot)?;
            reader.read_until(b'\n', &mut block).with_context(cannot)?;
            let is_last = !block.ends_with(b"\n");
            block.truncate(block.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1));
            whole += block.len() as u64;
            let lines: Vec<&[u8]> = block.split_inclusive(|&byte| byte == b'\n').collect();
            let entries: Vec<_> =
                lines.par_iter().map(|line| serde_json::from_slice(line)).collect();
            for (line, entry) in lines.iter().zip(entries) {
                number += 1;
                match entry {
                    Ok(entry) => visit(entry)?,
                    Err(_) if line.trim_ascii().is_empty() => {}
                    Err(error) => eprintln!(
                        "warning: {}:{number}: passing over a damaged line ({error})",
                        path.display()
                    ),
                }
            }
            if is_last {
                return Ok(whole);
            }
        }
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
