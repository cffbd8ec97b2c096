//! Sokobond's heuristics. Most rate a [`View`]; the lower bounds work on the bitboards for speed.

mod assembly;
mod manhattan;
mod minimise_electrons;
mod partner;
mod pattern;
mod prioritise_electrons;
mod reach;
mod zero;

use crate::puzzles::sokobond::SokobondHeuristic;

pub(super) const BUILTIN: &[SokobondHeuristic] = &[
    manhattan::HEURISTIC,
    prioritise_electrons::HEURISTIC,
    minimise_electrons::HEURISTIC,
    SokobondHeuristic::of::<zero::Zero>(),
    SokobondHeuristic::of::<reach::Reach>(),
    SokobondHeuristic::of::<assembly::Assembly>(),
    SokobondHeuristic::of::<pattern::Pattern>(),
];
