//! Keeping a second writer away from a file, by a lock that ends with its process.

use std::{
    fs::{File, TryLockError},
    io,
    os::unix::fs::MetadataExt,
};

use rustix::io::Errno;

use super::kernel::Claim;

pub(crate) struct Lock(Holder);

enum Holder {
    /// The file system keeps it for as long as the file is open.
    OnFile,
    /// The file system has no locks, so a name that only one process can hold stands in.
    OnThisMachine { _name: Claim },
}

impl Lock {
    /// Gives `None` if another process has it.
    pub fn try_take(file: &File) -> io::Result<Option<Self>> {
        Ok(Holder::after(file.try_lock(), file)?.map(Self))
    }

    /// Whether it also keeps out writers on other machines.
    pub fn holds_everywhere(&self) -> bool {
        matches!(self.0, Holder::OnFile)
    }
}

impl Holder {
    fn after(attempt: Result<(), TryLockError>, file: &File) -> io::Result<Option<Self>> {
        match attempt {
            Ok(()) => Ok(Some(Self::OnFile)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) if means_no_locks(&error) => Self::by_name(file),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    fn by_name(file: &File) -> io::Result<Option<Self>> {
        let about = file.metadata()?;
        let name = format!("puzzlebench-{}-{}", about.dev(), about.ino());
        Ok(Claim::try_take(&name)?.map(|_name| Self::OnThisMachine { _name }))
    }
}

/// Lustre without its `flock` option, NFS without its lock daemon and others each say it their way.
fn means_no_locks(error: &io::Error) -> bool {
    let ways = [Errno::NOSYS, Errno::NOLCK, Errno::OPNOTSUPP, Errno::NOTSUP, Errno::INVAL];
    Errno::from_io_error(error).is_some_and(|errno| ways.contains(&errno))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_system_without_locks_still_has_one_writer() {
        let file = tempfile::tempfile().unwrap();
        let take = |errno: Errno| Holder::after(Err(TryLockError::Error(errno.into())), &file);
        let first = take(Errno::NOSYS).unwrap();
        assert!(matches!(first, Some(Holder::OnThisMachine { .. })));
        assert!(take(Errno::NOLCK).unwrap().is_none());
        assert!(take(Errno::IO).is_err());
        drop(first);
        assert!(take(Errno::OPNOTSUPP).unwrap().is_some());
    }
}
