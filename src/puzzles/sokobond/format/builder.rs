//! Collects a level while it is read, and makes the checks that all formats share.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    input::{InputError, Line},
    puzzles::sokobond::level::{Cell, Element, LONGEST_SIDE, Level, MOST_ATOMS, Modifier, Pair},
};

/// The most rows and columns in a file, walls and outside included.
const LONGEST_DRAWN_SIDE: usize = 128;

/// The position of a character in the file, for error messages.
#[derive(Clone, Copy)]
pub(super) struct Location<'a> {
    pub line: Line<'a>,
    pub index: usize,
}

impl Location<'_> {
    pub fn error(self, cause: impl Into<String>) -> InputError {
        self.line.error(self.index, cause)
    }
}

pub(super) enum Tile {
    Wall,
    Floor,
    Atom { element: Element, controlled: bool },
}

#[derive(Default)]
pub(super) struct LevelBuilder<'a> {
    rows: i32,
    columns: i32,
    floor: BTreeSet<Cell>,
    atoms: BTreeMap<Cell, Element>,
    controlled: Option<(Cell, Location<'a>)>,
    modifiers: Vec<(Cell, Modifier, Location<'a>)>,
    bonds: Vec<(Pair, u8, Location<'a>)>,
}

fn cell_at(row: usize, column: usize, mark: Location) -> Result<Cell, InputError> {
    if row.max(column) >= LONGEST_DRAWN_SIDE {
        return Err(
            mark.error(format!("a level has at most {LONGEST_DRAWN_SIDE} rows and columns"))
        );
    }
    Ok(Cell::new(row as i32, column as i32))
}

/// Refuses a gap in the grid, which is more likely a second level or doubled line ends than a wall.
pub(super) fn require_row(line: &Line) -> Result<(), InputError> {
    if line.is_blank() {
        return Err(line.error(0, "an empty row inside the level; a file holds one level"));
    }
    Ok(())
}

impl<'a> LevelBuilder<'a> {
    pub fn tile(
        &mut self,
        row: usize,
        column: usize,
        tile: Tile,
        mark: Location<'a>,
    ) -> Result<(), InputError> {
        let cell = cell_at(row, column, mark)?;
        self.rows = self.rows.max(cell.row + 1);
        self.columns = self.columns.max(cell.column + 1);
        if !matches!(tile, Tile::Wall) {
            self.floor.insert(cell);
        }
        let Tile::Atom { element, controlled } = tile else { return Ok(()) };
        self.atoms.insert(cell, element);
        if self.atoms.len() > MOST_ATOMS {
            return Err(mark.error(format!("a level has at most {MOST_ATOMS} atoms")));
        }
        match self.controlled {
            Some((_, first)) if controlled => Err(mark.error(format!(
                "a second controlled atom; the first is at line {}, column {}",
                first.line.number,
                first.index + 1
            ))),
            None if controlled => {
                self.controlled = Some((cell, mark));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// A modifier, in a grid of doubled coordinates in which cells have even ones.
    pub fn modifier(
        &mut self,
        y: usize,
        x: usize,
        modifier: Modifier,
        mark: Location<'a>,
    ) -> Result<(), InputError> {
        if y.is_multiple_of(2) || x.is_multiple_of(2) {
            return Err(mark.error(
                "a modifier belongs on a corner: between two rows and between two columns",
            ));
        }
        self.modifiers.push((cell_at(y / 2, x / 2, mark)?, modifier, mark));
        Ok(())
    }

    /// A bond, in doubled coordinates.
    pub fn bond(
        &mut self,
        y: usize,
        x: usize,
        order: u8,
        mark: Location<'a>,
    ) -> Result<(), InputError> {
        if y % 2 == x % 2 {
            return Err(mark.error("a bond belongs between two cells"));
        }
        let ends = Pair(cell_at(y / 2, x / 2, mark)?, cell_at(y.div_ceil(2), x.div_ceil(2), mark)?);
        self.bonds.push((ends, order, mark));
        Ok(())
    }

    /// Checks the level. `no_controlled_atom` is the format's error for a missing controlled atom.
    pub fn finish(
        self,
        multiple: bool,
        no_controlled_atom: InputError,
    ) -> Result<Level, InputError> {
        let (controlled, _) = self.controlled.ok_or(no_controlled_atom)?;
        let mut level = Level::empty(self.rows, self.columns, self.floor, controlled);
        (level.multiple, level.drawn.atoms) = (multiple, self.atoms);
        for (pair, order, mark) in self.bonds {
            for end in [pair.0, pair.1] {
                if !level.drawn.atoms.contains_key(&end) {
                    return Err(mark.error("a bond needs an atom at each end"));
                } else if level.drawn.free_electrons(end) < order {
                    return Err(mark.error("this bond takes more electrons than its atoms have"));
                }
            }
            level.drawn.bonds.insert(pair, order);
        }
        for (corner, modifier, mark) in self.modifiers {
            if corner.row + 1 >= self.rows || corner.column + 1 >= self.columns {
                return Err(mark.error("this modifier is outside the grid"));
            }
            level.modifiers.insert(corner, modifier);
        }
        let field = level.playfield();
        if field.rows.max(field.columns) > LONGEST_SIDE {
            return Err(InputError::new(format!(
                "the floor spans {} columns and {} rows; the limit is {LONGEST_SIDE} of each",
                field.columns, field.rows
            )));
        }
        Ok(level)
    }
}
