//! The [`Domain`] trait, the [`Registry`], and the built-in puzzles, which do not know one another.

mod bits;
pub mod brickoku;
mod cpu;
mod deadline;
mod description;
mod domain;
pub mod jigsaw;
mod random;
mod registry;
mod setup;
pub mod sokobond;

pub(crate) use deadline::Deadline;
pub use description::{Better, ChartSpec, DomainInfo, HeuristicInfo, Metric};
pub(crate) use description::{ChartShape, Grouping, NO_HEURISTIC};
pub use domain::{
    Attempt, Domain, Illustration, Instance, Known, Metrics, Posed, Solver, Task, Verified,
};
pub(crate) use random::seeded;
pub use registry::Registry;
pub(crate) use setup::Setup;
