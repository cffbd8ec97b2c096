//! The built-in puzzles and searches, compiled once more outside the crate. If one of them came to
//! need something that the public API lacks, this would not build, and that is the whole test.
//!
//! It is built as an example, so their unit tests are left out. Nothing calls them, so they are
//! type-checked but no machine code is generated.

#![cfg(not(test))]
#![allow(dead_code, unused_imports)]
// Clippy has seen this code in the library, where its public items are treated as such.
#![allow(clippy::all)]

use puzzlebench::{
    catalog, charts, choice, command, domain, input, output, script, search, settings,
};

#[path = "../../src/search/algorithms/mod.rs"]
mod algorithms;

#[path = "../../src/puzzles"]
mod puzzles {
    pub mod brickoku;
    pub mod jigsaw;
    pub mod sokobond;
}

fn main() {}
