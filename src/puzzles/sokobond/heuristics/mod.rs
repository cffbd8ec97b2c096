//! Sokobond's heuristics. The classic ones rate a view; the lower bounds work on the bitboards for speed.

mod assembly;
mod classic;
mod pattern;
mod reach;
mod zero;

use crate::puzzles::sokobond::SokobondHeuristic;

pub(super) const BUILTIN: &[SokobondHeuristic] = &[
    classic::MANHATTAN,
    classic::PRIORITISE_ELECTRONS,
    classic::MINIMISE_ELECTRONS,
    SokobondHeuristic::of::<zero::Zero>(),
    SokobondHeuristic::of::<reach::Reach>(),
    SokobondHeuristic::of::<assembly::Assembly>(),
    SokobondHeuristic::of::<pattern::Pattern>(),
];
