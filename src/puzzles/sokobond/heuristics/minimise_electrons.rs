use super::{
    SokobondHeuristic,
    partner::{electrons_at_hand, rated},
};

pub(super) const HEURISTIC: SokobondHeuristic = SokobondHeuristic::new(
    "minimise-electrons",
    "the free electrons of the controlled molecule and its nearest partner's; not admissible",
    |view| rated(view, || electrons_at_hand(view)),
);
