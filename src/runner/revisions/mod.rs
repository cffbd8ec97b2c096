//! The two sides of `compare --against` and `bisect`: built copies of a git repository.

mod bisection;
mod checkouts;
mod git;
mod sides;

pub(crate) use bisection::{Mark, first_bad};
pub(crate) use checkouts::{Checkout, Checkouts, Side};
pub(crate) use git::Commit;
pub(crate) use sides::RevisionSides;
