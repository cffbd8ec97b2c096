//! A harness for solver research: it runs every combination of algorithm and heuristic on corpora of
//! puzzles under limits, checks each answer, and writes tables and charts.
//!
//! A program gets the whole command line, with its own additions in every part of it, from one call:
//!
//! ```no_run
//! use puzzlebench::{
//!     Registry,
//!     puzzles::sokobond::{Sokobond, SokobondHeuristic},
//!     search::Estimate,
//! };
//!
//! fn main() -> std::process::ExitCode {
//!     let unfinished = SokobondHeuristic::new("unfinished", "atoms with a free electron", |view| {
//!         Estimate(view.atoms().iter().filter(|atom| atom.free_electrons > 0).count() as u32)
//!     });
//!     puzzlebench::main(Registry::builtin().with(Sokobond::new().with_heuristic(unfinished)))
//! }
//! ```
//!
//! A new puzzle implements [`domain::Domain`], and a new search [`search::Algorithm`].

// Helpers that only a feature's code calls. The build with every feature finds what is truly unused.
#![cfg_attr(not(all(feature = "games", feature = "tune")), allow(dead_code, unused_imports))]

mod analysis;
pub mod catalog;
pub mod charts;
mod cli;
pub mod command;
pub mod domain;
#[cfg(test)]
mod fuzzing;
pub mod input;
pub mod output;
pub mod puzzles;
mod record;
mod regression;
mod report;
mod runner;
pub mod script;
pub mod search;
mod sort;
mod sys;
#[cfg(test)]
mod testing;
mod text;

pub use cli::main;
pub use domain::Registry;
