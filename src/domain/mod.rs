//! The contract that a puzzle implements, and the [`Registry`] of a program's puzzles.
//!
//! Structs with public fields may gain fields, so build one from its constructor:
//! `Attempt { detail, ..Attempt::ended(status) }`.

mod chart;
mod contract;
mod description;
mod exit;
mod question;
mod registry;
mod run;
mod solver;

pub use crate::catalog::{HeuristicInfo, NO_HEURISTIC};
pub use chart::{ChartSpec, FigureKind};
pub use contract::{
    Attempt, Domain, Illustration, Instance, Known, Metrics, Posed, Task, Verified,
};
pub use description::{
    Better, Curve, CurveKind, DomainInfo, FolderTest, IgnoredSettingTest, Metric, Setup, Unreadable,
};
pub use exit::Exit;
pub use question::{Ask, Question};
pub use registry::Registry;
pub(crate) use run::Checked;
pub use solver::Solver;
