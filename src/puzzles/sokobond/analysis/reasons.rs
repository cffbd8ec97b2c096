//! Explains to the user why a level is unsolvable, once a search has proved that it is.

use super::{GoalShapes, floor::Floor};
use crate::puzzles::sokobond::{
    level::{Element, Level},
    packed::Grid,
};

/// The simplest cause that holds, with advice if another goal would suit the atoms.
pub(crate) fn why_unsolvable<const W: usize>(
    level: &Level,
    grid: &Grid<W>,
    goal_shapes: &GoalShapes,
) -> String {
    let floor = Floor::new(grid);
    let none_fits =
        goal_shapes.all().is_some_and(|all| all.iter().all(|it| !floor.places_of(it).any()));
    cause(level, goal_shapes, none_fits)
        + if would_make_several(level, goal_shapes) {
            "; the electrons would fit several molecules, which `v2 multiple` or `--goal several` allows"
        } else {
            ""
        }
}

fn cause(level: &Level, goal_shapes: &GoalShapes, none_fits: bool) -> String {
    let (start, electrons) = (level.start(), goal_shapes.electrons());
    let within_reach = level.floor_around([start.controlled]);
    let mut atoms = start.atoms.keys();
    let walled_off =
        atoms.find(|cell| !within_reach.contains(cell) && start.free_electrons(**cell) > 0);
    if electrons % 2 == 1 {
        format!("the atoms have {electrons} electrons, and bonds take them in pairs")
    } else if !level.multiple && goal_shapes.spare_bonds() < 0 {
        "the atoms have too few electrons to make one molecule".into()
    } else if goal_shapes.all().is_some_and(<[_]>::is_empty) {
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

fn would_make_several(level: &Level, as_one: &GoalShapes) -> bool {
    let bonding = level.drawn.atoms.values().filter(|&&atom| atom != Element::Helium).count();
    !level.multiple
        && GoalShapes::new(&Level { multiple: true, ..level.clone() })
            .all()
            // If there are too many shapes to list, the count of electrons decides.
            .map_or(as_one.spare_bonds() < 0, |all| all.iter().any(|it| it.atoms.len() < bonding))
}
