//! The terminal games, on the same rules and solvers as the batch.

pub(crate) mod brickoku;
mod job;
mod menu;
mod page;
pub(crate) mod sokobond;
mod terminal;

pub(crate) use terminal::Ending;
