//! The parts of a terminal game: implement [`Game`], and pass it to [`run`].

mod job;
mod menu;
mod screen;
mod terminal;

pub use job::Job;
pub use menu::Menu;
pub use ratatui;
pub use screen::Screen;
pub use terminal::{Game, run};
