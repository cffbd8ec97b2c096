//! The contract that a puzzle implements, and the [`Registry`] of a program's puzzles.

mod contract;
mod description;
mod question;
mod registry;
mod setup;
mod trial;

pub use crate::catalog::HeuristicInfo;
pub(crate) use crate::catalog::NO_HEURISTIC;
pub use contract::{
    Attempt, Domain, Illustration, Instance, Known, Metrics, Posed, Solver, Task, Verified,
};
pub use description::{Better, ChartSpec, DomainInfo, Metric};
pub(crate) use description::{ChartShape, Curve, Grouping, Unreadable};
pub(crate) use question::{Ask, Question};
pub use registry::Registry;
pub(crate) use setup::Setup;
pub(crate) use trial::Checked;
