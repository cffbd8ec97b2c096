//! Memory use as working sets: the pages of a process that are in physical memory.

use std::{
    os::windows::io::{AsRawHandle, RawHandle},
    process::Child,
};

use windows_sys::Win32::System::{
    ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS},
    SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX},
    Threading::GetCurrentProcess,
};

use super::handles::checked;
use crate::sys::Bytes;

pub(super) struct WorkingSet {
    pub now: Bytes,
    pub peak: Bytes,
}

impl WorkingSet {
    pub fn of(process: &impl AsRawHandle) -> Option<Self> {
        Self::read(process.as_raw_handle())
    }

    fn own() -> Option<Self> {
        // SAFETY: the call takes nothing, and its handle needs no closing.
        Self::read(unsafe { GetCurrentProcess() })
    }

    fn read(process: RawHandle) -> Option<Self> {
        let cb = size_of::<PROCESS_MEMORY_COUNTERS>() as u32;
        let mut counters = PROCESS_MEMORY_COUNTERS { cb, ..Default::default() };
        // SAFETY: the struct outlives the call, with its true size.
        checked(unsafe { K32GetProcessMemoryInfo(process, &raw mut counters, cb) }).ok()?;
        let [now, peak] = [counters.WorkingSetSize, counters.PeakWorkingSetSize];
        Some(Self { now: Bytes(now as u64), peak: Bytes(peak as u64) })
    }
}

pub(crate) fn own_resident() -> Option<Bytes> {
    Some(WorkingSet::own()?.now)
}

pub(crate) fn resident_of(child: &Child) -> Option<Bytes> {
    Some(WorkingSet::of(child)?.now)
}

pub(crate) fn own_peak() -> Option<Bytes> {
    Some(WorkingSet::own()?.peak)
}

/// A working set does not tell code from data.
pub(crate) fn own_data() -> Option<Bytes> {
    own_resident()
}

/// How far the peak lies above an earlier [`own_data`].
pub(crate) fn own_peak_above(earlier: Bytes) -> Option<Bytes> {
    Some(Bytes(own_peak()?.0.saturating_sub(earlier.0)))
}

pub(crate) fn machine_total() -> Option<Bytes> {
    let mut status =
        MEMORYSTATUSEX { dwLength: size_of::<MEMORYSTATUSEX>() as u32, ..Default::default() };
    // SAFETY: the struct outlives the call, and states its size.
    checked(unsafe { GlobalMemoryStatusEx(&raw mut status) }).ok()?;
    Some(Bytes(status.ullTotalPhys))
}
