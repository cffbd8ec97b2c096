//! Whether a molecule can slide to a splitter or a rotator. If not, its bonds are permanent.
//!
//! Other atoms only block it or add to it, so on an empty floor it gets everywhere that it ever can.

use crate::puzzles::sokobond::{
    level::{Direction, Modifier},
    packed::{Axis, Bits, Board, Grid},
};

/// Places are those of the molecule's first atom.
#[inline(never)]
pub(super) fn may_change_shape<const W: usize>(
    grid: &Grid<W>,
    board: &Board<W>,
    molecule: Bits<W>,
) -> bool {
    let (first, links) = (molecule.first(), board.links());
    let (mut moves, mut changes) = ([Bits::EMPTY; 4], Bits::EMPTY);
    for heading in Direction::ALL {
        let (axis, ahead) = (Axis::swept_by(heading), grid.open_toward(heading));
        let places = |atom: u32, cells: Bits<W>| cells.offset(first as i32 - atom as i32);
        let any_of = |atoms: Bits<W>, cells| {
            atoms.cells().fold(Bits::EMPTY, |all, atom| all | places(atom, cells))
        };
        let driven = if molecule.meets(board.controlled) {
            any_of(board.controlled, ahead)
        } else if molecule.meets(board.open) {
            // Whatever bonds with it may pull it any way.
            !Bits::EMPTY
        } else {
            any_of(
                molecule & !grid.shift(molecule & ahead, heading),
                grid.open_toward(heading.opposite()),
            )
        };
        moves[heading as usize] = driven & !any_of(molecule, !ahead);
        // A splitter only weakens a double bond, which then pulls both its ends.
        let bonds = links[axis as usize] & molecule;
        let [_, twos, fours] = *board.orders(axis);
        let [splitting, rotating] =
            [Modifier::Splitter, Modifier::Rotator].map(|it| grid.sweeping(it, heading));
        let has_room = ahead | ahead >> grid.stride(axis);
        changes |= driven
            & (any_of(bonds & !(twos | fours), splitting & has_room)
                | any_of(bonds, rotating & has_room));
        changes |= moves[heading as usize] & any_of(bonds, splitting);
    }
    let (mut places, mut before) = (Bits::single(first), Bits::EMPTY);
    while places != before && !places.meets(changes) {
        before = places;
        for heading in Direction::ALL {
            places |= grid.shift(places & moves[heading as usize], heading);
        }
    }
    places.meets(changes)
}
