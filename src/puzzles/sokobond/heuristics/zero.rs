use super::{Rating, SokobondHeuristic};

pub(super) const HEURISTIC: SokobondHeuristic = SokobondHeuristic::lower_bound(
    "zero",
    "always 0, as a baseline; admissible for all mechanics",
    Rating::Zero,
);
