//! Explains to the user why a level is unsolvable, once a search has proved that it is.

use super::{
    GoalShapes,
    dead_ends::{no_shape_fits, walled_off},
};
use crate::puzzles::sokobond::{
    level::{Element, Level},
    packed::{Board, Grid},
};

/// Gives the simplest cause that applies, with advice if another goal would suit the atoms.
pub(crate) fn why_unsolvable<const W: usize>(
    level: &Level,
    grid: &Grid<W>,
    start: &Board<W>,
    goal_shapes: &GoalShapes,
) -> String {
    let electrons = goal_shapes.electrons();
    let cause = if electrons % 2 == 1 {
        format!("the atoms have {electrons} electrons, and bonds take them in pairs")
    } else if !level.multiple && goal_shapes.spare_bonds() < 0 {
        "the atoms have too few electrons to make one molecule".into()
    } else if goal_shapes.all().is_some_and(<[_]>::is_empty) {
        let means = if level.mechanics().doublers { "" } else { " without a doubler" };
        format!("the atoms cannot use up their electrons on a grid{means}")
    } else if let Some(cell) = walled_off(grid, start).cells().next().map(|at| grid.cell(at)) {
        format!("the atom in row {}, column {} is walled off", cell.row + 1, cell.column + 1)
    } else if no_shape_fits(grid, goal_shapes) {
        "no finished molecule fits between the walls".into()
    } else {
        "the search ruled out every state that moves can reach".into()
    };
    let advice = "; the electrons would fit several molecules, which `v2 multiple` or `--goal several` allows";
    if would_make_several(level, goal_shapes) { cause + advice } else { cause }
}

fn would_make_several(level: &Level, as_one: &GoalShapes) -> bool {
    let bonding = level.drawn.atoms.values().filter(|&&atom| atom != Element::Helium).count();
    !level.multiple
        && GoalShapes::new(&Level { multiple: true, ..level.clone() })
            .all()
            // If there are too many shapes to list, the count of electrons decides.
            .map_or(as_one.spare_bonds() < 0, |all| all.iter().any(|it| it.atoms.len() < bonding))
}
