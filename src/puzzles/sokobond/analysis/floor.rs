//! Computes on bitboards where a rigid shape fits between the walls, and where it can slide.

use super::GoalShape;
use crate::puzzles::sokobond::{
    level::{Cell, Direction},
    packed::{Bits, Grid},
};

/// The floor of a level. A shape's place on it is the cell of the shape's first atom.
pub(super) struct Floor<'a, const W: usize> {
    grid: &'a Grid<W>,
    /// For each step of -1 to `rows` down and -`columns` to `columns` across, the cells that have
    /// floor that step away.
    with_floor_at: Vec<Bits<W>>,
    /// For each cell, its offset in that table from the entry for no step.
    keys: Vec<usize>,
}

impl<'a, const W: usize> Floor<'a, W> {
    pub fn new(grid: &'a Grid<W>) -> Self {
        let (rows, columns) = (grid.rows as i32, grid.columns as i32);
        let staying_in_row = |across: i32| -> Bits<W> {
            let stays = |cell: &u32| (0..columns).contains(&(*cell as i32 % columns + across));
            grid.floor.cells().filter(stays).collect()
        };
        let in_row: Vec<Bits<W>> = (-columns..=columns).map(staying_in_row).collect();
        let row_of_steps = |down: i32| {
            let steps = (-columns..).zip(&in_row);
            steps.map(move |(across, &stays)| stays & grid.floor.offset(-(down * columns + across)))
        };
        let with_floor_at = (-1..=rows).flat_map(row_of_steps).collect();
        let mut floor = Self { grid, with_floor_at, keys: Vec::new() };
        floor.keys =
            (0..rows * columns).map(|n| floor.key(Cell::new(n / columns, n % columns))).collect();
        floor
    }

    fn width(&self) -> usize {
        2 * self.grid.columns as usize + 1
    }

    fn key(&self, cell: Cell) -> usize {
        cell.row as usize * self.width() + cell.column as usize
    }

    /// The position in the table of the step from one key to another.
    fn step(&self, from: usize, to: usize) -> usize {
        self.width() + self.grid.columns as usize + to - from
    }

    pub fn places_of(&self, shape: &GoalShape) -> Bits<W> {
        let far = shape.far_corner();
        if far.row >= self.grid.rows as i32 || far.column >= self.grid.columns as i32 {
            return Bits::EMPTY;
        }
        let first = self.key(shape.atoms[0].cell);
        let fits = shape
            .atoms
            .iter()
            .map(|atom| self.with_floor_at[self.step(first, self.key(atom.cell))]);
        fits.fold(self.grid.floor, |all, fits| all & fits)
    }

    /// Adds to each set the places from which `part` can slide into it: under its own power, and
    /// when it needs floor behind it to be pushed from.
    pub fn slide_backward(&self, part: Bits<W>, steered: &mut Bits<W>, pushed: &mut Bits<W>) {
        let (grid, first, width) =
            (self.grid, self.keys[part.first() as usize], self.width() as isize);
        let (mut fits, mut pushable) = (grid.floor, [Bits::EMPTY; 4]);
        // The atoms that have another of the part straight behind them, for each heading.
        let backed = Direction::ALL.map(|heading| grid.shift(part, heading));
        for cell in part.cells() {
            let step = self.step(first, self.keys[cell as usize]);
            fits &= self.with_floor_at[step];
            let column = self.keys[cell as usize] % self.width();
            let at_edge = [false, column + 1 == grid.columns as usize, column == 0, false];
            for (heading, behind) in [width, 1, -1, -width].into_iter().enumerate() {
                if at_edge[heading] || !backed[heading].has(cell) {
                    pushable[heading] |= self.with_floor_at[step.wrapping_add_signed(behind)];
                }
            }
        }
        for (found, allowed) in [(steered, [fits; 4]), (pushed, pushable)] {
            let movable =
                Direction::ALL.map(|way| fits & allowed[way as usize] & grid.open_toward(way));
            let mut before = Bits::EMPTY;
            while *found != before {
                before = *found;
                for heading in Direction::ALL {
                    *found |= grid.shift(*found, heading.opposite()) & movable[heading as usize];
                }
            }
        }
    }
}
