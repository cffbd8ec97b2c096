//! The [`Domain`] trait, the [`Registry`], and the built-in puzzles, which do not know one another.

mod bits;
pub mod brickoku;
mod cpu;
mod deadline;
mod description;
mod domain;
pub mod jigsaw;
mod question;
mod random;
mod registry;
mod setup;
pub mod sokobond;
mod trial;

pub use crate::catalog::HeuristicInfo;
pub(crate) use crate::catalog::NO_HEURISTIC;
pub(crate) use deadline::Deadline;
pub use description::{Better, ChartSpec, DomainInfo, Metric};
pub(crate) use description::{ChartShape, Curve, Grouping, Unreadable};
pub use domain::{
    Attempt, Domain, Illustration, Instance, Known, Metrics, Posed, Solver, Task, Verified,
};
pub(crate) use question::{Ask, Question};
pub(crate) use random::seeded;
pub use registry::Registry;
pub(crate) use setup::Setup;
pub(crate) use trial::Checked;
