//! Symmetry reduction: the reflections and rotations that leave a level unchanged.
//!
//! Mirrored positions have mirrored successors, except where the rules break ties by order, as for
//! contested bonds. The search then tries the order of each image, so it solves a slight relaxation
//! of the real game.

use super::{Axis, Bits, Board, Grid};
use crate::puzzles::sokobond::level::{Cell, Direction, Level};

/// One of the eight symmetries of a square, about the middle of the floor.
#[derive(Debug, Clone, Copy)]
struct Flips {
    rows: bool,
    columns: bool,
    /// The transposition is applied after the two flips.
    transposed: bool,
}

impl Flips {
    fn all_but_identity() -> impl Iterator<Item = Self> {
        (1..8).map(|n| Self { rows: n & 1 != 0, columns: n & 2 != 0, transposed: n & 4 != 0 })
    }

    fn cell<const W: usize>(self, cell: Cell, grid: &Grid<W>) -> Cell {
        let flip =
            |value, length: u32, flips| if flips { length as i32 - 1 - value } else { value };
        let row = flip(cell.row - grid.origin.row, grid.rows, self.rows);
        let column = flip(cell.column - grid.origin.column, grid.columns, self.columns);
        let (row, column) = if self.transposed { (column, row) } else { (row, column) };
        Cell::new(grid.origin.row + row, grid.origin.column + column)
    }

    fn reverses(self, axis: Axis) -> bool {
        if axis == Axis::Down { self.rows } else { self.columns }
    }

    fn keeps_modifiers<const W: usize>(self, level: &Level, grid: &Grid<W>) -> bool {
        level.modifiers.iter().all(|(&at, modifier)| {
            let [a, b] = [at, Cell::new(at.row + 1, at.column + 1)].map(|at| self.cell(at, grid));
            level.modifiers.get(&Cell::new(a.row.min(b.row), a.column.min(b.column)))
                == Some(modifier)
        })
    }
}

pub(super) struct Mirror {
    flips: Flips,
    /// The image of each cell.
    cells: Vec<u16>,
}

impl Mirror {
    fn new<const W: usize>(flips: Flips, grid: &Grid<W>) -> Self {
        let image = |index| grid.index(flips.cell(grid.cell(index), grid)) as u16;
        Self { flips, cells: (0..grid.rows * grid.columns).map(image).collect() }
    }

    pub fn heading(&self, heading: Direction) -> Direction {
        let way =
            if self.flips.reverses(Axis::along(heading)) { heading.opposite() } else { heading };
        // Up trades with left, and right with down.
        Direction::ALL[way as usize ^ usize::from(self.flips.transposed)]
    }

    #[inline(always)]
    pub fn board<const W: usize>(&self, board: &Board<W>, grid: &Grid<W>) -> Board<W> {
        let mut image = Board::EMPTY;
        for cell in board.atoms.cells() {
            let to = Bits::single(self.cells[cell as usize].into());
            let mut atom = *board;
            atom.map_planes(
                #[inline(always)]
                |plane| if plane.has(cell) { to } else { Bits::EMPTY },
            );
            image.merge(&atom);
        }
        if self.flips.transposed {
            image.counts.swap(1, 2);
        }
        // A bond is kept at its left or upper atom, which a reflection along it makes the other one.
        for (axis, across) in [(Axis::Across, Axis::Down), (Axis::Down, Axis::Across)] {
            if self.flips.reverses(if self.flips.transposed { across } else { axis }) {
                image
                    .orders_mut(axis)
                    .iter_mut()
                    .for_each(|plane| *plane = *plane >> grid.stride(axis));
            }
        }
        image
    }
}

/// The symmetry group of a level and its start, without the identity. It is empty by default.
#[derive(Default)]
pub(super) struct Mirrors {
    pub all: Vec<Mirror>,
    /// For each cell, the first of its images in reading order.
    first_images: Vec<u16>,
    /// For each cell, whether every mirror takes it to a later one.
    is_sole_first: Vec<bool>,
}

impl Mirrors {
    pub fn of<const W: usize>(level: &Level, grid: &Grid<W>, start: &Board<W>) -> Self {
        let controlled = level.drawn.controlled;
        let may_hold = |flips: &Flips| {
            (!flips.transposed || grid.rows == grid.columns)
                && flips.cell(controlled, grid) == controlled
                && flips.keeps_modifiers(level, grid)
        };
        let holds = |mirror: &Mirror| {
            grid.floor.cells().all(|cell| grid.floor.has(mirror.cells[cell as usize].into()))
                && mirror.board(start, grid) == *start
        };
        let mirrors =
            Flips::all_but_identity().filter(may_hold).map(|flips| Mirror::new(flips, grid));
        let all: Vec<Mirror> = mirrors.filter(holds).collect();
        let least = |cell: u16| {
            let least = all.iter().map(|mirror| mirror.cells[usize::from(cell)]).min()?;
            Some((least.min(cell), cell < least))
        };
        let (first_images, is_sole_first) =
            (0..(grid.rows * grid.columns) as u16).filter_map(least).unzip();
        Self { all, first_images, is_sole_first }
    }

    /// A quick test of whether this board is the canonical one among its images.
    #[inline(always)]
    pub fn is_chosen<const W: usize>(&self, board: &Board<W>) -> bool {
        self.is_sole_first.get(board.controlled.first() as usize).is_none_or(|&sole| sole)
    }

    /// Visits the images, the board itself included, in which the controlled atom comes first.
    #[inline(always)]
    pub fn each_candidate<const W: usize>(
        &self,
        board: &Board<W>,
        grid: &Grid<W>,
        mut visit: impl FnMut(&Board<W>),
    ) {
        let cell = board.controlled.first() as usize;
        let first = self.first_images.get(cell).copied().unwrap_or(cell as u16);
        if usize::from(first) == cell {
            visit(board);
        }
        for mirror in self.all.iter().filter(|mirror| mirror.cells[cell] == first) {
            visit(&mirror.board(board, grid));
        }
    }

    /// The board itself, and then its images.
    #[inline(never)]
    pub fn images<const W: usize>(&self, board: &Board<W>, grid: &Grid<W>) -> Vec<Board<W>> {
        std::iter::once(*board)
            .chain(self.all.iter().map(|mirror| mirror.board(board, grid)))
            .collect()
    }
}
