//! All that touches the operating system.
//!
//! This file is the interface. Each system has a folder that supplies the names below, and no
//! signature holds a process number, a signal number or a type that only one system has.

#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
compile_error!("puzzlebench keeps solvers within their limits on Linux, macOS and Windows only");

mod buffer;
mod bytes;
pub(crate) mod clock;
mod ending;
mod lock;
#[cfg(not(target_os = "linux"))]
mod own_file;
mod pages;
mod stored_path;
#[cfg(test)]
mod tests;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use bytes::Bytes;
pub(crate) use ending::Interruption;
pub(crate) use stored_path::StoredPath;
pub(crate) use system::awake::Awake;
#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;

/// What the system shows a user who asks why it does not sleep.
#[cfg(not(target_os = "macos"))]
const AWAKE_REASON: &str = "puzzlebench is running solvers";

/// Files: what they are, who may use them, and replacing or locking one.
pub(crate) mod files {
    pub(crate) use super::{
        lock::Lock,
        system::{
            files::{
                FileId, copy_link, is_virtual, open, read_exact_at, replace, require_write_access,
                standard_input, survive_size_limit, sync,
            },
            scratch::Scratch,
        },
    };
}

/// Being asked to stop.
pub(crate) mod interrupt {
    pub(crate) use super::system::interrupt::Interrupt;
}

/// Facts about the machine.
pub(crate) mod machine {
    pub(crate) use super::system::machine::{host, physical_cores, processor, system};

    /// How many threads this process can run at once.
    pub(crate) fn cores() -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }
}

/// Memory as the system counts it. A measurement is `None` where the system does not tell.
pub(crate) mod memory {
    pub(crate) use super::{
        buffer::Buffer,
        pages::{HUGE_PAGE, Pages, zeroed_pages},
        system::memory::{
            machine_total, own_data, own_peak, own_peak_above, own_resident, resident_of,
        },
    };
}

/// Other processes. A runner has `Helper`s, each of which is the `Supervisor` of one `Family` at a
/// time: a process with all its descendants.
pub(crate) mod process {
    pub(crate) use super::{
        ending::{Death, Exit, Usage},
        system::{
            family::{Family, Supervisor},
            helper::Helper,
            process::{end_with_parent, input_file, own_cpu_time, tie_to_parent},
        },
    };
}

/// Programs as files, and this one's standard streams.
pub(crate) mod program {
    /// Refuses a use of `tool`, which exists for Linux only, on any other system.
    pub(crate) fn require_linux(tool: &str, instead: &str) -> anyhow::Result<()> {
        let system = if cfg!(windows) { "Windows" } else { "macOS" };
        anyhow::ensure!(
            cfg!(target_os = "linux"),
            "{tool} is not available on {system}; {instead}"
        );
        Ok(())
    }

    pub(crate) use super::system::program::{
        can_start, digest_source, find, hand_over_to, is_installed, make_executable, own,
        take_standard_output, with_ample_stack,
    };
}
