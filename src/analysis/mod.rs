//! Where runs become numbers: which runs can be compared, their means, tests and ranks.

pub(crate) mod comparison;
mod conditions;
mod curves;
mod difference;
mod dimension;
mod distributions;
pub(crate) mod effects;
pub(crate) mod effort;
pub(crate) mod failures;
pub(crate) mod features;
pub(crate) mod identity;
mod ignored_settings;
mod measure;
mod names;
mod pooling;
pub(crate) mod portfolio;
pub(crate) mod quantity;
pub(crate) mod ratings;
mod standing;
pub(crate) mod standings;
pub(crate) mod statistics;
pub(crate) mod unequal_times;

pub(crate) use comparison::{
    Batch, Comparison, Filter, PuzzleId, SolverId, SolverRuns, Sources, in_batch, place_in,
    puzzle_id, solver_id, varying,
};
pub(crate) use difference::{Difference, FEWEST_INSTANCES};
pub(crate) use dimension::{Dimension, Word};
pub(crate) use distributions::{correlation, instances_of};
pub(crate) use effort::Effort;
pub(crate) use ignored_settings::IgnoredSettings;
pub(crate) use measure::{Basis, Goal, Measure, score};
pub(crate) use names::{Conditions, Name, renamed};
pub(crate) use quantity::{Meaning, Quantity, Summary, reason};
pub(crate) use standing::Standing;
pub(crate) use standings::Standings;
pub(crate) use statistics::mean;
