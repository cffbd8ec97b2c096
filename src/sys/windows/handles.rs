//! Converts the handles, errors and strings of Windows calls to and from Rust types.

use std::{
    io,
    os::windows::io::{FromRawHandle, OwnedHandle},
};

use windows_sys::{
    Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE},
    core::BOOL,
};

pub(super) fn checked(succeeded: BOOL) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
/// A call has just returned `handle`, which is new and is closed by `CloseHandle`, or is either of
/// the two marks of failure.
pub(super) unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    checked((!handle.is_null() && handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: it is open, and nothing else owns it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

pub(super) fn is_among(error: &io::Error, codes: &[u32]) -> bool {
    error.raw_os_error().is_some_and(|code| codes.contains(&(code as u32)))
}

/// As UTF-16, with a zero at the end.
pub(super) fn wide(text: &str) -> Vec<u16> {
    text.encode_utf16().chain([0]).collect()
}
