//! The walls and modifiers of a level as bitboards, with shifts and flood fills over them.

use super::Bits;
use crate::puzzles::sokobond::level::{
    Cell, Contests, Direction, Level, Mechanics, Modifier, Playfield,
};

/// The way that a bond lies. A bond is kept in the bit of its left or upper atom.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Axis {
    Across,
    Down,
}

impl Axis {
    pub const BOTH: [Self; 2] = [Self::Across, Self::Down];

    /// The axis of a bond on this side of an atom.
    #[inline(always)]
    pub const fn along(side: Direction) -> Self {
        if side.is_vertical() { Self::Down } else { Self::Across }
    }

    /// The axis of the bonds that sweep a corner in a move this way.
    #[inline(always)]
    pub const fn swept_by(heading: Direction) -> Self {
        if heading.is_vertical() { Self::Across } else { Self::Down }
    }
}

/// The fixed parts of a level as bitboards. Rows have no padding: a set is only ever shifted toward
/// a side where all of its cells have floor.
pub struct Grid<const W: usize> {
    /// The cell of bit 0, at the top left of the rectangle around the floor.
    pub origin: Cell,
    /// The height of that rectangle.
    pub rows: u32,
    /// Its width. Bits go in reading order.
    pub columns: u32,
    /// The rules that the level makes use of.
    pub mechanics: Mechanics,
    pub(crate) contests: Contests,
    /// The cells that some atom can get to.
    pub floor: Bits<W>,
    /// For each direction, the floor that has floor on that side.
    open_toward: [Bits<W>; 4],
    /// For each modifier and heading, the bonds that would sweep such a modifier.
    sweeping: [[Bits<W>; 4]; 3],
}

impl<const W: usize> Grid<W> {
    pub(crate) fn new(level: &Level, field: &Playfield) -> Self {
        let mut grid = Self {
            origin: field.origin,
            rows: field.rows as u32,
            columns: field.columns as u32,
            mechanics: level.mechanics(),
            contests: level.contests,
            floor: Bits::EMPTY,
            open_toward: [Bits::EMPTY; 4],
            sweeping: [[Bits::EMPTY; 4]; 3],
        };
        for &cell in &field.floor {
            let bit = Bits::single(grid.index(cell));
            grid.floor |= bit;
            for heading in Direction::ALL {
                let ahead = cell.toward(heading);
                if field.floor.contains(&ahead) {
                    grid.open_toward[heading as usize] |= bit;
                }
                let backward = matches!(heading, Direction::Up | Direction::Left);
                if let Some(&modifier) = level.modifiers.get(if backward { &ahead } else { &cell })
                {
                    grid.sweeping[modifier as usize][heading as usize] |= bit;
                }
            }
        }
        grid
    }

    /// The bit of a cell of the floor.
    pub fn index(&self, cell: Cell) -> u32 {
        (cell.row - self.origin.row) as u32 * self.columns
            + (cell.column - self.origin.column) as u32
    }

    /// The cell of a bit.
    #[inline(always)]
    pub fn cell(&self, index: u32) -> Cell {
        let (row, column) = (index / self.columns, index % self.columns);
        Cell::new(self.origin.row + row as i32, self.origin.column + column as i32)
    }

    #[inline(always)]
    pub(crate) fn open_toward(&self, direction: Direction) -> Bits<W> {
        self.open_toward[direction as usize]
    }

    #[inline(always)]
    pub(crate) fn sweeping(&self, modifier: Modifier, heading: Direction) -> Bits<W> {
        self.sweeping[modifier as usize][heading as usize]
    }

    /// How many bits lie from a bond's first atom to its second.
    #[inline(always)]
    pub(crate) fn stride(&self, axis: Axis) -> u32 {
        if axis == Axis::Across { 1 } else { self.columns }
    }

    #[inline(always)]
    pub(crate) fn shift(&self, cells: Bits<W>, direction: Direction) -> Bits<W> {
        match direction {
            Direction::Up => cells >> self.columns,
            Direction::Left => cells >> 1,
            Direction::Right => cells << 1,
            Direction::Down => cells << self.columns,
        }
    }

    /// `cells` and the floor beside them.
    #[inline(always)]
    pub fn spread(&self, cells: Bits<W>) -> Bits<W> {
        self.spread_along(
            cells,
            [Direction::Right, Direction::Down].map(|side| self.open_toward(side)),
        )
    }

    #[inline(always)]
    fn spread_along(&self, cells: Bits<W>, [across, down]: [Bits<W>; 2]) -> Bits<W> {
        let sideways = (cells & across) << 1 | (cells >> 1) & across;
        let upright = (cells & down) << self.columns | (cells >> self.columns) & down;
        cells | sideways | upright
    }

    /// `cells` and all that `links`, one set for each axis, join to them.
    #[inline(always)]
    pub(crate) fn connected(&self, mut cells: Bits<W>, links: [Bits<W>; 2]) -> Bits<W> {
        loop {
            let grown = self.spread_along(cells, links);
            if grown == cells {
                return cells;
            }
            cells = grown;
        }
    }

    /// The bits of the bonds on `axis` that would have an end in `cells`.
    #[inline(always)]
    pub(crate) fn bonds_at(&self, cells: Bits<W>, axis: Axis) -> Bits<W> {
        cells | cells >> self.stride(axis)
    }
}
