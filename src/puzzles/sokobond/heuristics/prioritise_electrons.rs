use super::{
    SokobondHeuristic,
    partner::{electrons_at_hand, rated},
};

pub(super) const HEURISTIC: SokobondHeuristic = SokobondHeuristic::new(
    "prioritise-electrons",
    "all of the level's electrons, less those that minimise-electrons counts; not admissible",
    |view| {
        let all: u32 = view.atoms().iter().map(|atom| u32::from(atom.element.electrons())).sum();
        rated(view, || all - electrons_at_hand(view))
    },
);
