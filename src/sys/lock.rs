//! An exclusive file lock that keeps out a second writer, and ends with its process.

use std::{
    fs::{File, TryLockError},
    io,
};

use super::system::lock::{Claim, means_no_locks, number_of, try_lock};

/// A held lock. It never keeps a reader out.
pub(crate) struct Lock(Holder);

enum Holder {
    /// The file system keeps it for as long as the file is open.
    OnFile,
    /// The file system has no locks, so a name that only one process can hold stands in.
    OnThisMachine { _name: Claim },
}

impl Lock {
    /// Gives `None` if another process has it. `file` must be open for reading and writing.
    pub fn try_take(file: &File) -> io::Result<Option<Self>> {
        Ok(Holder::after(try_lock(file), file)?.map(Self))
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
        let (device, number) = number_of(file)?;
        let name = format!("puzzlebench-{device}-{number}");
        Ok(Claim::try_take(&name)?.map(|_name| Self::OnThisMachine { _name }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(unix)]
    const NO_LOCKS: [i32; 2] = [libc::ENOSYS, libc::ENOLCK];
    /// "Incorrect function" and "not supported".
    #[cfg(windows)]
    const NO_LOCKS: [i32; 2] = [1, 50];

    #[test]
    fn a_second_writer_is_kept_out_and_a_reader_is_not() {
        let named = tempfile::NamedTempFile::new().unwrap();
        let [first, second] = [(); 2].map(|()| named.reopen().unwrap());
        let _held = Lock::try_take(&first).unwrap().unwrap();
        // Closing another descriptor must not end the lock.
        assert_eq!(std::fs::read(named.path()).unwrap(), b"");
        assert!(Lock::try_take(&second).unwrap().is_none());
    }

    /// On SMB, a lock on a byte keeps its readers out.
    #[cfg(target_os = "linux")]
    #[test]
    fn no_byte_of_the_contents_is_locked() {
        use std::os::fd::AsRawFd;

        let named = tempfile::NamedTempFile::new().unwrap();
        let [writer, reader] = [(); 2].map(|()| named.reopen().unwrap());
        reader.lock().unwrap();
        assert!(Lock::try_take(&writer).unwrap().is_none(), "version 0.1 is writing");
        reader.unlock().unwrap();
        let _held = Lock::try_take(&writer).unwrap().unwrap();
        reader.try_lock().unwrap();
        let mut range =
            libc::flock { l_type: libc::F_RDLCK as _, l_whence: 0, l_start: 0, l_len: 0, l_pid: 0 };
        // SAFETY: the file is open, and the struct is the one that the command takes.
        let failure = unsafe { libc::fcntl(reader.as_raw_fd(), libc::F_OFD_GETLK, &raw mut range) };
        assert_eq!(failure, 0);
        assert!(range.l_start > 1 << 50, "the lock begins at {}", range.l_start);
    }

    #[test]
    fn a_file_system_without_locks_still_has_one_writer() {
        let file = tempfile::tempfile().unwrap();
        let take = |error| Holder::after(Err(TryLockError::Error(error)), &file);
        let [one, other] = NO_LOCKS.map(io::Error::from_raw_os_error);
        let first = take(one).unwrap();
        assert!(matches!(first, Some(Holder::OnThisMachine { .. })));
        assert!(take(other).unwrap().is_none());
        assert!(take(io::Error::other("the disk failed")).is_err());
        drop(first);
        assert!(take(io::Error::from_raw_os_error(NO_LOCKS[1])).unwrap().is_some());
    }
}
