//! The move generator on bitboards.
//!
//! Unless a bond sweeps a rotator, all moving atoms have one heading, the order in which the rules
//! visit them cannot matter, and the move is a few flood fills. Only rotators, and doublers that
//! compete for an electron, need the walk through a queue.

use std::cell::Cell;

use arrayvec::ArrayVec;

use super::{
    Axis, Bits, Board, Grid,
    board::{read, write},
};
use crate::puzzles::sokobond::level::{Contests, Direction, MOST_ATOMS, Modifier};

/// A board, with the data that its four moves share.
pub(super) struct MoveGenerator<'a, const W: usize> {
    grid: &'a Grid<W>,
    pub board: &'a Board<W>,
    links: [Bits<W>; 2],
    molecule: Bits<W>,
    depended_on_order: Cell<bool>,
}

impl<'a, const W: usize> MoveGenerator<'a, W> {
    #[inline(always)]
    pub fn new(grid: &'a Grid<W>, board: &'a Board<W>) -> Self {
        Self::with_molecule(grid, board, board.molecules_of(board.controlled, grid))
    }

    /// As [`Self::new`], when the controlled molecule is already known.
    #[inline(always)]
    pub fn with_molecule(grid: &'a Grid<W>, board: &'a Board<W>, molecule: Bits<W>) -> Self {
        Self { grid, board, links: board.links(), molecule, depended_on_order: Cell::new(false) }
    }

    /// Whether the last move, legal or not, may have turned on the order in which the rules take
    /// atoms and bonds. Any other move has the mirrored outcome on a mirrored board.
    #[inline(always)]
    pub fn depended_on_order(&self) -> bool {
        self.depended_on_order.get()
    }

    /// The board after a legal move, and where the atoms that it changed are now. A move that only
    /// slides the controlled molecule changes none, as the opposite move undoes it.
    #[inline(always)]
    pub fn step(&self, heading: Direction) -> Option<(Board<W>, Bits<W>)> {
        if W <= 4 { self.slide_and_bond(heading) } else { self.step_by_call(heading) }
    }

    /// As [`Self::step`] but not inlined, for wide boards and cold code, since each copy is large.
    #[inline(never)]
    pub fn step_by_call(&self, heading: Direction) -> Option<(Board<W>, Bits<W>)> {
        self.slide_and_bond(heading)
    }

    #[inline(always)]
    fn slide_and_bond(&self, heading: Direction) -> Option<(Board<W>, Bits<W>)> {
        self.depended_on_order.set(false);
        let (mut next, mut arrived) = self.slide(heading)?;
        let pairs = next.willing_pairs(self.grid);
        if !(pairs[0] | pairs[1]).any() {
            return Some((next, arrived));
        }
        arrived |= next.controlled;
        if next.bond(pairs, self.grid, self.grid.contests) {
            if self.grid.contests == Contests::Forbid {
                return None;
            }
            self.depended_on_order.set(true);
        }
        Some((next, arrived))
    }

    /// The slow path. The order of the queue can matter only if the molecule has a ring.
    #[inline(always)]
    fn through_queue(&self, heading: Direction) -> Option<(Board<W>, Bits<W>)> {
        let bonds =
            (self.links[0] & self.molecule).count() + (self.links[1] & self.molecule).count();
        let mut by_order = bonds >= self.molecule.count();
        let moved = walk_queue(self.grid, self.board, heading, &mut by_order);
        self.depended_on_order.set(by_order);
        moved
    }

    #[inline(always)]
    fn slide(&self, heading: Direction) -> Option<(Board<W>, Bits<W>)> {
        let Self { grid, board, mut links, molecule, .. } = *self;
        let axis = Axis::swept_by(heading);
        let swept = |modifier| self.links[axis as usize] & grid.sweeping(modifier, heading);
        let [_, twos, fours] = *board.orders(axis);
        let cut = swept(Modifier::Splitter) & !(twos | fours);
        links[axis as usize] ^= cut;
        let mut moving = if cut.any() { grid.connected(board.controlled, links) } else { molecule };
        loop {
            if swept(Modifier::Rotator).meets(moving) {
                return self.through_queue(heading);
            }
            if moving.meets(!grid.open_toward(heading)) {
                return None;
            }
            let pushed = grid.shift(moving, heading) & board.atoms & !moving;
            if !pushed.any() {
                break;
            }
            moving = grid.connected(moving | pushed, links);
        }
        let mut next = *board;
        let carried = grid.bonds_at(moving, axis);
        let (split, doubled) =
            (swept(Modifier::Splitter) & carried, swept(Modifier::Doubler) & carried);
        if (split | doubled).any() {
            if doubled.count() > 1 {
                return self.through_queue(heading);
            }
            next.weaken(split, axis, grid);
            next.strengthen(doubled, axis, grid);
        }
        next.map_planes(
            #[inline(always)]
            |plane| plane & !moving | grid.shift(plane & moving, heading),
        );
        // An atom that a splitter has cut loose stays where it was.
        let cut_off = (split | split << grid.stride(axis)) & !moving;
        let only_slides = moving == molecule && !(split | doubled).any();
        Some((next, if only_slides { Bits::EMPTY } else { grid.shift(moving, heading) | cut_off }))
    }
}

/// Makes a move atom by atom, as steps 1 to 4 in `rules.rs` do.
#[inline(never)]
fn walk_queue<const W: usize>(
    grid: &Grid<W>,
    board: &Board<W>,
    first_heading: Direction,
    by_order: &mut bool,
) -> Option<(Board<W>, Bits<W>)> {
    let mut walk = Walk {
        grid,
        next: *board,
        unhandled: board.links(),
        headed: [Bits::EMPTY; 4],
        moving: Bits::EMPTY,
        queue: SmallList::new(),
        to_double: SmallList::new(),
        turned: SmallList::new(),
    };
    walk.head(board.controlled.first(), first_heading)?;
    let (mut pulled, mut checked) = (0, 0);
    while checked < walk.queue.len() {
        while pulled < walk.queue.len() {
            let (atom, heading) = walk.queue[pulled];
            for side in Direction::ALL {
                walk.pull(atom.into(), heading, side)?;
            }
            pulled += 1;
        }
        let (atom, heading) = walk.queue[checked];
        let ahead = walk.beside(atom.into(), heading);
        if (board.atoms & !walk.moving).has(ahead) {
            *by_order = true;
            walk.head(ahead, heading)?;
        }
        checked += 1;
    }
    *by_order |= walk.to_double.len() > 1;
    walk.finish()
}

/// Each atom owns at most one bond per axis, which bounds these lists.
type SmallList<T> = ArrayVec<T, { 2 * MOST_ATOMS }>;

struct Walk<'a, const W: usize> {
    grid: &'a Grid<W>,
    next: Board<W>,
    unhandled: [Bits<W>; 2],
    headed: [Bits<W>; 4],
    moving: Bits<W>,
    queue: SmallList<(u16, Direction)>,
    to_double: SmallList<(u16, Axis)>,
    /// Where each bond that a rotator turns will lie, and its order.
    turned: SmallList<(u16, Axis, u8)>,
}

impl<const W: usize> Walk<'_, W> {
    #[inline(always)]
    fn beside(&self, cell: u32, side: Direction) -> u32 {
        let columns = self.grid.columns as i32;
        cell.wrapping_add_signed([-columns, -1, 1, columns][side as usize])
    }

    /// A heading is never taken back, so one that points at a wall fails the move at once.
    #[inline(always)]
    fn head(&mut self, atom: u32, heading: Direction) -> Option<()> {
        if self.moving.has(atom) {
            return self.headed[heading as usize].has(atom).then_some(());
        }
        self.moving |= Bits::single(atom);
        self.headed[heading as usize] |= Bits::single(atom);
        self.queue.push((atom as u16, heading));
        self.grid.open_toward(heading).has(atom).then_some(())
    }

    #[inline(always)]
    fn pull(&mut self, atom: u32, heading: Direction, side: Direction) -> Option<()> {
        let (grid, axis) = (self.grid, Axis::along(side));
        let backward = matches!(side, Direction::Up | Direction::Left);
        let own = Bits::single(atom);
        let bit =
            self.unhandled[axis as usize] & if backward { grid.shift(own, side) } else { own };
        if !bit.any() {
            return Some(());
        }
        self.unhandled[axis as usize] ^= bit;
        let other = self.beside(atom, side);
        if axis == Axis::swept_by(heading) {
            let order = || read(self.next.orders(axis), atom.min(other));
            if bit.meets(grid.sweeping(Modifier::Rotator, heading)) {
                let lands = atom.min(self.beside(atom, heading));
                self.turned.push((lands as u16, Axis::along(heading), order()));
                return self.head(other, side.opposite());
            } else if bit.meets(grid.sweeping(Modifier::Splitter, heading)) {
                let breaks = order() == 1;
                self.next.weaken(bit, axis, grid);
                if breaks {
                    return Some(());
                }
            } else if bit.meets(grid.sweeping(Modifier::Doubler, heading)) {
                self.to_double.push((atom.min(other) as u16, axis));
            }
        }
        self.head(other, heading)
    }

    #[inline(always)]
    fn finish(&mut self) -> Option<(Board<W>, Bits<W>)> {
        let (grid, moving, mut next) = (self.grid, self.moving, self.next);
        let [up, left, right, down] = self.headed;
        let ends = [up >> grid.columns, left >> 1, right << 1, down << grid.columns];
        let collide = (ends[0] | ends[1]).meets(ends[2] | ends[3])
            || (ends[0] & ends[1] | ends[2] & ends[3]).any();
        if collide || (ends[0] & down | ends[1] & right).any() {
            return None;
        }
        for &(cell, axis) in &self.to_double {
            next.strengthen(Bits::single(cell.into()), axis, grid);
        }
        // A bond whose ends part ways is a turned one: lift it off, and put it down afterward.
        for axis in Axis::BOTH {
            let alike = |headed: Bits<W>| headed & headed >> grid.stride(axis);
            let stays = !moving | alike(up) | alike(left) | alike(right) | alike(down);
            for plane in next.orders_mut(axis) {
                *plane &= stays;
            }
        }
        next.map_planes(
            #[inline(always)]
            |plane| {
                let sideways = (plane & left) >> 1 | (plane & right) << 1;
                plane & !moving
                    | sideways
                    | (plane & up) >> grid.columns
                    | (plane & down) << grid.columns
            },
        );
        for &(cell, axis, order) in &self.turned {
            write(next.orders_mut(axis), cell.into(), order);
        }
        Some((next, ends[0] | ends[1] | ends[2] | ends[3]))
    }
}
