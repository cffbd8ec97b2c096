//! Components and their settings.

mod params;

pub use params::{ParamSpec, Params};
