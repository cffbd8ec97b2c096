//! What commands are made of: flags, limits, exit statuses, and a terminal for games.

pub(crate) mod allowance;
mod exit;
#[cfg(feature = "games")]
pub(crate) mod game;
#[cfg(not(all(feature = "export", feature = "games", feature = "tune")))]
pub(crate) mod left_out;
pub(crate) mod options;
pub(crate) mod solving;

pub(crate) use exit::{Exit, print};
