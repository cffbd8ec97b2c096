//! The built-in components, compiled once more outside the crate. If one of them came to need
//! something that the public API lacks, this would not build, and that is the whole test.

#![allow(dead_code)]

use puzzlebench::{catalog, puzzles, search, settings};

#[path = "../src/search/algorithms/mod.rs"]
mod algorithms;
#[path = "../src/puzzles/sokobond/heuristics/mod.rs"]
mod sokobond_heuristics;
