//! Locks files by a byte range, or by a named mutex where the file system has no locks.

use std::{
    fs::{File, TryLockError},
    io,
    os::windows::io::{AsRawHandle, OwnedHandle},
    ptr,
};

use windows_sys::Win32::{
    Foundation::{
        ERROR_ACCESS_DENIED, ERROR_ALREADY_EXISTS, ERROR_INVALID_FUNCTION, ERROR_LOCK_VIOLATION,
        ERROR_NOT_SUPPORTED, GetLastError, SetLastError,
    },
    Storage::FileSystem::{
        BY_HANDLE_FILE_INFORMATION, GetFileInformationByHandle, LOCKFILE_EXCLUSIVE_LOCK,
        LOCKFILE_FAIL_IMMEDIATELY, LockFileEx,
    },
    System::{IO::OVERLAPPED, Threading::CreateMutexW},
};

use super::handles::{checked, is_among, owned, wide};

/// The upper half of the locked byte's position. A lock keeps readers from its bytes too, so it lies
/// far beyond the end of any file.
const FAR_AWAY: u32 = 1 << 30;

pub(crate) fn try_lock(file: &File) -> Result<(), TryLockError> {
    let mut position = OVERLAPPED::default();
    position.Anonymous.Anonymous.OffsetHigh = FAR_AWAY;
    let flags = LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY;
    // SAFETY: the file is open and not asynchronous, so the pointer is not kept after the call.
    match checked(unsafe { LockFileEx(file.as_raw_handle(), flags, 0, 1, 0, &raw mut position) }) {
        Err(error) if is_among(&error, &[ERROR_LOCK_VIOLATION]) => Err(TryLockError::WouldBlock),
        taken => taken.map_err(TryLockError::Error),
    }
}

/// Whether the file system has no locks. `\\wsl$` gives the first of these errors.
pub(crate) fn means_no_locks(error: &io::Error) -> bool {
    is_among(error, &[ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED])
}

/// The file's volume, and its number there.
pub(crate) fn number_of(file: &File) -> io::Result<(u64, u64)> {
    let mut about = BY_HANDLE_FILE_INFORMATION::default();
    // SAFETY: the file is open, and the struct outlives the call.
    checked(unsafe { GetFileInformationByHandle(file.as_raw_handle(), &raw mut about) })?;
    let number = u64::from(about.nFileIndexHigh) << 32 | u64::from(about.nFileIndexLow);
    Ok((about.dwVolumeSerialNumber.into(), number))
}

/// A name that one process on this machine holds at a time, until it ends.
pub(crate) struct Claim {
    _mutex: OwnedHandle,
}

impl Claim {
    pub fn try_take(name: &str) -> io::Result<Option<Self>> {
        let name = wide(&format!(r"Global\{name}"));
        // SAFETY: the name ends in a zero and outlives the call, and the handle is new.
        let (code, mutex) = unsafe {
            SetLastError(0);
            let handle = CreateMutexW(ptr::null(), 0, name.as_ptr());
            (GetLastError(), owned(handle))
        };
        match code {
            // The second means that another user has it.
            ERROR_ALREADY_EXISTS | ERROR_ACCESS_DENIED => Ok(None),
            _ => Ok(Some(Self { _mutex: mutex? })),
        }
    }
}
