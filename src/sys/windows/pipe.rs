//! Pipes that are read without waiting.

use std::{
    fs::File,
    io::{self, Read},
    os::windows::io::{AsRawHandle, OwnedHandle},
    ptr::{null, null_mut},
};

use windows_sys::Win32::System::Pipes::{CreatePipe, PeekNamedPipe};

use super::handles::{checked, owned};

/// Nothing wakes the reader, so a pipe must hold what a solver prints between two looks.
const CAPACITY: u32 = 1 << 20;

pub(super) struct Pipe(File);

impl Pipe {
    /// Also gives the end to write to.
    pub fn new() -> io::Result<(Self, OwnedHandle)> {
        let (mut reader, mut writer) = (null_mut(), null_mut());
        // SAFETY: both pointers outlive the call, and on success both handles are new.
        unsafe {
            checked(CreatePipe(&raw mut reader, &raw mut writer, null(), CAPACITY))?;
            Ok((Self(owned(reader)?.into()), owned(writer)?))
        }
    }

    /// Appends what is there, and tells whether that was anything.
    pub fn read_into(&self, bytes: &mut Vec<u8>) -> bool {
        let waiting = available(&self.0).unwrap_or(0);
        (&self.0).take(waiting.into()).read_to_end(bytes).is_ok_and(|read| read > 0)
    }
}

/// How many bytes can be read at once. It is an error if none can ever come.
pub(super) fn available(pipe: &impl AsRawHandle) -> io::Result<u32> {
    let mut count = 0;
    // SAFETY: the count outlives the call, and the other pointers are optional.
    checked(unsafe {
        PeekNamedPipe(pipe.as_raw_handle(), null_mut(), 0, null_mut(), &raw mut count, null_mut())
    })?;
    Ok(count)
}
