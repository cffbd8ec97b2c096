//! Three simple, inadmissible heuristics about the controlled molecule *M* and its nearest partner.

use crate::{
    puzzles::sokobond::{Atom, SokobondHeuristic, View},
    search::Estimate,
};

pub(super) const MANHATTAN: SokobondHeuristic = SokobondHeuristic::new(
    "manhattan",
    "the distance to the nearest partner, less one; not admissible",
    |view| rated(view, || nearest_partner(view).map_or(0, |(_, distance)| distance - 1)),
);

pub(super) const PRIORITISE_ELECTRONS: SokobondHeuristic = SokobondHeuristic::new(
    "prioritise-electrons",
    "all of the level's electrons, less those that minimise-electrons counts; not admissible",
    |view| {
        let all: u32 = view.atoms().iter().map(|atom| u32::from(atom.element.electrons())).sum();
        rated(view, || all - electrons_at_hand(view))
    },
);

pub(super) const MINIMISE_ELECTRONS: SokobondHeuristic = SokobondHeuristic::new(
    "minimise-electrons",
    "the free electrons of the controlled molecule and its nearest partner's; not admissible",
    |view| rated(view, || electrons_at_hand(view)),
);

/// `value`, except that a won state is best and one in which *M* has closed too early is worst.
fn rated(view: &View<'_>, value: impl FnOnce() -> u32) -> Estimate {
    let mut own = view.molecule(view.controlled().molecule);
    let may_recover = view.mechanics().splitters || view.mechanics().multiple;
    if view.is_won() {
        Estimate(0)
    } else if !may_recover && own.clone().count() >= 2 && own.all(|atom| atom.free_electrons == 0) {
        Estimate::WORST
    } else {
        Estimate(value())
    }
}

/// The atom outside *M* with a free electron that is nearest to one of *M*'s, and its distance.
fn nearest_partner<'a>(view: &'a View<'_>) -> Option<(&'a Atom, u32)> {
    let own = view.molecule(view.controlled().molecule);
    let closed = own.clone().all(|atom| atom.free_electrons == 0);
    let hands = own.filter(|atom| closed || atom.free_electrons > 0);
    (view.atoms().iter())
        .filter(|atom| atom.free_electrons > 0 && atom.molecule != view.controlled().molecule)
        .filter_map(|atom| {
            Some((atom, hands.clone().map(|hand| hand.cell.distance(atom.cell)).min()?))
        })
        .min_by_key(|&(_, distance)| distance)
}

/// The free electrons of *M* and of the nearest partner's molecule.
fn electrons_at_hand(view: &View<'_>) -> u32 {
    let free = |atom: &Atom| -> u32 {
        view.molecule(atom.molecule).map(|member| u32::from(member.free_electrons)).sum()
    };
    free(view.controlled()) + nearest_partner(view).map_or(0, |(partner, _)| free(partner))
}
