//! A level as a search [`Problem`], on bitboards of `W` words and with states of `N` words.

pub(super) mod board;
mod grid;
mod key;
mod macro_moves;
mod mirror;
mod moves;
mod path;
mod pattern_database;
#[cfg(test)]
mod tests;

pub use crate::search::tuned::Bits;
pub(super) use crate::search::tuned::Cpu;
pub use board::Board;
pub(super) use grid::Axis;
pub use grid::Grid;
use key::KeyFormat;
use macro_moves::MacroMoves;
use mirror::Mirrors;
use moves::MoveGenerator;
pub use pattern_database::PatternDatabase;

use super::{
    analysis::{DeadEnds, GoalShapes},
    level::{Direction, Level, Playfield},
};
use crate::search::{PackedState, Problem};

/// A state with more macro-moves (leaps) than this gets single moves. Most of so many would
/// overshoot the answer's length, so it is better to consult the heuristic after every move.
const MOST_LEAPS: u32 = 20;

/// With more atoms to bond than this, walks are short, and finding them costs more than it saves.
const MOST_OPEN_ATOMS_FOR_LEAPS: u32 = 9;

pub(super) struct Packed<const W: usize, const N: usize> {
    pub grid: Grid<W>,
    pub start: Board<W>,
    pub goal_shapes: GoalShapes,
    format: KeyFormat,
    cpu: Cpu,
    dead_ends: Option<DeadEnds<W>>,
    mirrors: Mirrors,
}

/// Evaluates `$work` on the level, packed in the smallest form that holds it.
macro_rules! with_packed {
    ($level:expr, |$packed:pat_param| $work:expr) => {{
        use $crate::puzzles::sokobond::packed::{Packed, words_for};
        // Every pair here is one more copy of each algorithm to compile.
        with_packed!($level, $packed, $work,
            (1, 1) => <1, 1>, (1, 2) => <1, 2>, (..=2, ..=3) => <2, 3>, (..=2, ..=5) => <2, 5>,
            (..=4, ..=3) => <4, 3>, (..=4, ..=7) => <4, 7>, (_, ..=4) => <16, 4>, _ => <16, 10>)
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
        start.bond(start.willing_pairs(&grid), &grid, level.contests.at_the_start());
        let goal_shapes = GoalShapes::new(level);
        Self {
            grid,
            start,
            goal_shapes,
            format,
            cpu: Cpu::detect(),
            dead_ends: None,
            mirrors: Mirrors::default(),
        }
    }

    /// From now on, states that are shown to be lost are no successors.
    pub fn prune_dead_ends(&mut self) {
        self.dead_ends = Some(DeadEnds::new(&self.grid, &self.start, &self.goal_shapes));
    }

    /// From now on, one state stands for all its mirror images.
    pub fn merge_mirror_images(&mut self, level: &Level) {
        self.mirrors = Mirrors::of(level, &self.grid, &self.start);
    }

    /// Undoes [`Self::merge_mirror_images`].
    pub fn part_mirror_images(&mut self) {
        self.mirrors = Mirrors::default();
    }

    pub fn has_mirror_images(&self) -> bool {
        !self.mirrors.all.is_empty()
    }

    /// The states that this one stands for.
    pub fn images(&self, state: &[u64; N]) -> impl Iterator<Item = [u64; N]> {
        let images = self.mirrors.images(&self.board(state), &self.grid).into_iter();
        images.map(|image| self.format.pack(&image, &self.grid, Cpu::PORTABLE))
    }

    #[inline(never)]
    pub fn board(&self, state: &[u64; N]) -> Board<W> {
        self.with_board(state, |board| *board)
    }

    /// Runs `inspect`, which should be `#[inline(always)]`, on the unpacked state.
    #[inline(always)]
    pub fn with_board<R>(&self, state: &[u64; N], inspect: impl FnOnce(&Board<W>) -> R) -> R {
        self.cpu.run::<W, _>(
            #[inline(always)]
            |cpu| inspect(&self.format.unpack(state, &self.grid, cpu)),
        )
    }

    /// The moves along a path of states, unless it is no path in the real game.
    pub fn moves_along(&self, path: &[[u64; N]]) -> Option<String> {
        path::moves_along(
            &self.grid,
            &self.mirrors,
            &mut path.iter().map(|state| self.board(state)),
        )
    }

    #[inline(always)]
    fn try_move(
        &self,
        mover: &MoveGenerator<W>,
        heading: Direction,
        cpu: Cpu,
        out: &mut Vec<[u64; N]>,
    ) {
        if let Some((next, arrived)) = mover.step(heading)
            && !self.is_dead(&next, arrived)
        {
            out.push(if self.mirrors.is_chosen(&next) {
                self.format.pack(&next, &self.grid, cpu)
            } else {
                self.key(&next)
            });
        }
        if mover.depended_on_order() && self.has_mirror_images() {
            self.try_in_mirror_images(mover.board, heading, out);
        }
    }

    #[inline(never)]
    fn try_in_mirror_images(&self, board: &Board<W>, heading: Direction, out: &mut Vec<[u64; N]>) {
        for mirror in &self.mirrors.all {
            let image = mirror.board(board, &self.grid);
            if let Some((next, arrived)) =
                MoveGenerator::new(&self.grid, &image).step_by_call(mirror.heading(heading))
                && !self.is_dead(&next, arrived)
            {
                let key = self.key(&next);
                if out.last() != Some(&key) {
                    out.push(key);
                }
            }
        }
    }

    #[inline(always)]
    fn is_dead(&self, board: &Board<W>, arrived: Bits<W>) -> bool {
        match &self.dead_ends {
            Some(dead_ends) => dead_ends.is_dead(&self.grid, board, arrived),
            None => false,
        }
    }

    /// The canonical state of this board: the least among its mirror images.
    #[inline(never)]
    fn key(&self, board: &Board<W>) -> [u64; N] {
        self.cpu.run::<W, _>(
            #[inline(always)]
            |cpu| {
                let mut least = [u64::MAX; N];
                self.mirrors.each_candidate(
                    board,
                    &self.grid,
                    #[inline(always)]
                    |image| least = least.min(self.format.pack(image, &self.grid, cpu)),
                );
                least
            },
        )
    }

    #[inline(always)]
    fn try_leaps(
        &self,
        macros: &MacroMoves<W>,
        heading: Direction,
        cpu: Cpu,
        out: &mut Vec<[u64; N]>,
    ) {
        for place in macros.events(heading).cells() {
            let (board, molecule) = macros.board_at(place);
            self.try_move(
                &MoveGenerator::with_molecule(&self.grid, &board, molecule),
                heading,
                cpu,
                out,
            );
        }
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

    /// The bonds that are still to be made.
    fn goals_left(&self, state: &[u64; N]) -> u32 {
        self.with_board(
            state,
            #[inline(always)]
            |board| {
                let total = |counts: &board::Counts<W>| {
                    counts[0].count() + 2 * counts[1].count() + 4 * counts[2].count()
                };
                total(board.electrons()) / 2
                    - total(board.orders(Axis::Across))
                    - total(board.orders(Axis::Down))
            },
        )
    }

    fn favours_leaps(&self) -> bool {
        self.start.open.count() <= MOST_OPEN_ATOMS_FOR_LEAPS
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
                let mover = MoveGenerator::new(&self.grid, &board);
                each_heading::<W>(
                    cpu,
                    #[inline(always)]
                    |heading| self.try_move(&mover, heading, cpu, out),
                );
            },
        );
    }

    fn leaps(&self, state: &[u64; N], out: &mut Vec<[u64; N]>, moves: &mut Vec<u32>) {
        self.cpu.run::<W, _>(
            #[inline(always)]
            |cpu| {
                let mut macros =
                    MacroMoves::new(&self.grid, &self.format.unpack(state, &self.grid, cpu));
                macros.cut_short_if_over(MOST_LEAPS);
                let mut length = 1;
                while macros.frontier.any() {
                    each_heading::<W>(
                        cpu,
                        #[inline(always)]
                        |heading| self.try_leaps(&macros, heading, cpu, out),
                    );
                    moves.resize(out.len(), length);
                    macros.advance();
                    length += 1;
                }
            },
        );
    }
}

#[inline(always)]
fn each_heading<const W: usize>(cpu: Cpu, mut visit: impl FnMut(Direction)) {
    if W == 1 && cpu.is_worth_unrolling() {
        // The loop is unrolled, so that each heading is compiled with constant shifts.
        visit(Direction::Up);
        visit(Direction::Left);
        visit(Direction::Right);
        visit(Direction::Down);
    } else {
        for heading in Direction::ALL {
            visit(heading);
        }
    }
}
