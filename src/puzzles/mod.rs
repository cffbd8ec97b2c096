//! The built-in puzzles, which do not know one another, and the contract that they implement.

pub mod brickoku;
pub mod jigsaw;
pub mod sokobond;

pub use crate::domain::*;

impl Registry {
    /// Sokobond, Brickoku and jigsaws.
    pub fn builtin() -> Self {
        Self::default()
            .with(sokobond::Sokobond::new())
            .with(brickoku::Brickoku::new())
            .with(jigsaw::Jigsaw::new())
    }
}
