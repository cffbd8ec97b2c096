//! Single processes.

use std::{
    fs::File,
    io,
    os::windows::io::{AsRawHandle, OwnedHandle},
    process::{Child, Command, ExitStatus},
    time::Duration,
};

use windows_sys::Win32::{
    Foundation::{
        FILETIME, STATUS_ACCESS_VIOLATION, STATUS_BREAKPOINT, STATUS_CONTROL_C_EXIT,
        STATUS_DLL_NOT_FOUND, STATUS_ILLEGAL_INSTRUCTION, STATUS_INTEGER_DIVIDE_BY_ZERO,
        STATUS_STACK_BUFFER_OVERRUN, STATUS_STACK_OVERFLOW,
    },
    System::{
        Diagnostics::ToolHelp::{
            CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
        },
        Threading::{
            GetCurrentProcess, GetProcessTimes, OpenProcess, OpenThread,
            PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SYNCHRONIZE, PROCESS_VM_READ, ResumeThread,
            THREAD_SUSPEND_RESUME, WaitForSingleObject,
        },
    },
};

use super::handles::{checked, owned};
use crate::sys::ending::{Death, Exit};

#[derive(Clone, Copy)]
pub(super) struct ProcessId(pub u32);

impl ProcessId {
    /// To measure it, or to wait for it.
    pub fn open(self) -> io::Result<OwnedHandle> {
        let rights = PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE;
        // SAFETY: the call takes numbers only, and the handle is new.
        unsafe { owned(OpenProcess(rights, 0, self.0)) }
    }
}

/// A worker is in its supervisor's job, which sees to that.
pub(crate) fn end_with_parent() -> io::Result<()> {
    Ok(())
}

/// See [`end_with_parent`].
pub(crate) fn tie_to_parent(_: &mut Command) {}

/// An empty file that goes with its last handle, to be a process's standard input.
pub(crate) fn input_file() -> io::Result<File> {
    tempfile::tempfile()
}

/// Windows counts time in steps of 100 ns.
pub(super) fn from_ticks(ticks: u64) -> Duration {
    Duration::from_nanos(ticks * 100)
}

/// The processor time of all threads of this process.
pub(crate) fn own_cpu_time() -> Duration {
    let mut times = [FILETIME::default(); 4];
    let [created, exited, kernel, user] = &mut times;
    // SAFETY: the four pointers outlive the call, and the handle needs no closing.
    unsafe { GetProcessTimes(GetCurrentProcess(), created, exited, kernel, user) };
    let ticks =
        |time: &FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    from_ticks(ticks(kernel) + ticks(user))
}

/// Sleeps until the process has ended, or `longest` has passed.
pub(super) fn await_end(process: &impl AsRawHandle, longest: Duration) {
    let milliseconds = longest.as_micros().div_ceil(1000).min(i32::MAX as u128) as u32;
    // SAFETY: the handle is open.
    unsafe { WaitForSingleObject(process.as_raw_handle(), milliseconds) };
}

/// The threads of a child that was created suspended.
pub(super) struct Sleeping(Vec<OwnedHandle>);

impl Sleeping {
    /// The standard library keeps no handle of the first thread, so all the system's are searched.
    pub fn find(child: &Child) -> io::Result<Self> {
        // SAFETY: the call takes numbers only, and the handle is new.
        let snapshot = unsafe { owned(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0)) }?;
        let mut threads = Vec::new();
        for step in
            std::iter::once(Thread32First as Step).chain(std::iter::repeat(Thread32Next as Step))
        {
            let mut entry =
                THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
            // SAFETY: the snapshot is open, and the entry states its size.
            if unsafe { step(snapshot.as_raw_handle(), &raw mut entry) } == 0 {
                break;
            } else if entry.th32OwnerProcessID == child.id() {
                // SAFETY: the call takes numbers only, and the handle is new.
                threads.push(unsafe {
                    owned(OpenThread(THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID))
                }?);
            }
        }
        checked((!threads.is_empty()).into()).map(|()| Self(threads))
    }

    pub fn wake(self) -> io::Result<()> {
        // SAFETY: the handle is open.
        let resume = |thread: &OwnedHandle| unsafe { ResumeThread(thread.as_raw_handle()) };
        self.0.iter().try_for_each(|thread| checked((resume(thread) != u32::MAX).into()))
    }
}

type Step = unsafe extern "system" fn(*mut std::ffi::c_void, *mut THREADENTRY32) -> i32;

/// A crash leaves the code of its exception as the exit status.
pub(super) fn exit_of(status: ExitStatus) -> Exit {
    let code = status.code().unwrap_or(1);
    let name = match code {
        STATUS_ACCESS_VIOLATION => "access violation",
        STATUS_BREAKPOINT => "breakpoint",
        STATUS_CONTROL_C_EXIT => "ended from the console",
        STATUS_DLL_NOT_FOUND => "a DLL is missing",
        STATUS_ILLEGAL_INSTRUCTION => "illegal instruction",
        STATUS_INTEGER_DIVIDE_BY_ZERO => "division by zero",
        STATUS_STACK_BUFFER_OVERRUN => "abort",
        STATUS_STACK_OVERFLOW => "stack overflow",
        // The system's own errors. An `exit(-1)` is not among them.
        _ if code as u32 >> 28 == 0xc => "unnamed",
        _ => return Exit::Status(code),
    };
    let may_be_ordered = code == STATUS_CONTROL_C_EXIT;
    Exit::Killed(Death { cause: format!("exception {code:#010x} ({name})"), may_be_ordered })
}
