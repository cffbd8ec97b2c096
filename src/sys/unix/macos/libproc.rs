//! What the kernel tells about the processes of one's own user.

use std::{
    ffi::{c_int, c_void},
    ptr,
    sync::LazyLock,
    time::Duration,
};

use rustix::process::Pid;

use super::machine;
use crate::sys::Bytes;

/// One process at one moment.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// With the number, it tells a process from a later one that got the same.
    pub started: Ticks,
    /// The memory that it is charged for: what it has written to, compressed and swapped pages too.
    pub footprint: Bytes,
    pub largest_footprint: Bytes,
    /// With that of the children which it has reaped.
    pub cpu: Ticks,
}

/// Mach's unit of time, which is a nanosecond on Intel only.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ticks(u64);

impl From<Ticks> for Duration {
    fn from(ticks: Ticks) -> Self {
        // Unlike `mach_timebase_info`, this is the kernel's own rate under Rosetta too.
        static PER_SECOND: LazyLock<u64> =
            LazyLock::new(|| machine::number("hw.tbfrequency").unwrap_or(1_000_000_000));
        Self::from_secs_f64(ticks.0 as f64 / *PER_SECOND as f64)
    }
}

/// Gives `None` for a process that has ended, even if it is not yet reaped.
pub(super) fn read(process: Pid) -> Option<Reading> {
    // SAFETY: the struct is plain numbers, for which zeros are valid. It is the one that the flavour
    // names, and in spite of its declared type the last argument is the struct's own address.
    let (failure, usage) = unsafe {
        let mut usage: libc::rusage_info_v4 = std::mem::zeroed();
        let place = (&raw mut usage).cast();
        (libc::proc_pid_rusage(process.as_raw_pid(), libc::RUSAGE_INFO_V4, place), usage)
    };
    let own = usage.ri_user_time + usage.ri_system_time;
    (failure == 0 && usage.ri_proc_exit_abstime == 0).then_some(Reading {
        started: Ticks(usage.ri_proc_start_abstime),
        footprint: Bytes(usage.ri_phys_footprint),
        largest_footprint: Bytes(usage.ri_lifetime_max_phys_footprint),
        cpu: Ticks(own + usage.ri_child_user_time + usage.ri_child_system_time),
    })
}

pub(super) fn children(parent: Pid) -> Vec<Pid> {
    // SAFETY: `listed` passes a buffer with its true size, or none.
    listed(|buffer, bytes| unsafe { libc::proc_listchildpids(parent.as_raw_pid(), buffer, bytes) })
}

/// All that are in the session which `leader` began, but for the leader.
pub(super) fn session_of(leader: Pid) -> Vec<Pid> {
    // SAFETY: `listed` passes a buffer with its true size, or none.
    let mut all = listed(|buffer, bytes| unsafe { libc::proc_listallpids(buffer, bytes) });
    // SAFETY: the call takes a number. That of `rustix` cannot give the kernel's own session, 0.
    let session = |process: Pid| unsafe { libc::getsid(process.as_raw_pid()) };
    all.retain(|&process| process != leader && session(process) == leader.as_raw_pid());
    all
}

/// `list` gives how many numbers it wrote. Without a buffer, it gives more than there are processes.
fn listed(list: impl Fn(*mut c_void, c_int) -> c_int) -> Vec<Pid> {
    let mut numbers: Vec<libc::pid_t> = vec![0; list(ptr::null_mut(), 0).max(0) as usize];
    let count = list(numbers.as_mut_ptr().cast(), size_of_val(&numbers[..]) as c_int);
    numbers.into_iter().take(count.max(0) as usize).filter_map(Pid::from_raw).collect()
}
