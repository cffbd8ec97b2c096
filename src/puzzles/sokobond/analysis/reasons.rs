//! Why a level that is known to have no answer has none.

use super::{Blueprints, floor::Floor};
use crate::puzzles::sokobond::{
    level::{Element, Level},
    packed::Grid,
};

/// The simplest cause that holds, with advice if another goal would suit the atoms.
pub(crate) fn why_unsolvable<const W: usize>(
    level: &Level,
    grid: &Grid<W>,
    blueprints: &Blueprints,
) -> String {
    let floor = Floor::new(grid);
    let none_fits =
        blueprints.all().is_some_and(|all| all.iter().all(|it| !floor.places_of(it).any()));
    cause(level, blueprints, none_fits)
        + if would_make_several(level, blueprints) {
            "; the electrons would fit several molecules, which `v2 multiple` or `--goal several` allows"
        } else {
            ""
        }
}

fn cause(level: &Level, blueprints: &Blueprints, none_fits: bool) -> String {
    let (start, electrons) = (level.start(), blueprints.electrons());
    let within_reach = level.floor_around([start.controlled]);
    let mut atoms = start.atoms.keys();
    let walled_off =
        atoms.find(|cell| !within_reach.contains(cell) && start.free_electrons(**cell) > 0);
    if electrons % 2 == 1 {
        format!("the atoms have {electrons} electrons, and bonds take them in pairs")
    } else if !level.multiple && blueprints.spare_bonds() < 0 {
        "the atoms have too few electrons to make one molecule".into()
    } else if blueprints.all().is_some_and(<[_]>::is_empty) {
        let means = if level.mechanics().doublers { "" } else { " without a doubler" };
        format!("the atoms cannot use up their electrons on a grid{means}")
    } else if let Some(cell) = walled_off {
        format!("the atom in row {}, column {} is walled off", cell.row + 1, cell.column + 1)
    } else if none_fits {
        "no finished molecule fits between the walls".into()
    } else {
        "the search ruled out every state that moves can reach".into()
    }
}

fn would_make_several(level: &Level, as_one: &Blueprints) -> bool {
    let bonding = level.drawn.atoms.values().filter(|&&atom| atom != Element::Helium).count();
    !level.multiple
        && Blueprints::new(&Level { multiple: true, ..level.clone() })
            .all()
            // Where the shapes are too many to list, counting has to tell.
            .map_or(as_one.spare_bonds() < 0, |all| all.iter().any(|it| it.atoms.len() < bonding))
}
