//! Temporary folders for programs that are not ours.

use std::{io, path::Path, process::Command};

use tempfile::TempDir;

/// A new folder within the user's own temporary one. It goes, with all in it, when this is dropped.
pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        TempDir::with_prefix("puzzlebench-").map(Self)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Makes it the place for a program's temporary files.
    pub fn lend_to(&self, command: &mut Command) {
        command.envs(["TMP", "TEMP", "TMPDIR"].map(|name| (name, self.path())));
    }
}
