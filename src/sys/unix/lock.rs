//! The parts of file locking that Linux and macOS share.

use std::{fs::File, io, os::unix::fs::MetadataExt};

use rustix::io::Errno;

pub(crate) use super::kernel::{Claim, try_lock};

/// Whether the file system has no locks. Lustre, NFS and others each give a different error.
pub(crate) fn means_no_locks(error: &io::Error) -> bool {
    let ways = [Errno::NOSYS, Errno::NOLCK, Errno::OPNOTSUPP, Errno::NOTSUP, Errno::INVAL];
    Errno::from_io_error(error).is_some_and(|errno| ways.contains(&errno))
}

/// The file's device, and its number there.
pub(crate) fn number_of(file: &File) -> io::Result<(u64, u64)> {
    file.metadata().map(|about| (about.dev(), about.ino()))
}
