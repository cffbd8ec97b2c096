//! Flags that several commands share.

use std::time::Duration;

use anyhow::{Error, anyhow};
use clap::Args;

use super::limits::CommandLimits;
use crate::{
    input::{Bytes, parse_count, parse_duration},
    search::Limits,
    sys::memory,
};

// Clap would take a plain doc comment for the help of each command that has these flags.
#[doc = concat!("The flags `--time-limit`, `--node-limit` and `--memory-limit`.")]
#[derive(Args, Default)]
pub struct LimitFlags {
    /// Wall-clock time for a solver, such as 10s or 5m
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// The most nodes that a solver may expand
    #[arg(long, value_name = "N", value_parser = parse_count)]
    node_limit: Option<u64>,
    /// Resident memory for a solver, such as 2GiB
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Bytes>,
}

impl LimitFlags {
    pub(crate) fn limits(&self) -> Limits {
        Limits {
            time: self.time_limit,
            nodes: self.node_limit,
            memory: self.memory_limit,
            ..Limits::default()
        }
    }

    /// For a solver in this process. Without the flag, it may take half of the machine's memory.
    pub fn for_one_solver(&self) -> Limits {
        let half = memory::machine_total().map_or(Bytes::mib(4096), |total| Bytes(total.0 / 2));
        self.limits().or(Limits { memory: Some(half), ..Limits::default() })
    }

    /// The same for a whole command, from now on.
    pub fn for_command(&self) -> CommandLimits {
        CommandLimits::new(self.for_one_solver())
    }
}

/// A parser for a whole number from 1 to `most`.
pub fn up_to(most: usize) -> clap::builder::RangedU64ValueParser<usize> {
    clap::builder::RangedU64ValueParser::new().range(1..=most as u64)
}

/// The seed that was given, or one from the clock. Commands print it, so that they can be repeated.
pub fn seed_or_fresh(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| {
        std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_micros() as u64 % 1_000_000_000)
    })
}

/// The error for something that needs a Cargo feature which this build lacks.
pub fn missing_feature(feature: &str) -> Error {
    anyhow!("this build leaves that out; build puzzlebench with the Cargo feature `{feature}`")
}

#[doc = concat!("Accepts any arguments, for a command that only reports a [`missing_feature`].")]
#[derive(Args)]
pub struct IgnoredArguments {
    #[arg(hide = true, allow_hyphen_values = true)]
    _ignored: Vec<std::ffi::OsString>,
}
