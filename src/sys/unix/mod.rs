//! What Linux and macOS share: process groups, signals, pipes and files. What they do not share is
//! in `kernel`.

pub(super) mod awake;
pub(super) mod family;
pub(super) mod files;
pub(super) mod helper;
pub(super) mod interrupt;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos/mod.rs")]
mod kernel;
pub(super) mod lock;
pub(super) mod mapping;
pub(super) mod process;
pub(super) mod program;
pub(super) mod scratch;

pub(super) mod machine {
    use rustix::system::uname;

    pub(crate) use super::kernel::machine::{physical_cores, processor};

    pub(crate) fn host() -> String {
        uname().nodename().to_string_lossy().into()
    }

    /// Its name and version.
    pub(crate) fn system() -> String {
        let names = uname();
        format!("{} {}", names.sysname().to_string_lossy(), names.release().to_string_lossy())
    }
}

pub(super) use kernel::memory;
