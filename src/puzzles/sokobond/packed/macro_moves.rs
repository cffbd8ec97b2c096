//! Macro-moves (the setting `leaps`), found by a breadth-first flood fill on bitboards.
//!
//! A move is *quiet* if it pushes nothing, makes no bond and sweeps no modifier. A macro-move is a
//! shortest run of quiet moves and then one other move. A molecule's place is its first cell.

use super::{Axis, Bits, Board, Grid};
use crate::puzzles::sokobond::level::{Direction, Modifier};

pub(super) struct MacroMoves<'a, const W: usize> {
    grid: &'a Grid<W>,
    /// The controlled molecule, shifted so that its first atom is in cell 0.
    carried: Board<W>,
    others: Board<W>,
    /// For each heading, the places from which that move is quiet.
    quiet: [Bits<W>; 4],
    /// For each heading, the places from which that move is not quiet and may be legal.
    eventful: [Bits<W>; 4],
    seen: Bits<W>,
    /// The places that the flood fill reached last.
    pub frontier: Bits<W>,
}

impl<'a, const W: usize> MacroMoves<'a, W> {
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
        let (links, bond_sites) = (carried.links(), grid.spread(others.open));
        let (mut blocked, mut disturbs, mut sweeps) =
            ([Bits::EMPTY; 4], [Bits::EMPTY; 4], [Bits::EMPTY; 4]);
        for atom in carried.atoms.cells() {
            let back = -(atom as i32);
            let triggers = if carried.open.has(atom) { bond_sites } else { others.atoms };
            for heading in Direction::ALL {
                let way = heading as usize;
                blocked[way] |= (!grid.open_toward(heading)).offset(back);
                disturbs[way] |=
                    grid.shift(triggers | others.atoms, heading.opposite()).offset(back);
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
        let frontier = Bits::single(place);
        Self { grid, carried, others, quiet, eventful, seen: frontier, frontier }
    }

    /// Falls back to single moves if there are more than `most` macro-moves.
    #[inline(always)]
    pub fn cut_short_if_over(&mut self, most: u32) {
        let (start, mut ends) = (self.frontier, 0);
        while self.frontier.any() {
            self.advance();
        }
        for eventful in self.eventful {
            ends += (eventful & self.seen).count();
        }
        (self.frontier, self.seen) = (start, start);
        if ends > most {
            for (eventful, quiet) in self.eventful.iter_mut().zip(&mut self.quiet) {
                *eventful |= std::mem::replace(quiet, Bits::EMPTY);
            }
        }
    }

    /// The places of the frontier from which this move is not quiet.
    #[inline(always)]
    pub fn events(&self, heading: Direction) -> Bits<W> {
        self.frontier & self.eventful[heading as usize]
    }

    /// Advances the frontier by one quiet move.
    #[inline(always)]
    pub fn advance(&mut self) {
        let mut next = Bits::EMPTY;
        for heading in Direction::ALL {
            next |= self.grid.shift(self.frontier & self.quiet[heading as usize], heading);
        }
        self.frontier = next & !self.seen;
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
