//! Single processes: this one, and killing and reaping others.

use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

pub(crate) use super::kernel::{end_with_parent, input_file, tie_to_parent};
use crate::sys::Bytes;

/// The processor time of all threads of this process.
pub(crate) fn own_cpu_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer outlives the call, and both systems have this clock.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &raw mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

pub(super) fn kill_all(processes: &[Pid]) {
    for &process in processes {
        // It may have ended by itself.
        let _ = kill_process(process, Signal::KILL);
    }
}

pub(super) enum Reaping {
    Reaped { process: i32, status: i32, cpu: Duration, peak: Bytes },
    StillRunning,
    NoChildren,
}

/// Collects one child that has ended, without waiting.
pub(super) fn reap_one() -> Reaping {
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, for which zeros are valid, and both pointers outlive the call.
    let (process, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(-1, &raw mut status, libc::WNOHANG, &raw mut usage), usage)
    };
    let time =
        |value: libc::timeval| Duration::new(value.tv_sec as u64, value.tv_usec as u32 * 1000);
    let (cpu, peak) = (
        time(usage.ru_utime) + time(usage.ru_stime),
        Bytes(usage.ru_maxrss as u64 * super::kernel::MAXRSS_UNIT.0),
    );
    match process {
        0 => Reaping::StillRunning,
        ..0 => Reaping::NoChildren,
        _ => Reaping::Reaped { process, status, cpu, peak },
    }
}
