//! The parts of a terminal game.

pub(crate) mod job;
pub(crate) mod menu;
pub(crate) mod page;
pub(crate) mod terminal;

pub(crate) use terminal::Ending;
