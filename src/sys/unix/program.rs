use std::{
    fs::{self, File},
    io,
    os::{
        fd::AsFd,
        unix::{fs::PermissionsExt, process::CommandExt},
    },
    path::{Path, PathBuf},
    process::Command,
};

use rustix::fs::{Access, access};

/// The running program, even after its file has been replaced.
pub(crate) fn own() -> &'static Path {
    Path::new("/proc/self/exe")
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

/// Advice for a program that the usual distributions have under its own name.
pub(crate) fn how_to_install(package: &str) -> String {
    format!(
        "install it with `sudo apt-get install {package}` or `sudo dnf install {package}`, \
         or without root by `conda install -c conda-forge {package}`"
    )
}

/// Also false on a file system that is mounted `noexec`.
pub(crate) fn can_start(program: &Path) -> bool {
    access(program, Access::EXEC_OK).is_ok()
}

/// Lets those start the file who may read it. Where the file system refuses, [`can_start`] tells.
pub(crate) fn make_executable(program: &Path) -> io::Result<()> {
    let mut permissions = program.metadata()?.permissions();
    if permissions.mode() & 0o100 == 0 {
        permissions.set_mode(permissions.mode() | (permissions.mode() & 0o444) >> 2);
        let _ = fs::set_permissions(program, permissions);
    }
    Ok(())
}

/// Goes on as `command`, and ends as that does. Returns only if it cannot be started.
pub(crate) fn hand_over_to(command: &mut Command) -> io::Error {
    command.exec()
}

/// Gives standard output. Whatever this process prints from now on goes to standard error.
pub(crate) fn take_standard_output() -> io::Result<File> {
    let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(output)
}
