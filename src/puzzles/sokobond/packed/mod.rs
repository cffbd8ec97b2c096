//! The tuned path: a level as a [`Problem`] on bitboards of `W` words, with keys of `N` words.

pub(super) mod board;
mod grid;
mod key;
mod moves;
#[cfg(test)]
mod tests;

pub use crate::puzzles::bits::Bits;
pub(super) use crate::puzzles::cpu::Cpu;
pub use board::Board;
pub(super) use grid::Axis;
pub use grid::Grid;
use key::KeyFormat;
use moves::Mover;

use super::{
    analysis::{Blueprints, DeadEnds},
    level::{Direction, Level, Playfield},
};
use crate::search::{PackedState, Problem};

pub(super) struct Packed<const W: usize, const N: usize> {
    pub grid: Grid<W>,
    pub start: Board<W>,
    pub blueprints: Blueprints,
    format: KeyFormat,
    cpu: Cpu,
    dead_ends: Option<DeadEnds<W>>,
}

/// Evaluates `$work` on the level, packed in the smallest form that holds it.
macro_rules! with_packed {
    ($level:expr, |$packed:pat_param| $work:expr) => {{
        use $crate::puzzles::sokobond::packed::{Packed, words_for};
        // Every pair here is one more copy of each algorithm to compile.
        with_packed!($level, $packed, $work,
            (1, 1) => <1, 1>, (1, 2) => <1, 2>, (1, 3) => <1, 3>, (1, _) => <1, 6>,
            (..=4, ..=3) => <4, 3>, (_, ..=4) => <16, 4>, _ => <16, 10>)
    }};
    ($level:expr, $packed:pat_param, $work:expr, $($words:pat => <$board:literal, $key:literal>),*) => {{
        let field = $level.playfield();
        match words_for($level, &field) {
            $($words => {
                let $packed = Packed::<$board, $key>::new($level, &field);
                $work
            })*
        }
    }};
}
pub(super) use with_packed;

/// The words that a level needs for a set of cells, and for a key.
pub(super) fn words_for(level: &Level, field: &Playfield) -> (usize, usize) {
    (((field.rows * field.columns) as usize).div_ceil(64), KeyFormat::new(level, field).words())
}

impl<const W: usize, const N: usize> Packed<W, N> {
    pub fn new(level: &Level, field: &Playfield) -> Self {
        let (grid, format) = (Grid::new(level, field), KeyFormat::new(level, field));
        let mut start = Board::of(&level.drawn, &grid);
        start.bond_touching_atoms(&grid);
        let blueprints = Blueprints::new(level);
        Self { grid, start, blueprints, format, cpu: Cpu::detect(), dead_ends: None }
    }

    /// From now on, states that are shown to be lost are no successors.
    pub fn prune_dead_ends(&mut self) {
        self.dead_ends = Some(DeadEnds::new(&self.grid, &self.start, &self.blueprints));
    }

    /// Runs `inspect`, which should be `#[inline(always)]`, on the unpacked state.
    #[inline(always)]
    pub fn with_board<R>(&self, state: &[u64; N], inspect: impl FnOnce(&Board<W>) -> R) -> R {
        self.cpu.run::<W, _>(
            #[inline(always)]
            |cpu| inspect(&self.format.unpack(state, &self.grid, cpu)),
        )
    }

    /// The moves along a path of states.
    pub fn spell(&self, path: &[[u64; N]]) -> String {
        let controlled =
            |state| self.grid.cell(self.with_board(state, |board| board.controlled.first()));
        let cells: Vec<_> = path.iter().map(controlled).collect();
        // The controlled atom always goes the way of the move.
        let moves = cells.windows(2).flat_map(|step| {
            Direction::ALL.into_iter().filter(|&direction| step[0].toward(direction) == step[1])
        });
        moves.map(Direction::letter).collect()
    }

    #[inline(always)]
    fn try_move(&self, mover: &Mover<W>, heading: Direction, cpu: Cpu, out: &mut Vec<[u64; N]>) {
        let Some((next, arrived)) = mover.step(heading) else { return };
        if let Some(dead_ends) = &self.dead_ends
            && dead_ends.is_dead(&self.grid, &next, arrived)
        {
            return;
        }
        out.push(self.format.pack(&next, &self.grid, cpu));
    }
}

impl<const W: usize, const N: usize> Problem for Packed<W, N> {
    type State = [u64; N];

    fn initial(&self) -> [u64; N] {
        self.format.pack(&self.start, &self.grid, Cpu::PORTABLE)
    }

    #[inline(always)]
    fn is_goal(&self, state: &[u64; N]) -> bool {
        KeyFormat::is_won(state)
    }

    /// The molecules by formula and number of bonds, and then also the cells that they take up.
    /// Helium counts for neither.
    fn niches(&self, state: &[u64; N]) -> [u64; 2] {
        self.with_board(
            state,
            #[inline(always)]
            |board| {
                let (links, mut unseen, mut molecules) = (board.links(), board.bonding(), 0_u64);
                while unseen.any() {
                    let molecule = self.grid.connected(Bits::single(unseen.first()), links);
                    unseen ^= molecule;
                    let [ones, twos, fours] = *board.electrons();
                    let mut census = 0;
                    for plane in [ones, twos, fours, molecule] {
                        census = census << 8 | u64::from((plane & molecule).count());
                    }
                    let bonds = (links[0] & molecule).count() + (links[1] & molecule).count();
                    molecules =
                        molecules.wrapping_add([census << 8 | u64::from(bonds)].fingerprint());
                }
                [molecules, molecules ^ board.bonding().0.fingerprint()]
            },
        )
    }

    #[inline]
    fn successors(&self, state: &[u64; N], out: &mut Vec<[u64; N]>) {
        self.cpu.run::<W, _>(
            #[inline(always)]
            |cpu| {
                let board = self.format.unpack(state, &self.grid, cpu);
                let mover = Mover::new(&self.grid, &board);
                if W == 1 {
                    // Written out, so that each heading is compiled with its own shifts.
                    self.try_move(&mover, Direction::Up, cpu, out);
                    self.try_move(&mover, Direction::Left, cpu, out);
                    self.try_move(&mover, Direction::Right, cpu, out);
                    self.try_move(&mover, Direction::Down, cpu, out);
                } else {
                    for heading in Direction::ALL {
                        self.try_move(&mover, heading, cpu, out);
                    }
                }
            },
        );
    }
}
