//! The real program, end to end.

mod analysis;
mod answers;
mod batches;
mod charts;
mod claims;
// Slurm is for Linux.
#[cfg(target_os = "linux")]
mod clusters;
mod command_limits;
mod components;
// Its solver is a shell script.
#[cfg(unix)]
mod edit_sequences;
mod experiments;
mod files;
mod gate;
mod growth;
mod identity;
mod limits;
// These read `/proc` and send signals.
#[cfg(target_os = "linux")]
mod measuring;
mod misread;
mod outside;
mod outside_as_is;
mod papers;
mod pictures;
mod places;
// These use the pseudo-terminals of Linux.
#[cfg(target_os = "linux")]
mod play;
mod privacy;
mod protocol;
mod puzzles;
mod python;
mod recompute;
mod report_sections;
mod reports;
mod resume;
mod rules;
mod shards;
#[path = "../support/mod.rs"]
mod support;
// These stand in for the tools of Linux.
#[cfg(target_os = "linux")]
mod systems;
mod travel;
mod trend;
mod tuning;
mod tutorial;
mod verdicts;

use std::path::{Path, PathBuf};

use support::example;

fn in_repository(path: &str) -> PathBuf {
    std::path::absolute(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}
