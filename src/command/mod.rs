//! What commands are made of: flags, limits, printing, and a terminal for games.
//!
//! A puzzle offers its command through [`Domain::command`](crate::domain::Domain::command).
//! [`clap`], [`anyhow`] and [`serde_json`] are re-exported, so that it needs no other dependency.

#[cfg(feature = "games")]
pub mod game;
mod limits;
mod machine;
mod options;
mod printing;
mod solving;

pub use anyhow;
pub use clap;
pub use limits::CommandLimits;
pub use machine::{cores, machine_memory, standard_input};
pub use options::{IgnoredArguments, LimitFlags, missing_feature, seed_or_fresh, up_to};
pub use printing::print;
pub use serde_json;
pub use solving::{SolveResult, SolverFlags};

pub use crate::{domain::Exit, runner::experiment::read_corpus};
