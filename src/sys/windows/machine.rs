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

/// Two threads of one core slow each other down, and count as one.
pub(crate) fn physical_cores() -> Option<usize> {
    Some(num_cpus::get_physical())
}
