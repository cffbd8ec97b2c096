//! Linux, without privileges: `/proc` to see processes, and a subreaper to keep hold of them.

mod descendants;
pub(crate) mod kin;
pub(crate) mod machine;
pub(crate) mod memory;

use std::{
    fs::File,
    io,
    os::{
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

use crate::sys::Bytes;

pub(super) const MAXRSS_UNIT: Bytes = Bytes(1024);
/// The folders that show the state of the system or open descriptors.
pub(super) const MADE_UP: [&str; 2] = ["/proc", "/sys"];

/// The running program, even after its file has been replaced.
pub(crate) fn own_program() -> &'static Path {
    Path::new("/proc/self/exe")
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

/// A name that one process on this machine holds at a time, until it ends.
pub(super) struct Claim {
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
