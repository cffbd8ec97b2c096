//! All that touches the operating system.
//!
//! This file is the interface. Each system has a folder that supplies the names below, and no
//! signature holds a process number, a signal number or a type that only one system has.

#[cfg(not(target_os = "linux"))]
compile_error!(
    "puzzlebench needs Linux: it keeps solvers within their limits through /proc and prctl"
);

mod bytes;
pub(crate) mod clock;
mod ending;
#[cfg(target_os = "linux")]
mod unix;
mod stored_path;
#[cfg(test)]
mod tests;

pub use bytes::Bytes;
pub(crate) use ending::Interruption;
#[cfg(target_os = "linux")]
use unix as system;
pub(crate) use stored_path::StoredPath;

/// Files: what they are, who may use them, and replacing or locking one.
pub(crate) mod files {
    pub(crate) use super::system::{
        files::{
            FileId, draft_in, is_made_up_by_the_system, read_exact_at, replace,
            require_write_access, standard_input, survive_size_limit,
        },
        lock::Lock,
        scratch::Scratch,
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
    pub(crate) use super::system::memory::{
        HUGE_PAGE, Pages, machine_total, own_data, own_peak, own_peak_above, own_resident,
        prefer_huge_pages, zeroed_pages,
    };
}

/// Other processes. A runner has `Helper`s, each of which is the `Supervisor` of one `Family` at a
/// time: a process with all its descendants.
pub(crate) mod process {
    pub(crate) use super::{
        ending::{Death, Exit, Usage},
        system::{
            descendants::own_cpu_time,
            family::{Family, Supervisor, end_with_parent, input_file, tie_to_parent},
            helper::Helper,
        },
    };
}

/// Programs as files, and this one's standard streams.
pub(crate) mod program {
    pub(crate) use super::system::program::{
        can_start, find, hand_over_to, how_to_install, make_executable, own, take_standard_output,
    };
}
