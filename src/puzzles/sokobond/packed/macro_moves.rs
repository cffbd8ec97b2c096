//! Where the controlled molecule can go without changing anything else, for all places at once.
//!
//! A move is *quiet* if it pushes nothing, makes no bond and sweeps no modifier. A leap is a shortest
//! stroll of quiet moves and then one move that is not. A place is the cell of the molecule's first atom.

use super::{Axis, Bits, Board, Grid};
use crate::puzzles::sokobond::level::{Direction, Modifier};

pub(super) struct Stroll<'a, const W: usize> {
    grid: &'a Grid<W>,
    /// The molecule with its first atom in cell 0, and all else.
    carried: Board<W>,
    others: Board<W>,
    /// For each heading, the places from which that move is quiet.
    quiet: [Bits<W>; 4],
    /// And those from which it is not, and may be legal.
    eventful: [Bits<W>; 4],
    seen: Bits<W>,
    /// The places that the longest strolls so far have got to.
    pub front: Bits<W>,
}

impl<'a, const W: usize> Stroll<'a, W> {
    #[inline(always)]
    pub fn new(grid: &'a Grid<W>, board: &Board<W>) -> Self {
        let molecule = board.molecules_of(board.controlled, grid);
        let (mut carried, mut others, place) = (*board, *board, molecule.first());
        carried.map_planes(
            #[inline(always)]
            |plane| (plane & molecule).offset(-(place as i32)),
        );
        others.map_planes(
            #[inline(always)]
            |plane| plane & !molecule,
        );
        let (links, inviting) = (carried.links(), grid.spread(others.open));
        let (mut blocked, mut disturbs, mut sweeps) =
            ([Bits::EMPTY; 4], [Bits::EMPTY; 4], [Bits::EMPTY; 4]);
        for atom in carried.atoms.cells() {
            let back = -(atom as i32);
            let stirring = if carried.open.has(atom) { inviting } else { others.atoms };
            for heading in Direction::ALL {
                let way = heading as usize;
                blocked[way] |= (!grid.open_toward(heading)).offset(back);
                disturbs[way] |=
                    grid.shift(stirring | others.atoms, heading.opposite()).offset(back);
                if links[Axis::swept_by(heading) as usize].has(atom) {
                    for modifier in Modifier::ALL {
                        sweeps[way] |= grid.sweeping(modifier, heading).offset(back);
                    }
                }
            }
        }
        let (mut quiet, mut eventful) = ([Bits::EMPTY; 4], [Bits::EMPTY; 4]);
        for way in 0..4 {
            quiet[way] = !(blocked[way] | disturbs[way] | sweeps[way]);
            // A modifier can free an atom that faces a wall, or turn it aside.
            eventful[way] = disturbs[way] & !blocked[way] | sweeps[way];
        }
        let front = Bits::single(place);
        Self { grid, carried, others, quiet, eventful, seen: front, front }
    }

    /// If more than `most` moves can end the stroll, makes every move end it.
    #[inline(always)]
    pub fn cut_short_if_over(&mut self, most: u32) {
        let (start, mut ends) = (self.front, 0);
        while self.front.any() {
            self.advance();
        }
        for eventful in self.eventful {
            ends += (eventful & self.seen).count();
        }
        (self.front, self.seen) = (start, start);
        if ends > most {
            for (eventful, quiet) in self.eventful.iter_mut().zip(&mut self.quiet) {
                *eventful |= std::mem::replace(quiet, Bits::EMPTY);
            }
        }
    }

    /// The places of the front from which this move is not quiet.
    #[inline(always)]
    pub fn events(&self, heading: Direction) -> Bits<W> {
        self.front & self.eventful[heading as usize]
    }

    /// Takes the front one move further.
    #[inline(always)]
    pub fn advance(&mut self) {
        let mut next = Bits::EMPTY;
        for heading in Direction::ALL {
            next |= self.grid.shift(self.front & self.quiet[heading as usize], heading);
        }
        self.front = next & !self.seen;
        self.seen |= next;
    }

    /// The places from which a quiet move this way leads to `place`: one or none.
    pub fn before(&self, place: Bits<W>, heading: Direction) -> Bits<W> {
        self.grid.shift(place, heading.opposite()) & self.quiet[heading as usize]
    }

    /// The board with the molecule at `place`, and the molecule's cells.
    #[inline(always)]
    pub fn board_at(&self, place: u32) -> (Board<W>, Bits<W>) {
        let mut board = self.carried;
        board.map_planes(
            #[inline(always)]
            |plane| plane.offset(place as i32),
        );
        let molecule = board.atoms;
        board.merge(&self.others);
        (board, molecule)
    }
}
