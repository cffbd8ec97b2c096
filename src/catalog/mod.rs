//! Components and their settings.
//!
//! A *component* is a part of a solver that can be chosen by name: a search, a heuristic, an edge
//! measure or an assembler. It is a struct whose fields are its [`Settings`], declared with
//! [`settings!`](crate::settings), and it implements the trait of its kind. What it declares is all
//! that `list`, the sweeps, the error messages and the manifest know of it.

mod component;
mod lookup;
mod params;
mod reference;
mod settings;

pub(crate) use component::Declared;
pub use component::{AlgorithmInfo, Components, Guarantee, HeuristicInfo, Named};
pub use lookup::NO_HEURISTIC;
pub(crate) use lookup::{Catalog, Offered};
pub(crate) use params::Values;
pub use params::{ParamSpec, Params};
pub(crate) use reference::reference;
pub use settings::{Setting, Settings};
