//! Components that are files, usually in Python, and run in a process of their own.
//!
//! A [`Script`] is such a file as it was when it was named. For a run, a puzzle starts it as a
//! [`Session`], or as a [`Remote`] heuristic. `docs/python.md` has the protocol.

mod description;
mod interpreter;
mod loading;
mod process;
mod remote;
mod session;

pub use description::{Interface, Script};
pub(crate) use interpreter::Interpreter;
pub(crate) use loading::{Loaded, Loader, names_a_file};
pub use remote::{Codec, Remote};
pub use session::Session;
