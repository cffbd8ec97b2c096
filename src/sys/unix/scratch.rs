//! Temporary folders for programs that are not ours.

use std::{
    fs::{self, Permissions},
    io,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;

const OWNER_ONLY: u32 = 0o700;

/// A new folder that only this user can enter. It goes, with all in it, when this is dropped.
pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        builder
            .prefix("puzzlebench-")
            .permissions(Permissions::from_mode(OWNER_ONLY))
            .tempdir()
            .map(Self)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Makes it the place for a program's temporary files.
    pub fn lend_to(&self, command: &mut Command) {
        command.env("TMPDIR", self.path());
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if fs::remove_dir_all(self.path()).is_ok() {
            return;
        }
        // Some tools leave read-only folders. These are opened up for the `TempDir`'s own attempt.
        let mut waiting: Vec<PathBuf> = vec![self.path().into()];
        while let Some(path) = waiting.pop() {
            if path.symlink_metadata().is_ok_and(|it| it.is_dir()) {
                let _ = fs::set_permissions(&path, Permissions::from_mode(OWNER_ONLY));
                waiting
                    .extend(fs::read_dir(path).into_iter().flatten().flatten().map(|it| it.path()));
            }
        }
    }
}
