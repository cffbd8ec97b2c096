//! Resolves a path through its links, and tells files from streams.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use crate::sys::files::{self, FileId};

/// Equal for all names of one file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Identity {
    Existing(FileId),
    Future(PathBuf),
}

impl Identity {
    /// Gives `None` for a device or a pipe, which holds nothing that could be overwritten.
    pub fn of(path: &Path) -> Option<Self> {
        match path.metadata() {
            Ok(found) => FileId::of(path).filter(|_| found.is_file()).map(Self::Existing),
            Err(_) => follow_links(path).ok().flatten().map(Self::Future),
        }
    }
}

/// How a destination is written.
#[derive(Debug)]
pub(super) enum Place {
    /// Replaced whole. The path has no link in it, so a link to the file stays a link.
    File(PathBuf),
    /// Written in turn with what the command prints.
    StandardOutput,
    /// A device, a pipe or an open descriptor, which can only be added to.
    Stream,
}

impl Place {
    pub fn of(path: &Path) -> Result<Self> {
        match path.metadata() {
            Ok(found) if found.is_dir() => bail!("it is a folder"),
            Ok(_) if is_standard_output(path) => return Ok(Self::StandardOutput),
            Ok(found) => {
                files::require_write_access(path)?;
                if !found.is_file() {
                    return Ok(Self::Stream);
                }
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error.into()),
        }
        ensure!(!path.to_string_lossy().ends_with(std::path::is_separator), "it names a folder");
        Ok(follow_links(path)?.map_or(Self::Stream, Self::File))
    }
}

fn is_standard_output(path: &Path) -> bool {
    FileId::of_standard_output().is_some_and(|own| FileId::of(path) == Some(own))
}

/// Like `canonicalize`, but the file need not exist. A link to an open descriptor gives `None`.
fn follow_links(path: &Path) -> Result<Option<PathBuf>> {
    /// The kernel has the same limit.
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let folder = folder_of(&path);
        let folder = (dunce::canonicalize(folder).ok())
            .with_context(|| format!("there is no folder {}", folder.display()))?;
        match fs::read_link(&path) {
            _ if files::is_virtual(&folder) => return Ok(None),
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(Some(folder.join(path.file_name().context("it names no file")?))),
        }
    }
    bail!("its links go in a circle")
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| parent != &"").unwrap_or(Path::new("."))
}
