//! Files that appear whole or not at all.

use std::{
    fs::{self, Permissions},
    io::{self, Read},
    os::unix::fs::PermissionsExt,
    path::Path,
    sync::Arc,
};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

/// Replaces whatever is at `path`, whole or not at all. If `durable`, it also survives a power cut.
/// This is for the program's own files: a path from the user goes through [`super::Outputs`].
pub(crate) fn write_atomically(path: &Path, contents: impl Read, durable: bool) -> Result<()> {
    let write = || -> io::Result<()> {
        draft(path, contents, durable)?.persist(path)?;
        Ok(())
    };
    write().with_context(|| cannot_write(path))
}

/// Makes a folder, with those above it, and requires that it takes new files.
pub(crate) fn make_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    require_writable(folder)
}

/// Tries it, since permissions do not tell of a read-only mount or a full disk.
pub(crate) fn require_writable(folder: &Path) -> Result<()> {
    (draft(&folder.join("trial"), &b"\n"[..], false).map(drop))
        .with_context(|| format!("cannot write in the folder {}", folder.display()))
}

/// With a handler for its signal, a file size limit is a write error like a full disk.
pub(crate) fn survive_size_limit() -> io::Result<()> {
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default()).map(drop)
}

/// The contents in a hidden file beside `path`, which is removed unless it is persisted.
pub(super) fn draft(
    path: &Path,
    mut contents: impl Read,
    durable: bool,
) -> io::Result<NamedTempFile> {
    let mut file = tempfile::Builder::new()
        .prefix(".part-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder_of(path))
        // The message would name the hidden file.
        .map_err(|error| io::Error::from(error.kind()))?;
    io::copy(&mut contents, file.as_file_mut())?;
    if durable {
        file.as_file().sync_all()?;
    }
    Ok(file)
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| parent != &"").unwrap_or(Path::new("."))
}

pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
