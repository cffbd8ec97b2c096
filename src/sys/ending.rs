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
    /// A user or a scheduler may have killed the process, so it need not be at fault.
    pub may_be_external: bool,
}

/// What a process and all its descendants used.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Usage {
    pub cpu: Duration,
    /// How long its threads waited for a core, up to the last time that memory was measured.
    pub waited: Option<Duration>,
    pub peak: Bytes,
}

/// A request from outside that this program stop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Interruption {
    /// The status to exit with, which tells a shell what kind of request it was.
    pub exit_status: u8,
}

impl Interruption {
    pub const CTRL_C: Self = Self { exit_status: 130 };
}
