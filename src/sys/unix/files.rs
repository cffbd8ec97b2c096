//! File identity, access checks, syncing and atomic replacement on Unix.

use std::{
    fs::{self, File, Metadata},
    io,
    os::{
        fd::AsFd,
        unix::fs::{FileExt, MetadataExt},
    },
    path::Path,
    sync::Arc,
};

use rustix::{
    fs::{Access, access, fsync},
    io::Errno,
};

/// Equal for all names of one file, device or pipe.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    pub fn of(path: &Path) -> Option<Self> {
        Self::from_metadata(path.metadata())
    }

    pub fn of_standard_output() -> Option<Self> {
        Self::from_metadata(File::from(io::stdout().as_fd().try_clone_to_owned().ok()?).metadata())
    }

    fn from_metadata(about: io::Result<Metadata>) -> Option<Self> {
        about.ok().map(|about| Self { device: about.dev(), inode: about.ino() })
    }
}

/// A name under which standard input can be opened.
pub(crate) fn standard_input() -> &'static Path {
    Path::new("/dev/stdin")
}

/// For reading. `path` may be [`standard_input`].
pub(crate) fn open(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// Whether `path` shows the state of the system or an open descriptor, and so stores nothing.
pub(crate) fn is_virtual(path: &Path) -> bool {
    super::kernel::VIRTUAL_FOLDERS.iter().any(|folder| path.starts_with(folder))
}

pub(crate) fn require_write_access(path: &Path) -> io::Result<()> {
    Ok(access(path, Access::WRITE_OK)?)
}

/// Several threads may read one file at once.
pub(crate) fn read_exact_at(file: &File, buffer: &mut [u8], position: u64) -> io::Result<()> {
    file.read_exact_at(buffer, position)
}

/// Returns when the file's contents are on the disk.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    // On macOS the first asks the drive to empty its cache too, which a network share refuses.
    file.sync_data().or_else(|error| match Errno::from_io_error(&error) {
        Some(Errno::NOTSUP | Errno::NOTTY | Errno::INVAL) => Ok(fsync(file)?),
        _ => Err(error),
    })
}

/// In one step, even while someone is reading what is at `path`.
pub(crate) fn replace(path: &Path, draft: &Path) -> io::Result<()> {
    fs::rename(draft, path)
}

/// From here on, a limit on the size of files is a write error like a full disk.
pub(crate) fn survive_size_limit() -> io::Result<()> {
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default()).map(drop)
}

/// Makes `to` a symbolic link with the same target as the link `from`.
pub(crate) fn copy_link(from: &Path, to: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(fs::read_link(from)?, to)
}
