//! Memory use as the kernel counts it. Each function gives `None` where `/proc` does not tell.

use std::{fs, path::Path};

use crate::input::Bytes;

/// The value of a `Name:  123 kB` line in a file under `/proc`.
pub(crate) fn proc_field(file: &str, name: &str) -> Option<Bytes> {
    let text = fs::read_to_string(file).ok()?;
    let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
    Some(Bytes(value.split_whitespace().next()?.parse::<u64>().ok()? * 1024))
}

/// What a process holds now. `process` is a number or `self`.
pub(crate) fn resident(process: impl std::fmt::Display) -> Option<Bytes> {
    let text = fs::read_to_string(format!("/proc/{process}/statm")).ok()?;
    let pages: u64 = text.split(' ').nth(1)?.parse().ok()?;
    Some(Bytes(pages * rustix::param::page_size() as u64))
}

/// The most that this process has held. Unlike `ru_maxrss`, it leaves out the parent's memory.
pub(crate) fn own_peak() -> Option<Bytes> {
    proc_field("/proc/self/status", "VmHWM")
}

/// The machine's memory, or less where a container or a cluster job is given less.
pub(crate) fn machine_total() -> Option<Bytes> {
    let installed = proc_field("/proc/meminfo", "MemTotal")?;
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let group = groups.lines().find_map(|line| line.strip_prefix("0::")).unwrap_or("/");
    let allowances = Path::new(group).ancestors().filter_map(|level| {
        let text = fs::read_to_string(format!("/sys/fs/cgroup{}/memory.max", level.display()));
        text.ok()?.trim().parse().ok().map(Bytes)
    });
    allowances.chain([installed]).min()
}
