//! Finds and executes programs, and redirects standard output, on Unix.

use std::{
    fs::{self, File},
    io::{self, Read},
    os::{
        fd::AsFd,
        unix::{fs::PermissionsExt, process::CommandExt},
    },
    path::{Path, PathBuf},
    process::Command,
};

use rustix::fs::{Access, access};

pub(crate) use super::kernel::{is_installed, own_program as own};

/// Runs `work` directly, since the main thread already has a stack of 8 MiB.
pub(crate) fn with_ample_stack<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    work()
}

/// The program that a shell in `folder` would start under this name.
pub(crate) fn find(name: &str, folder: &Path) -> Option<PathBuf> {
    let runnable = |path: &PathBuf| {
        path.metadata()
            .is_ok_and(|about| about.is_file() && about.permissions().mode() & 0o111 != 0)
    };
    if name.contains('/') {
        return Some(folder.join(name)).filter(runnable);
    }
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&search_path).map(|place| folder.join(place).join(name)).find(runnable)
}

/// The bytes that tell one version of a program, or of any other file, from another.
pub(crate) fn digest_source(path: &Path) -> io::Result<impl Read + use<>> {
    File::open(path)
}

/// Whether the file may be executed. It is false on a file system that is mounted `noexec`.
pub(crate) fn can_start(program: &Path) -> bool {
    access(program, Access::EXEC_OK).is_ok()
}

/// Lets those who may read the file execute it. If that is refused, [`can_start`] shows it.
pub(crate) fn make_executable(program: &Path) -> io::Result<()> {
    let mut permissions = program.metadata()?.permissions();
    if permissions.mode() & 0o100 == 0 {
        permissions.set_mode(permissions.mode() | (permissions.mode() & 0o444) >> 2);
        let _ = fs::set_permissions(program, permissions);
    }
    Ok(())
}

/// Replaces this process with `command`. Returns only if that cannot be started.
pub(crate) fn hand_over_to(command: &mut Command) -> io::Error {
    command.exec()
}

/// Gives standard output. Whatever this process prints from now on goes to standard error.
pub(crate) fn take_standard_output() -> io::Result<File> {
    let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(output)
}
