//! The grid types of a jigsaw: pieces, sides, rotations, places, frames and layouts.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    ops::Add,
};

use crate::input::lines;

/// A tile's index in its sheet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PieceId(pub u32);

impl PieceId {
    /// Its position in an array with an item for each piece.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn upright(self) -> Oriented {
        Oriented { piece: self, turns: Turns::NONE }
    }
}

/// Clockwise quarter turns. As a direction or a side, it counts from the top.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Turns(u8);

impl Turns {
    /// Up, right, down and left.
    pub const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];
    /// Upright, or upward.
    pub const NONE: Self = Self(0);
    /// Added to a direction, it gives the opposite one.
    pub const HALF: Self = Self(2);

    /// Whole turns are dropped.
    pub fn new(count: u8) -> Self {
        Self(count % 4)
    }

    /// From 0 to 3.
    pub fn count(self) -> u8 {
        self.0
    }

    /// The turns that undo these.
    pub fn inverse(self) -> Self {
        Self::new(4 - self.0)
    }

    /// The ways up that a tile can lie.
    pub fn allowed(with_turns: bool) -> &'static [Self] {
        if with_turns { &Self::ALL } else { &[Self::NONE] }
    }
}

impl Add for Turns {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.0 + other.0)
    }
}

/// One side of a tile as it lies in the sheet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SideId(pub u32);

impl SideId {
    /// Its position in an array with an item for each side.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The piece that it belongs to.
    pub fn piece(self) -> PieceId {
        PieceId(self.0 / 4)
    }

    /// Where it faces while the piece is not turned.
    pub fn side(self) -> Turns {
        Turns::new(self.0 as u8)
    }

    /// The side of the same piece that lies so many turns on, clockwise.
    pub(crate) fn beside(self, turns: Turns) -> Self {
        self.piece().upright().side_facing(self.side() + turns)
    }

    /// The same side of another piece.
    pub(crate) fn on(self, piece: PieceId) -> Self {
        Self(piece.0 * 4 + self.0 % 4)
    }
}

/// A tile with the turns applied to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Oriented {
    /// The piece.
    pub piece: PieceId,
    /// The rotation, relative to how the piece lies in the sheet.
    pub turns: Turns,
}

impl Oriented {
    /// The piece of `side`, turned so that this side faces in `direction`.
    pub fn with_side_facing(side: SideId, direction: Turns) -> Self {
        Self { piece: side.piece(), turns: direction + side.side().inverse() }
    }

    /// The side that faces in `direction`.
    pub fn side_facing(self, direction: Turns) -> SideId {
        SideId(self.piece.0 * 4 + u32::from((direction + self.turns.inverse()).0))
    }

    /// The two sides that touch when `other` lies beside it in `direction`.
    pub(crate) fn join_with(self, other: Self, direction: Turns) -> [SideId; 2] {
        [self.side_facing(direction), other.side_facing(direction + Turns::HALF)]
    }

    /// Turned further.
    pub fn turned(self, more: Turns) -> Self {
        Self { piece: self.piece, turns: self.turns + more }
    }
}

/// A place for a tile. Spots sort in reading order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot {
    /// It grows downward, and may be negative.
    pub row: i32,
    /// It grows to the right, and may be negative.
    pub column: i32,
}

impl Spot {
    /// Row 0, column 0.
    pub const ORIGIN: Self = Self { row: 0, column: 0 };

    /// The next spot in that direction.
    pub fn toward(self, direction: Turns) -> Self {
        let (row, column) = [(-1, 0), (0, 1), (1, 0), (0, -1)][usize::from(direction.0 & 3)];
        self + Self { row, column }
    }

    /// The way to a spot that touches this one.
    pub(crate) fn direction_to(self, other: Self) -> Turns {
        Turns::ALL.into_iter().find(|&way| self.toward(way) == other).unwrap_or(Turns::NONE)
    }

    /// Turned about the origin.
    pub fn turned(self, turns: Turns) -> Self {
        let Self { row, column } = self;
        let (row, column) = match turns.0 {
            0 => (row, column),
            1 => (column, -row),
            2 => (-row, -column),
            _ => (-column, row),
        };
        Self { row, column }
    }
}

impl Add for Spot {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { row: self.row + other.row, column: self.column + other.column }
    }
}

/// The size of a rectangle of pieces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Frame {
    /// Its height.
    pub rows: i32,
    /// Its width.
    pub columns: i32,
}

impl Frame {
    /// The grid of nearly square cells over a picture that comes nearest to this many pieces.
    pub(crate) fn of_about(pieces: usize, (width, height): (u32, u32)) -> Self {
        let pieces = pieces.max(2) as f64;
        let ideal = (pieces * f64::from(height) / f64::from(width)).sqrt();
        let with_rows = |rows: f64| {
            let rows = rows.clamp(1.0, pieces);
            let columns = (pieces / rows).round();
            let stretch =
                libm::log(rows * rows * (pieces / (rows * columns)) / (ideal * ideal)).abs();
            let miss = (rows * columns - pieces).abs() / pieces;
            (stretch + 20.0 * miss, Self { rows: rows as i32, columns: columns as i32 })
        };
        let near = (-2..=2).map(|more| with_rows(ideal.round() + f64::from(more)));
        near.fold(with_rows(ideal.round()), |best, next| if next.0 < best.0 { next } else { best })
            .1
    }

    /// How many pieces fill it.
    pub fn area(self) -> usize {
        self.rows as usize * self.columns as usize
    }

    /// Whether it covers `spot`, with its top left corner at the origin.
    pub fn contains(self, spot: Spot) -> bool {
        (0..self.rows).contains(&spot.row) && (0..self.columns).contains(&spot.column)
    }

    /// All that it [contains](Self::contains), in reading order.
    pub fn spots(self) -> impl Iterator<Item = Spot> {
        (0..self.rows)
            .flat_map(move |row| (0..self.columns).map(move |column| Spot { row, column }))
    }

    /// Whether `other` fits inside, on its side too if `with_turns`.
    pub fn holds(self, other: Self, with_turns: bool) -> bool {
        let within = |rows, columns| other.rows <= rows && other.columns <= columns;
        within(self.rows, self.columns) || (with_turns && within(self.columns, self.rows))
    }
}

/// The least rectangle around some spots.
#[derive(Debug, Clone, Copy)]
pub struct Bounds {
    /// The top left corner.
    pub first: Spot,
    /// The bottom right corner, which is inside too.
    pub last: Spot,
}

impl Bounds {
    /// The least rectangle around `spots`, or around the origin if there are none.
    pub fn around(mut spots: impl Iterator<Item = Spot>) -> Self {
        let first = spots.next().unwrap_or(Spot::ORIGIN);
        spots.fold(Self { first, last: first }, Self::including)
    }

    /// Grown to take in `spot`.
    pub fn including(self, spot: Spot) -> Self {
        Self {
            first: Spot {
                row: self.first.row.min(spot.row),
                column: self.first.column.min(spot.column),
            },
            last: Spot {
                row: self.last.row.max(spot.row),
                column: self.last.column.max(spot.column),
            },
        }
    }

    /// Its rows and columns.
    pub fn size(self) -> Frame {
        Frame {
            rows: self.last.row - self.first.row + 1,
            columns: self.last.column - self.first.column + 1,
        }
    }
}

/// The pieces that are placed. Only their places relative to one another matter.
///
/// As text, one tile a line: `piece row column turns`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Layout(pub BTreeMap<Spot, Oriented>);

impl Layout {
    /// The least rectangle around its pieces.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.0.keys().copied())
    }

    /// The size of its [bounds](Self::bounds).
    pub fn extent(&self) -> Frame {
        self.bounds().size()
    }

    /// Turned as a whole, and moved so that its rows and columns count from 0.
    pub fn turned(&self, turns: Turns) -> Self {
        let back =
            Bounds::around(self.0.keys().map(|spot| spot.turned(turns))).first.turned(Turns::HALF);
        Self(
            self.0.iter().map(|(spot, at)| (spot.turned(turns) + back, at.turned(turns))).collect(),
        )
    }

    /// Each pair of sides that touch, once.
    pub(crate) fn joins(&self) -> impl Iterator<Item = [(Oriented, Turns); 2]> {
        self.0.iter().flat_map(move |(spot, &at)| {
            [Turns(1), Turns(2)].into_iter().filter_map(move |direction| {
                Some([
                    (at, direction),
                    (*self.0.get(&spot.toward(direction))?, direction + Turns::HALF),
                ])
            })
        })
    }

    /// Each pair of sides that touch, once.
    pub fn touching_sides(&self) -> impl Iterator<Item = [SideId; 2]> {
        self.joins().map(|join| join.map(|(at, direction)| at.side_facing(direction)))
    }

    /// The parts that the joins which pass `holds` keep together, the largest first.
    pub(crate) fn parts(&self, holds: impl Fn([SideId; 2]) -> bool) -> Vec<Self> {
        let (mut rest, mut parts) = (self.0.clone(), Vec::new());
        while let Some(first) = rest.pop_first() {
            let (mut part, mut next) = (vec![first], 0);
            while let Some(&(spot, at)) = part.get(next) {
                next += 1;
                for direction in Turns::ALL {
                    let is_held = |&other: &Oriented| holds(at.join_with(other, direction));
                    if rest.get(&spot.toward(direction)).is_some_and(is_held) {
                        part.extend(rest.remove_entry(&spot.toward(direction)));
                    }
                }
            }
            parts.push(Self(part.into_iter().collect()));
        }
        parts.sort_by_key(|part| std::cmp::Reverse(part.0.len()));
        parts
    }

    /// The four joins of each block of two by two pieces.
    pub fn loops(&self) -> impl Iterator<Item = [[SideId; 2]; 4]> {
        self.0.keys().filter_map(|&corner| {
            let (mut spot, mut joins) = (corner, [[SideId(0); 2]; 4]);
            for (join, direction) in joins.iter_mut().zip([1, 2, 3, 0].map(Turns)) {
                *join =
                    self.0.get(&spot)?.join_with(*self.0.get(&spot.toward(direction))?, direction);
                spot = spot.toward(direction);
            }
            Some(joins)
        })
    }

    /// Reads a layout in which each of `pieces` tiles appears at most once, and no two share a spot.
    pub(crate) fn read(text: &str, pieces: usize, with_turns: bool) -> Result<Self, String> {
        let mut layout = Self::default();
        layout.read_into(text, pieces, with_turns).map(|()| layout)
    }

    /// Places the pieces of `text`, up to its first faulty line.
    pub(crate) fn read_into(
        &mut self,
        text: &str,
        pieces: usize,
        with_turns: bool,
    ) -> Result<(), String> {
        let mut used = BTreeSet::new();
        for line in lines(text).filter(|line| !line.is_blank()) {
            let fault = |cause: &str| Err(format!("line {}: {cause}", line.number));
            let words = line.text.split([' ', '\t', ',']).filter(|word| !word.is_empty());
            let numbers: Result<Vec<u16>, _> = words.map(str::parse::<u16>).collect();
            let Ok(&[piece, row, column, turns]) = numbers.as_deref() else {
                return fault("expected four whole numbers: piece, row, column, turns");
            };
            let at = Oriented { piece: PieceId(piece.into()), turns: Turns::new(turns as u8) };
            if usize::from(piece) >= pieces || !used.insert(piece) {
                return fault("there is no such piece, or it is placed twice");
            } else if usize::from(turns) >= Turns::allowed(with_turns).len() {
                return fault("a piece cannot be turned like that");
            } else if *self.0.entry(Spot { row: row.into(), column: column.into() }).or_insert(at)
                != at
            {
                return fault("two pieces lie in one place");
            }
        }
        Ok(())
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(spot, at)| {
            writeln!(out, "{} {} {} {}", at.piece.0, spot.row, spot.column, at.turns.0)
        })
    }
}
