//! The real program, end to end.

mod batches;
mod clusters;
mod command_limits;
mod components;
mod experiments;
mod files;
mod gate;
mod growth;
mod limits;
mod measuring;
mod outside;
mod places;
mod play;
mod puzzles;
mod report_sections;
mod reports;
mod resume;
mod shards;
#[path = "../support/mod.rs"]
mod support;
mod tuning;
mod tutorial;
mod verdicts;

use std::path::{Path, PathBuf};

/// An example's program. `cargo test` builds them all.
fn example(name: &str) -> PathBuf {
    let built = support::program().with_file_name("examples").join(name);
    assert!(built.exists(), "run `cargo build --examples` first");
    built
}

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
