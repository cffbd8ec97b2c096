//! Running a solver's process under limits, without privileges.
//!
//! Each of the runner's jobs has a *watchdog*: a small process that starts one solver at a time,
//! watches it, and kills it with all its descendants. It sees its pipe close however the runner dies.

mod client;
mod output;
mod valgrind;
pub(crate) mod watchdog;

use std::time::Duration;

pub(super) use client::{Watchdog, WatchdogLost};
pub(super) use output::excerpt;
use serde::{Deserialize, Serialize};
pub(super) use valgrind::{Counter, Valgrind};

use crate::{input::Bytes, record::StoredPath, sys::process::Death};

/// What a watchdog is to run. The bytes of its standard input follow on the pipe.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Job {
    pub program: Program,
    pub input_bytes: usize,
    pub kill_after: Duration,
    /// The processor time at which it is killed, if that is what is limited.
    pub most_cpu: Option<Duration>,
    pub kill_above: Bytes,
    pub most_output: Bytes,
    /// If its instructions are counted.
    pub counter: Option<Counter>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Program {
    Worker(StoredPath),
    Poser,
    Outside {
        program: StoredPath,
        arguments: Vec<String>,
        directory: StoredPath,
        input_name: String,
        original: Option<OriginalFile>,
    },
}

/// The file for `{original}`. Its bytes are the first of the job's input, and no part of standard input.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct OriginalFile {
    pub name: String,
    pub bytes: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum End {
    Exited(i32),
    Killed(Death),
    OutOfTime,
    OutOfMemory,
    TooMuchOutput,
    NotStarted(String),
    WatchdogKilled,
}

/// What a watchdog saw.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Observed {
    pub end: End,
    /// Less the time for which the watchdog itself was suspended. A solver that stops alone pays for it.
    pub wall: Duration,
    pub was_suspended: bool,
    pub cpu: Duration,
    /// The time that its threads waited for a core, up to the last time that memory was measured.
    pub waited: Option<Duration>,
    pub peak: Bytes,
    pub stdout: String,
    /// An excerpt: its start and its end.
    pub stderr: String,
    /// The output made the watchdog grow. A child's peak starts at its parent's, so it must be replaced.
    pub watchdog_has_grown: bool,
}

impl Observed {
    pub fn nothing(end: End) -> Self {
        Self {
            end,
            wall: Duration::ZERO,
            was_suspended: false,
            cpu: Duration::ZERO,
            waited: None,
            peak: Bytes(0),
            stdout: String::new(),
            stderr: String::new(),
            watchdog_has_grown: false,
        }
    }
}
