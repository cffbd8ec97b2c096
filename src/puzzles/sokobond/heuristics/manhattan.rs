use super::{
    SokobondHeuristic,
    partner::{nearest_partner, rated},
};

pub(super) const HEURISTIC: SokobondHeuristic = SokobondHeuristic::new(
    "manhattan",
    "the distance to the nearest partner, less one; not admissible",
    |view| rated(view, || nearest_partner(view).map_or(0, |(_, distance)| distance - 1)),
);
