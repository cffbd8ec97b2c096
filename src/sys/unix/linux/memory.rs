//! Memory use as the kernel counts it. Each function gives `None` where `/proc` does not tell.

use std::{fs, path::Path, process::Child};

use crate::sys::Bytes;

/// The value of a `Name:  123 kB` line in a file under `/proc`.
pub(super) fn proc_field(file: &str, name: &str) -> Option<Bytes> {
    let text = fs::read_to_string(file).ok()?;
    let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
    Some(Bytes(value.split_whitespace().next()?.parse::<u64>().ok()? * 1024))
}

/// What a process holds now. `process` is a number or `self`.
pub(super) fn resident(process: impl std::fmt::Display) -> Option<Bytes> {
    let text = fs::read_to_string(format!("/proc/{process}/statm")).ok()?;
    let pages: u64 = text.split(' ').nth(1)?.parse().ok()?;
    Some(Bytes(pages * rustix::param::page_size() as u64))
}

pub(crate) fn own_resident() -> Option<Bytes> {
    resident("self")
}

pub(crate) fn resident_of(child: &Child) -> Option<Bytes> {
    resident(child.id())
}

/// The most that this process has held. Unlike `ru_maxrss`, it leaves out the parent's memory.
pub(crate) fn own_peak() -> Option<Bytes> {
    proc_field("/proc/self/status", "VmHWM")
}

/// What this process holds that is not its program's code.
pub(crate) fn own_data() -> Option<Bytes> {
    proc_field("/proc/self/status", "RssAnon")
}

/// How far the peak lies above an earlier [`own_data`], without the code that has been loaded.
pub(crate) fn own_peak_above(earlier: Bytes) -> Option<Bytes> {
    let code = proc_field("/proc/self/status", "RssFile")?;
    Some(Bytes(own_peak()?.0.saturating_sub(code.0 + earlier.0)))
}

/// The machine's memory, or less where a container or a cluster job is given less.
pub(crate) fn machine_total() -> Option<Bytes> {
    let installed = proc_field("/proc/meminfo", "MemTotal")?;
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    allowances(&groups, Path::new("/sys/fs/cgroup")).chain([installed]).min()
}

/// The limits of the control groups in `groups` and of those above them, in versions 1 and 2.
fn allowances(groups: &str, mounts: &Path) -> impl Iterator<Item = Bytes> {
    let files = groups.lines().filter_map(move |line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (mount, file) = match controllers {
            "" => (mounts.to_owned(), "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (mounts.join(controllers), "memory.limit_in_bytes")
            }
            _ => return None,
        };
        // In a container the group's own folder is the top one.
        let levels = Path::new(group.trim_start_matches('/')).ancestors();
        Some(levels.map(move |level| mount.join(level).join(file)))
    });
    files.flatten().filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok().map(Bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_of_either_kind_of_control_group_holds() {
        let mounts = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("memory/memory.limit_in_bytes", "9000"),
            ("memory/job/memory.limit_in_bytes", "3000\n"),
            ("memory/job/step/memory.limit_in_bytes", "9223372036854771712"),
            ("user/memory.max", "5000"),
            ("user/shell/memory.max", "max"),
        ] {
            let path = mounts.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, limit).unwrap();
        }
        let least = |groups| allowances(groups, mounts.path()).min();
        assert_eq!(least("5:cpu:/user\n4:memory:/job/step\n0::/"), Some(Bytes(3000)));
        assert_eq!(least("4:memory:/docker/abc"), Some(Bytes(9000)));
        assert_eq!(least("0::/user/shell"), Some(Bytes(5000)));
        assert_eq!(least("5:cpu:/job\n0::/"), None);
    }
}
