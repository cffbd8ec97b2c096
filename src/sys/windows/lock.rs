//! Keeping a second writer away from a file, by a lock that ends with its process.

use std::{fs::File, io, os::windows::io::AsRawHandle};

use windows_sys::Win32::{
    Foundation::ERROR_LOCK_VIOLATION,
    Storage::FileSystem::{LOCKFILE_EXCLUSIVE_LOCK, LOCKFILE_FAIL_IMMEDIATELY, LockFileEx},
    System::IO::OVERLAPPED,
};

use super::handles::checked;

/// The upper half of the locked byte's position. A lock keeps readers from its bytes too, so it lies
/// far beyond the end of any file.
const FAR_AWAY: u32 = 1 << 30;

/// The file system keeps it for as long as the file is open.
pub(crate) struct Lock(());

impl Lock {
    /// Gives `None` if another process has it. `file` must be open for reading.
    pub fn try_take(file: &File) -> io::Result<Option<Self>> {
        let mut position = OVERLAPPED::default();
        position.Anonymous.Anonymous.OffsetHigh = FAR_AWAY;
        let flags = LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY;
        // SAFETY: the file is open and not asynchronous, so the pointer is not kept after the call.
        match checked(unsafe {
            LockFileEx(file.as_raw_handle(), flags, 0, 1, 0, &raw mut position)
        }) {
            Err(error) if error.raw_os_error() == Some(ERROR_LOCK_VIOLATION as i32) => Ok(None),
            taken => taken.map(|()| Some(Self(()))),
        }
    }

    /// Whether it also keeps out writers on other machines.
    pub fn holds_everywhere(&self) -> bool {
        true
    }
}
