//! Linux, without privileges: `/proc` to see processes, and a subreaper to keep hold of them.

mod descendants;
pub(crate) mod machine;
pub(crate) mod memory;
pub(crate) mod tree;

use std::{
    fs::{File, TryLockError},
    io,
    os::{
        fd::AsRawFd,
        linux::net::SocketAddrExt,
        unix::{
            net::{SocketAddr, UnixDatagram},
            process::CommandExt,
        },
    },
    path::Path,
    process::Command,
};

use rustix::{
    event::{PollFd, PollFlags, poll},
    fs::{MemfdFlags, memfd_create},
    io::retry_on_intr,
    process::{Signal, set_parent_process_death_signal},
};

use crate::sys::{AWAKE_REASON, Bytes};

pub(super) const MAXRSS_UNIT: Bytes = Bytes(1024);
/// The folders that show the state of the system or open descriptors.
pub(super) const VIRTUAL_FOLDERS: [&str; 2] = ["/proc", "/sys"];

/// The running program, even after its file has been replaced.
pub(crate) fn own_program() -> &'static Path {
    Path::new("/proc/self/exe")
}

/// Linux has no programs that only offer to install themselves.
pub(crate) fn is_installed(_: &Path) -> bool {
    true
}

/// Commands that keep the machine awake for as long as the command in their last argument runs.
pub(super) fn sleep_inhibitors() -> Vec<Command> {
    // A systemd that knows this option may ask for a password without it. An older one never asks.
    const LOGIND: &str = r#"quiet=--no-ask-password
        systemd-inhibit $quiet --version >/dev/null || quiet=
        exec systemd-inhibit $quiet --mode=block --who=puzzlebench "$@""#;
    // One for each, since a remote session may block `idle` but not `sleep`.
    let mut inhibitors = Vec::from(["--what=sleep", "--what=idle"].map(|what| {
        let mut logind = Command::new("/bin/sh");
        logind.args(["-c", LOGIND, "sh", what, "--why", AWAKE_REASON]);
        logind
    }));
    // GNOME has a list of its own, by which it decides when to suspend.
    if std::env::var("XDG_CURRENT_DESKTOP").is_ok_and(|desktop| desktop.contains("GNOME")) {
        let gnome = inhibitors.push_mut(Command::new("gnome-session-inhibit"));
        gnome.args(["--app-id", "puzzlebench", "--inhibit", "suspend", "--reason", AWAKE_REASON]);
    }
    inhibitors
}

/// This process is killed when its parent ends.
pub(crate) fn end_with_parent() -> io::Result<()> {
    Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
}

/// As [`end_with_parent`], for a program that will not call it.
pub(crate) fn tie_to_parent(command: &mut Command) {
    // SAFETY: between fork and exec this makes one system call, and allocates nothing.
    unsafe { command.pre_exec(end_with_parent) };
}

/// An empty file without a name, to be a process's standard input.
pub(crate) fn input_file() -> io::Result<File> {
    Ok(memfd_create("puzzle", MemfdFlags::CLOEXEC)?.into())
}

/// Returns when standard input's terminal has gone, unless that cannot be watched.
pub(super) fn await_hangup() -> io::Result<()> {
    let input = io::stdin();
    // A hangup is reported without being asked for.
    let mut watched = [PollFd::new(&input, PollFlags::empty())];
    Ok(retry_on_intr(|| poll(&mut watched, None)).map(drop)?)
}

/// Locks one byte far beyond the end of the file, the same as on Windows. On SMB a lock keeps readers
/// from its bytes, and `flock` covers them all: see "CIFS details" in flock(2).
pub(crate) fn try_lock(file: &File) -> Result<(), TryLockError> {
    // A batch of version 0.1 is finished by its own copy of the program, which holds a `flock`.
    match file.try_lock() {
        Ok(()) => file.unlock().map_err(TryLockError::Error)?,
        Err(TryLockError::WouldBlock) => return Err(TryLockError::WouldBlock),
        Err(TryLockError::Error(_)) => {}
    }
    let byte = libc::flock {
        l_type: libc::F_WRLCK as _,
        l_whence: libc::SEEK_SET as _,
        l_start: libc::off_t::MAX / 2 + 1,
        l_len: 1,
        l_pid: 0,
    };
    // Unlike `F_SETLK`, this lock survives the closing of another descriptor of the file.
    // SAFETY: the file is open, and the struct is the one that the command takes.
    if unsafe { libc::fcntl(file.as_raw_fd(), libc::F_OFD_SETLK, &raw const byte) } == 0 {
        return Ok(());
    }
    let error = io::Error::last_os_error();
    match error.raw_os_error() {
        Some(libc::EAGAIN | libc::EACCES) => Err(TryLockError::WouldBlock),
        _ => Err(TryLockError::Error(error)),
    }
}

/// A name that one process on this machine holds at a time, until it ends.
pub(crate) struct Claim {
    _socket: UnixDatagram,
}

impl Claim {
    pub fn try_take(name: &str) -> io::Result<Option<Self>> {
        match UnixDatagram::bind_addr(&SocketAddr::from_abstract_name(name)?) {
            Err(error) if error.kind() == io::ErrorKind::AddrInUse => Ok(None),
            bound => Ok(Some(Self { _socket: bound? })),
        }
    }
}
