//! Where runs become numbers: which runs can be compared, their means, tests and ranks.

pub(crate) mod comparison;
mod curves;
mod dimension;
mod distributions;
pub(crate) mod effort;
pub(crate) mod identity;
mod ignored_settings;
pub(crate) mod machines;
mod names;
mod paired;
pub(crate) mod quantity;
mod ranking;
mod standing;
pub(crate) mod standings;
pub(crate) mod statistics;

pub(crate) use comparison::{
    Batch, Comparison, Filter, PuzzleId, SolverId, SolverRuns, Sources, in_batch, place_in,
    puzzle_id, solver_id, varying,
};
pub(crate) use dimension::{Dimension, Word};
pub(crate) use distributions::{correlation, instances_of};
pub(crate) use effort::Effort;
pub(crate) use ignored_settings::IgnoredSettings;
pub(crate) use names::{Name, renamed};
pub(crate) use paired::{ALPHA, FEWEST_INSTANCES, Paired};
pub(crate) use quantity::{Meaning, Quantity, Summary, reason};
pub(crate) use ranking::nodes_on_shared_puzzles;
pub(crate) use standing::{Gap, Standing, score};
pub(crate) use standings::Standings;
pub(crate) use statistics::{mean, mean_interval};
