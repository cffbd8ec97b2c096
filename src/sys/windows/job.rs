//! A job object: processes with all their descendants, none of which can leave it.

use std::{
    io,
    os::windows::io::{AsRawHandle, OwnedHandle},
    process::Child,
    ptr,
    time::Duration,
};

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, IsProcessInJob,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};

use super::{
    handles::{checked, owned},
    process::{ProcessId, from_ticks},
};

/// No more members than this are listed at a time.
const MOST_MEMBERS: usize = 4096;

/// Its members are killed when this is dropped, and when this process ends in any way.
pub(super) struct Job(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its list.
#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    numbers: [usize; MOST_MEMBERS],
}

impl Job {
    pub fn new() -> io::Result<Self> {
        // SAFETY: both arguments are optional, and the handle is new. No child inherits it.
        let job = unsafe { owned(CreateJobObjectW(ptr::null(), ptr::null())) }?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // Without the second, a crash would wait for someone to close its dialogue.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        // SAFETY: the struct is the one that the class names, with its true size.
        checked(unsafe {
            SetInformationJobObject(
                job.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            )
        })?;
        Ok(Self(job))
    }

    /// Children that `process` has started already stay outside.
    pub fn add(&self, process: &Child) -> io::Result<()> {
        // SAFETY: both handles are open.
        checked(unsafe {
            AssignProcessToJobObject(self.0.as_raw_handle(), process.as_raw_handle())
        })
    }

    /// # Safety
    /// `answer` is the struct that `class` names.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, mut answer: T) -> T {
        let (place, size) = ((&raw mut answer).cast(), size_of::<T>() as u32);
        // SAFETY: it writes at most `size` bytes. On failure `answer` is unchanged or holds what fits.
        unsafe {
            QueryInformationJobObject(self.0.as_raw_handle(), class, place, size, ptr::null_mut())
        };
        answer
    }

    pub fn members(&self) -> Vec<OwnedHandle> {
        let empty = Members { assigned: 0, listed: 0, numbers: [0; MOST_MEMBERS] };
        // SAFETY: `Members` has the layout of that class.
        let Members { listed, numbers, .. } =
            unsafe { self.query(JobObjectBasicProcessIdList, empty) };
        let opened =
            numbers.iter().take(listed as usize).flat_map(|&it| ProcessId(it as u32).open());
        // One may have ended meanwhile, and a stranger may have its number.
        opened.filter(|process| self.has(process)).collect()
    }

    fn has(&self, process: &OwnedHandle) -> bool {
        let mut is_member = 0;
        // SAFETY: both handles are open, and the pointer outlives the call.
        unsafe {
            IsProcessInJob(process.as_raw_handle(), self.0.as_raw_handle(), &raw mut is_member)
        };
        is_member != 0
    }

    /// Of all members so far, the dead ones included.
    pub fn cpu(&self) -> Duration {
        let empty = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: this is the struct of that class.
        let used = unsafe { self.query(JobObjectBasicAccountingInformation, empty) };
        from_ticks((used.TotalUserTime + used.TotalKernelTime) as u64)
    }

    /// Begins to end every member, and does not wait.
    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}
