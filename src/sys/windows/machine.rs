//! Reads the host's name, the Windows version and the processor's name and cores.

use std::{collections::HashSet, ptr};

use windows_sys::Win32::System::SystemInformation::{
    CpuSetInformation, GetSystemCpuSetInformation, SYSTEM_CPU_SET_INFORMATION,
};

use super::handles::checked;

pub(crate) fn host() -> String {
    gethostname::gethostname().to_string_lossy().into()
}

/// Its name and version.
pub(crate) fn system() -> String {
    let version = windows_version::OsVersion::current();
    format!("Windows {}.{}.{}", version.major, version.minor, version.build)
}

pub(crate) fn processor() -> Option<String> {
    let first =
        windows_registry::LOCAL_MACHINE.open(r"HARDWARE\DESCRIPTION\System\CentralProcessor\0");
    Some(first.ok()?.get_string("ProcessorNameString").ok()?.trim().into())
}

/// Only the fastest kind, since a run on a slower core would take longer. Two threads of one core slow
/// each other down, and count as one.
pub(crate) fn physical_cores() -> Option<usize> {
    const MOST_PROCESSORS: usize = 2048;
    const ENTRY_BYTES: usize = size_of::<SYSTEM_CPU_SET_INFORMATION>();
    let mut entries = vec![SYSTEM_CPU_SET_INFORMATION::default(); MOST_PROCESSORS];
    let (room, mut written) = ((MOST_PROCESSORS * ENTRY_BYTES) as u32, 0);
    // SAFETY: the buffer has the size that is given, and the process is optional.
    checked(unsafe {
        GetSystemCpuSetInformation(entries.as_mut_ptr(), room, &raw mut written, ptr::null_mut(), 0)
    })
    .ok()?;
    // A later Windows may have longer entries, which are not read.
    let known = (entries.iter().take(written as usize / ENTRY_BYTES))
        .take_while(|entry| entry.Size as usize == ENTRY_BYTES && entry.Type == CpuSetInformation);
    // SAFETY: the union has this one member, which is plain numbers.
    let processors = known.map(|entry| unsafe { entry.Anonymous.CpuSet });
    let cores: HashSet<_> =
        processors.map(|it| (it.EfficiencyClass, it.Group, it.CoreIndex)).collect();
    let fastest = cores.iter().map(|core| core.0).max()?;
    Some(cores.iter().filter(|core| core.0 == fastest).count())
}
