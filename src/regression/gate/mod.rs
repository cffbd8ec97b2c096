//! The verdict on an old and a new side: two batches, or two builds or experiments run in turn.

mod counted;
mod judge;
mod output;
#[cfg(test)]
mod tests;
mod timed;
mod verdict;

pub(crate) use judge::{of_batches, of_turns};
pub(crate) use output::markdown_table;
pub(crate) use timed::unclear_runs;
pub(crate) use verdict::{Conclusion, Verdict};
