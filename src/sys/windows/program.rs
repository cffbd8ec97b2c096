use std::{
    env,
    fs::File,
    io,
    os::windows::io::{AsHandle, AsRawHandle},
    panic::resume_unwind,
    path::{Path, PathBuf},
    process::{self, Command},
    thread,
};

use windows_sys::Win32::System::Console::{STD_OUTPUT_HANDLE, SetStdHandle};

use super::{handles::checked, interrupt::on_request, job::Job};
pub(crate) use crate::sys::own_file::own_program as own;

/// Gives `work` the 8 MiB that a main thread has elsewhere. Here it has one or two.
pub(crate) fn with_ample_stack<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    thread::scope(|scope| {
        let thread = thread::Builder::new().name("main".into()).stack_size(8 << 20);
        let working = thread.spawn_scoped(scope, work).expect("a new process can start a thread");
        working.join().unwrap_or_else(|panic| resume_unwind(panic))
    })
}

/// The program that a shell in `folder` would start under this name, which may leave out `.exe`.
pub(crate) fn find(name: &str, folder: &Path) -> Option<PathBuf> {
    which::which_in(name, env::var_os("PATH"), folder).ok()
}

/// No mark on a file says so here.
pub(crate) fn can_start(program: &Path) -> bool {
    program.is_file()
}

/// See [`can_start`].
pub(crate) fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Waits for `command`, and ends as that does. Returns only if it cannot be started.
pub(crate) fn hand_over_to(command: &mut Command) -> io::Error {
    let mut run = || {
        // Ctrl-C reaches both, and is for the other to act on. If this one is killed, so is that.
        on_request(|| ())?;
        let (job, mut child) = (Job::new()?, command.spawn()?);
        let _ = job.add(&child);
        child.wait()
    };
    match run() {
        Ok(status) => process::exit(status.code().unwrap_or(2)),
        Err(error) => error,
    }
}

/// Gives standard output. Whatever Rust code prints from now on goes to standard error.
pub(crate) fn take_standard_output() -> io::Result<File> {
    let output = io::stdout().as_handle().try_clone_to_owned()?;
    // SAFETY: the handle of standard error stays open as long as the process.
    checked(unsafe { SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle()) })?;
    Ok(output.into())
}
