//! A pattern database: the exact distances in an abstraction of the level without loose helium.
//!
//! Helium can block a move, which only makes an answer longer. It can also pass a push across a
//! straight gap. So an abstract move may first fill gaps between atoms with as much helium as the
//! level has. Every real move is then an abstract move too, and the distances are admissible.

use arrayvec::ArrayVec;

use super::{Axis, Bits, Board, MoveGenerator, Packed, words_for};
use crate::{
    puzzles::sokobond::level::{Direction, Element, Level},
    search::{Budget, Estimate, Problem, StateStore, Stop, space::Space},
};

/// With more atoms, there are too many ways to fill their gaps.
const MOST_ATOMS: usize = 10;
const KEY_WORDS: usize = 2;

type Key = [u64; KEY_WORDS];

/// The true distances to a win in a level from which all helium but the controlled atom is taken.
pub struct PatternDatabase<const W: usize> {
    problem: Abstraction<W>,
    states: StateStore<Key>,
    distances: Vec<Estimate>,
}

struct Abstraction<const W: usize> {
    packed: Packed<W, KEY_WORDS>,
    /// The number of helium atoms that the abstraction removed.
    heliums: u32,
}

impl<const W: usize> PatternDatabase<W> {
    pub(crate) fn new(
        level: &Level,
        most_states: usize,
        budget: &mut Budget,
    ) -> Result<Option<Self>, Stop> {
        let (field, mut bare) = (level.playfield(), level.clone());
        bare.drawn.atoms.retain(|&cell, &mut element| {
            element != Element::Helium || cell == level.drawn.controlled
        });
        let heliums = (level.drawn.atoms.len() - bare.drawn.atoms.len()) as u32;
        if heliums == 0
            || bare.drawn.atoms.len() > MOST_ATOMS
            || words_for(&bare, &field).1 > KEY_WORDS
        {
            return Ok(None);
        }
        let mut packed = Packed::new(&bare, &field);
        packed.prune_dead_ends();
        packed.merge_mirror_images(&bare);
        let problem = Abstraction { packed, heliums };
        Ok(Space::enumerate_up_to(&problem, most_states, budget)?.map(|(space, states)| {
            let distance = |state| space.distance(state).map_or(Estimate::WORST, Estimate);
            Self { problem, states, distances: space.states().map(distance).collect() }
        }))
    }

    /// A lower bound for a position of the real level, and the worst rating for one that is lost. It
    /// is the same for the position's mirror images.
    #[inline(always)]
    pub fn estimate(&self, board: &Board<W>) -> Estimate {
        let (packed, bare) = (&self.problem.packed, without_helium(board));
        match self.states.find(&packed.key(&bare)) {
            Some(state) => self.distances[state.index()],
            None => self.unlisted(&bare),
        }
    }

    /// The table leaves out states that are lost, and those that only follow a win.
    #[cold]
    fn unlisted(&self, bare: &Board<W>) -> Estimate {
        if self.problem.packed.is_dead(bare, bare.atoms) { Estimate::WORST } else { Estimate(0) }
    }
}

#[inline(always)]
fn without_helium<const W: usize>(board: &Board<W>) -> Board<W> {
    Board { atoms: board.bonding() | board.controlled, ..*board }
}

impl<const W: usize> Abstraction<W> {
    /// The stretches of floor from an atom to the next one on `side` that the helium could fill.
    fn gaps(&self, board: &Board<W>, side: Direction) -> impl Iterator<Item = Bits<W>> {
        let grid = &self.packed.grid;
        board.atoms.cells().filter_map(move |atom| {
            let (mut at, mut gap) = (Bits::single(atom), Bits::EMPTY);
            while at.meets(grid.open_toward(side)) && gap.count() <= self.heliums {
                at = grid.shift(at, side);
                if at.meets(board.atoms) {
                    return gap.any().then_some(gap);
                }
                gap |= at;
            }
            None
        })
    }

    /// Makes the move with each choice among `gaps` filled, by at most `heliums` atoms.
    fn try_filled(
        &self,
        board: &Board<W>,
        gaps: &[Bits<W>],
        heliums: u32,
        heading: Direction,
        out: &mut Vec<Key>,
    ) {
        if self.try_move(board, heading, out) {
            for mirror in &self.packed.mirrors.all {
                self.try_move(
                    &mirror.board(board, &self.packed.grid),
                    mirror.heading(heading),
                    out,
                );
            }
        }
        for (place, &gap) in gaps.iter().enumerate() {
            if gap.count() <= heliums && !gap.meets(board.atoms) {
                let filled = Board { atoms: board.atoms | gap, ..*board };
                self.try_filled(&filled, &gaps[place + 1..], heliums - gap.count(), heading, out);
            }
        }
    }

    /// Appends the successor, and tells whether it depended on the rules' tie-breaking order.
    #[inline(never)]
    fn try_move(&self, board: &Board<W>, heading: Direction, out: &mut Vec<Key>) -> bool {
        let mover = MoveGenerator::new(&self.packed.grid, board);
        if let Some((next, arrived)) = mover.step_by_call(heading)
            && !self.packed.is_dead(&next, arrived)
        {
            let key = self.packed.key(&without_helium(&next));
            if !out.contains(&key) {
                out.push(key);
            }
        }
        mover.depended_on_order()
    }
}

impl<const W: usize> Problem for Abstraction<W> {
    type State = Key;

    fn initial(&self) -> Key {
        self.packed.initial()
    }

    fn is_goal(&self, state: &Key) -> bool {
        self.packed.is_goal(state)
    }

    fn successors(&self, state: &Key, out: &mut Vec<Key>) {
        let board = self.packed.board(state);
        let mut gaps: ArrayVec<_, { 2 * MOST_ATOMS }> =
            self.gaps(&board, Direction::Right).collect();
        let across = gaps.len();
        gaps.extend(self.gaps(&board, Direction::Down));
        for heading in Direction::ALL {
            // Only a rotator sends an atom across the way of the move.
            let gaps = match Axis::along(heading) {
                _ if self.packed.grid.mechanics.rotators => &gaps[..],
                Axis::Across => &gaps[..across],
                Axis::Down => &gaps[across..],
            };
            self.try_filled(&board, gaps, self.heliums, heading, out);
        }
    }
}
