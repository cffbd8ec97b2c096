//! Writes the program's own files atomically, and makes their folders.

use std::{fs, io::Read, path::Path};

use anyhow::{Context, Result};

use super::draft::Draft;

/// Replaces whatever is at `path`, whole or not at all. If `durable`, it also survives a power cut.
/// This is for the program's own files: a path from the user goes through [`super::Outputs`].
pub(crate) fn write_atomically(path: &Path, contents: impl Read, durable: bool) -> Result<()> {
    (Draft::beside(path, contents, durable).and_then(|draft| draft.replace(path)))
        .with_context(|| cannot_write(path))
}

/// Makes a folder, with those above it, and requires that it takes new files.
pub fn make_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    require_writable(folder)
}

/// Writes a trial file, since permissions do not reveal a read-only mount or a full disk.
pub(crate) fn require_writable(folder: &Path) -> Result<()> {
    (Draft::beside(&folder.join("trial"), &b"\n"[..], false).map(drop))
        .with_context(|| format!("cannot write in the folder {}", folder.display()))
}

pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
