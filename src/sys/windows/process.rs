//! Opens, times, resumes and awaits single processes, and decodes their exit codes.

use std::{
    fs::File,
    io,
    os::windows::io::{AsRawHandle, OwnedHandle},
    process::{Child, Command, ExitStatus},
    time::Duration,
};

use windows_sys::Win32::{
    Foundation::{
        FILETIME, HANDLE, NTSTATUS, STATUS_ACCESS_VIOLATION, STATUS_BREAKPOINT,
        STATUS_CONTROL_C_EXIT, STATUS_DLL_INIT_FAILED, STATUS_DLL_NOT_FOUND,
        STATUS_ILLEGAL_INSTRUCTION, STATUS_INTEGER_DIVIDE_BY_ZERO, STATUS_STACK_BUFFER_OVERRUN,
        STATUS_STACK_OVERFLOW,
    },
    System::Threading::{
        GetCurrentProcess, GetProcessTimes, OpenProcess, PROCESS_POWER_THROTTLING_CURRENT_VERSION,
        PROCESS_POWER_THROTTLING_EXECUTION_SPEED, PROCESS_POWER_THROTTLING_STATE,
        PROCESS_QUERY_INFORMATION, PROCESS_SET_INFORMATION, PROCESS_SYNCHRONIZE, PROCESS_VM_READ,
        ProcessPowerThrottling, SetProcessInformation, WaitForSingleObject,
    },
};

use super::handles::owned;
use crate::sys::ending::{Death, Exit};

#[derive(Clone, Copy)]
pub(super) struct ProcessId(pub u32);

impl ProcessId {
    /// To measure, unthrottle or await it. With the limited right, Wine would not tell its job.
    pub fn open(self) -> io::Result<OwnedHandle> {
        let rights = PROCESS_QUERY_INFORMATION
            | PROCESS_SET_INFORMATION
            | PROCESS_VM_READ
            | PROCESS_SYNCHRONIZE;
        // SAFETY: the call takes numbers only, and the handle is new.
        unsafe { owned(OpenProcess(rights, 0, self.0)) }
    }
}

/// Does nothing, since a worker is in its supervisor's job object and dies with it.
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

/// Windows would slow the process down, or move it to a slow core, while its terminal is out of sight.
pub(super) fn turn_off_throttling(process: &impl AsRawHandle) {
    let state = PROCESS_POWER_THROTTLING_STATE {
        Version: PROCESS_POWER_THROTTLING_CURRENT_VERSION,
        ControlMask: PROCESS_POWER_THROTTLING_EXECUTION_SPEED,
        StateMask: 0,
    };
    // It fails only on a Windows that is too old to throttle.
    // SAFETY: the handle is open, and the struct is the one that the class names, with its true size.
    unsafe {
        SetProcessInformation(
            process.as_raw_handle(),
            ProcessPowerThrottling,
            (&raw const state).cast(),
            size_of_val(&state) as u32,
        )
    };
}

// Microsoft does not document this call, though every Windows since XP has it. The documented way is
// to search all the system's threads for the child's, which can take a quarter of a second.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// Starts a child that was created suspended.
pub(super) fn resume(child: &Child) -> io::Result<()> {
    // SAFETY: the handle is open, and has every right to the process.
    match unsafe { NtResumeProcess(child.as_raw_handle()) } {
        0.. => Ok(()),
        failure => Err(io::Error::other(format!("it could not be resumed ({failure:#010x})"))),
    }
}

/// A crash leaves the code of its exception as the exit status.
pub(super) fn exit_of(status: ExitStatus) -> Exit {
    let code = status.code().unwrap_or(1);
    let name = match code {
        STATUS_ACCESS_VIOLATION => "access violation",
        STATUS_BREAKPOINT => "breakpoint",
        STATUS_CONTROL_C_EXIT => "ended from the console",
        STATUS_DLL_INIT_FAILED => "a DLL could not start",
        STATUS_DLL_NOT_FOUND => "a DLL is missing",
        STATUS_ILLEGAL_INSTRUCTION => "illegal instruction",
        STATUS_INTEGER_DIVIDE_BY_ZERO => "division by zero",
        STATUS_STACK_BUFFER_OVERRUN => "abort",
        STATUS_STACK_OVERFLOW => "stack overflow",
        // The system's own errors. An `exit(-1)` is not among them.
        _ if code as u32 >> 28 == 0xc => "unnamed",
        _ => return Exit::Status(code),
    };
    // The second is how new processes end while the machine shuts down.
    let may_be_external = matches!(code, STATUS_CONTROL_C_EXIT | STATUS_DLL_INIT_FAILED);
    Exit::Killed(Death { cause: format!("exception {code:#010x} ({name})"), may_be_external })
}
