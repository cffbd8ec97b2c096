//! A process's descendants: finding and measuring them.

use std::{collections::HashMap, ffi::OsString, fs, path::Path, time::Duration};

use rustix::process::{Pid, getpid};

use super::memory;
use crate::sys::Bytes;

pub(super) fn children(parent: Pid) -> Vec<Pid> {
    let pid = |word: &str| Pid::from_raw(word.parse().ok()?);
    let listing = |folder: String| fs::read_dir(folder).into_iter().flatten().flatten();
    if Path::new("/proc/thread-self/children").exists() {
        let lists = listing(format!("/proc/{parent}/task"))
            .map(|task| fs::read_to_string(task.path().join("children")));
        return lists
            .flatten()
            .flat_map(|list| list.split(' ').filter_map(pid).collect::<Vec<_>>())
            .collect();
    }
    // Some kernels lack that file, and then every process must be asked for its parent.
    let parent_of = |process: &Pid| {
        let stat = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
        pid(stat.rsplit_once(") ")?.1.split(' ').nth(1)?)
    };
    let everyone = listing("/proc".into()).filter_map(|entry| pid(entry.file_name().to_str()?));
    everyone.filter(|process| parent_of(process) == Some(parent)).collect()
}

/// `roots` and everything below them.
pub(super) fn with_descendants(mut roots: Vec<Pid>) -> Vec<Pid> {
    let mut next = 0;
    while let Some(&parent) = roots.get(next) {
        roots.extend(children(parent));
        next += 1;
    }
    roots
}

/// This process's descendants, less any that is being spawned: between `vfork` and `exec`, a child
/// shows all its parent's memory as its own.
pub(super) fn descendants_with_own_memory() -> Vec<Pid> {
    let mut found = children(getpid());
    let mut waiting = found.clone();
    while let Some(parent) = waiting.pop() {
        for child in children(parent) {
            waiting.push(child);
            found.extend((!share_memory(parent, child)).then_some(child));
        }
    }
    found
}

fn share_memory(one: Pid, other: Pid) -> bool {
    const KCMP_VM: libc::c_long = 1;
    let [first, second] = [one, other].map(|it| libc::c_long::from(it.as_raw_pid()));
    // SAFETY: with `KCMP_VM` the call takes numbers only, and ignores the last two.
    match unsafe { libc::syscall(libc::SYS_kcmp, first, second, KCMP_VM, 0_usize, 0_usize) } {
        // Containers often forbid the call. Two memories are hardly ever alike in every count.
        ..0 => {
            let counts = |process| fs::read(format!("/proc/{process}/statm")).ok();
            let (before, theirs) = (counts(one), counts(other));
            before == theirs || counts(one) == theirs
        }
        order => order == 0,
    }
}

/// The memory that the processes hold together. Pages that they share are counted once, if that
/// could decide whether they are `above` some amount; finding that out is slow.
pub(super) fn resident(processes: &[Pid], above: Bytes) -> Bytes {
    let sum = |of: fn(&Pid) -> Option<Bytes>| {
        Bytes(processes.iter().filter_map(of).map(|bytes| bytes.0).sum())
    };
    let rough = sum(|process| memory::resident(process));
    if processes.len() == 1 || rough <= above {
        return rough;
    }
    sum(|process| {
        memory::proc_field(&format!("/proc/{process}/smaps_rollup"), "Pss")
            .or(memory::resident(process))
    })
}

/// The processor time of the processes, and of the children that they have waited for.
pub(super) fn cpu_time(processes: &[Pid]) -> Duration {
    // After the name come the state and ten more fields, and then utime, stime, cutime and cstime.
    let ticks = |process: &Pid| -> Option<u64> {
        let stat = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
        stat.rsplit_once(") ")?
            .1
            .split(' ')
            .skip(11)
            .take(4)
            .map(|field| field.parse::<u64>().ok())
            .sum()
    };
    let ticks: u64 = processes.iter().filter_map(ticks).sum();
    Duration::from_secs_f64(ticks as f64 / rustix::param::clock_ticks_per_second() as f64)
}

/// For each thread that was seen, how long it has waited for a core.
#[derive(Default)]
pub(super) struct Waits(HashMap<OsString, Duration>);

impl Waits {
    pub fn update(&mut self, processes: &[Pid]) {
        let listings = processes.iter().flat_map(|it| fs::read_dir(format!("/proc/{it}/task")));
        for thread in listings.flatten().flatten() {
            let text = fs::read_to_string(thread.path().join("schedstat")).unwrap_or_default();
            let nanoseconds = text.split(' ').nth(1).and_then(|field| field.parse().ok());
            self.0.extend(nanoseconds.map(|it| (thread.file_name(), Duration::from_nanos(it))));
        }
    }

    pub fn total(&self) -> Option<Duration> {
        self.0.values().copied().reduce(Duration::saturating_add)
    }
}
