//! How a process ended and what it used, in terms that every system has.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Bytes;

pub(crate) enum Exit {
    Status(i32),
    Killed(Death),
}

/// The end of a process that did not exit by itself.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Death {
    /// In the system's words, such as `signal 11 (SIGSEGV)`.
    pub cause: String,
    /// This is how a user or a scheduler ends a process, so it may be no fault of its own.
    pub may_be_ordered: bool,
}

/// What a process and all its descendants used.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Usage {
    pub cpu: Duration,
    /// For a core, summed over the threads, up to the last time that memory was measured.
    pub waited: Option<Duration>,
    pub peak: Bytes,
}

/// A request from outside that this program stop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Interruption {
    /// By which a shell can tell what kind of request it was.
    pub exit_status: u8,
}

impl Interruption {
    pub const CTRL_C: Self = Self { exit_status: 130 };
}
