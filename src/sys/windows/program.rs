//! Finds and executes programs, and redirects standard output, on Windows.

use std::{
    env,
    fs::File,
    io::{self, Cursor, Read},
    os::windows::{
        fs::OpenOptionsExt,
        io::{AsHandle, AsRawHandle},
    },
    panic::resume_unwind,
    path::{Path, PathBuf},
    process::{self, Command},
    ptr, thread,
};

use windows_sys::Win32::{
    Foundation::ERROR_CANT_ACCESS_FILE,
    Storage::FileSystem::{FILE_FLAG_OPEN_REPARSE_POINT, MAXIMUM_REPARSE_DATA_BUFFER_SIZE},
    System::{
        Console::{STD_OUTPUT_HANDLE, SetStdHandle},
        IO::DeviceIoControl,
        Ioctl::FSCTL_GET_REPARSE_POINT,
    },
};

use super::{
    handles::{checked, is_among},
    interrupt::on_request,
    job::Job,
};
pub(crate) use crate::sys::own_file::own_program as own;

/// Gives `work` the 8 MiB that a main thread has elsewhere. Here it has one or two.
pub(crate) fn with_ample_stack<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    thread::scope(|scope| {
        let thread = thread::Builder::new().name("main".into()).stack_size(8 << 20);
        let working = thread.spawn_scoped(scope, work).expect("a new process can start a thread");
        working.join().unwrap_or_else(|panic| resume_unwind(panic))
    })
}

/// The program that can be started in `folder` under this name, which may leave out `.exe`.
pub(crate) fn find(name: &str, folder: &Path) -> Option<PathBuf> {
    which::which_in_all(name, env::var_os("PATH"), folder).ok()?.find(|path| is_program(path))
}

/// A shell also starts `solver.py`, by the file's association. `CreateProcess` does not.
fn is_program(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    let mut magic = [0; 2];
    ["exe", "com", "bat", "cmd"].iter().any(|known| ending.eq_ignore_ascii_case(known))
        || File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
            && &magic == b"MZ"
}

/// No developer tool here only offers to install itself.
pub(crate) fn is_installed(_: &Path) -> bool {
    true
}

/// The bytes that tell one version of a program, or of any other file, from another.
///
/// An app execution alias, such as `py` and `python`, can be started but not opened. Its reparse data
/// has the path of its target, with the version of the package in it.
pub(crate) fn digest_source(path: &Path) -> io::Result<impl Read + use<>> {
    let source: Box<dyn Read> = match File::open(path) {
        Err(error) if is_among(&error, &[ERROR_CANT_ACCESS_FILE]) => {
            Box::new(Cursor::new(reparse_data(path)?))
        }
        file => Box::new(file?),
    };
    Ok(source)
}

fn reparse_data(path: &Path) -> io::Result<Vec<u8>> {
    let link =
        File::options().access_mode(0).custom_flags(FILE_FLAG_OPEN_REPARSE_POINT).open(path)?;
    let (mut data, mut length) = (vec![0; MAXIMUM_REPARSE_DATA_BUFFER_SIZE as usize], 0);
    // SAFETY: the file is open and not asynchronous, and the buffer has the size that is given.
    checked(unsafe {
        DeviceIoControl(
            link.as_raw_handle(),
            FSCTL_GET_REPARSE_POINT,
            ptr::null(),
            0,
            data.as_mut_ptr().cast(),
            MAXIMUM_REPARSE_DATA_BUFFER_SIZE,
            &raw mut length,
            ptr::null_mut(),
        )
    })?;
    data.truncate(length as usize);
    Ok(data)
}

/// Windows has no permission bit for executing a file.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_that_needs_an_interpreter_is_no_program() {
        let folder = tempfile::tempdir().unwrap();
        for (name, is_found) in [("solver.py", false), ("solver.bat", true)] {
            std::fs::write(folder.path().join(name), "echo").unwrap();
            assert_eq!(find(&format!("./{name}"), folder.path()).is_some(), is_found, "{name}");
        }
    }
}
