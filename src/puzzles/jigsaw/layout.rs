//! Which tile lies where, and which way up.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    ops::Add,
};

use crate::input::lines;

/// A tile's index in its sheet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PieceId(pub u32);

impl PieceId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Clockwise quarter turns. As a direction or a side, it counts from the top.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Turns(u8);

impl Turns {
    pub const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];
    pub const NONE: Self = Self(0);
    pub const HALF: Self = Self(2);

    pub fn new(count: u8) -> Self {
        Self(count % 4)
    }

    pub fn count(self) -> u8 {
        self.0
    }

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
pub(crate) struct SideId(pub u32);

impl SideId {
    pub fn piece(self) -> PieceId {
        PieceId(self.0 / 4)
    }

    pub fn side(self) -> Turns {
        Turns::new(self.0 as u8)
    }
}

/// A tile with the turns applied to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Oriented {
    pub piece: PieceId,
    pub turns: Turns,
}

impl Oriented {
    pub fn side_facing(self, direction: Turns) -> SideId {
        SideId(self.piece.0 * 4 + u32::from((direction + self.turns.inverse()).0))
    }

    pub fn turned(self, more: Turns) -> Self {
        Self { piece: self.piece, turns: self.turns + more }
    }
}

/// A place for a tile. Spots sort in reading order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Spot {
    pub row: i32,
    pub column: i32,
}

impl Spot {
    pub const ORIGIN: Self = Self { row: 0, column: 0 };

    pub fn toward(self, direction: Turns) -> Self {
        self + Self { row: -1, column: 0 }.turned(direction)
    }

    /// Turned about the origin.
    pub fn turned(self, turns: Turns) -> Self {
        (0..turns.0).fold(self, |spot, _| Self { row: spot.column, column: -spot.row })
    }
}

impl Add for Spot {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { row: self.row + other.row, column: self.column + other.column }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Frame {
    pub rows: i32,
    pub columns: i32,
}

impl Frame {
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
pub(crate) struct Bounds {
    first: Spot,
    last: Spot,
}

impl Bounds {
    pub fn around(mut spots: impl Iterator<Item = Spot>) -> Self {
        let first = spots.next().unwrap_or(Spot::ORIGIN);
        spots.fold(Self { first, last: first }, Self::including)
    }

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

    pub fn size(self) -> Frame {
        Frame {
            rows: self.last.row - self.first.row + 1,
            columns: self.last.column - self.first.column + 1,
        }
    }
}

/// As text, one tile a line: `piece row column turns`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Layout(pub BTreeMap<Spot, Oriented>);

impl Layout {
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.0.keys().copied())
    }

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
    pub fn joins(&self) -> impl Iterator<Item = [(Oriented, Turns); 2]> {
        self.0.iter().flat_map(move |(spot, &at)| {
            [Turns(1), Turns(2)].into_iter().filter_map(move |direction| {
                Some([
                    (at, direction),
                    (*self.0.get(&spot.toward(direction))?, direction + Turns::HALF),
                ])
            })
        })
    }

    /// Reads a layout in which each of `pieces` tiles appears at most once, and no two share a spot.
    pub fn read(text: &str, pieces: usize, with_turns: bool) -> Result<Self, String> {
        let (mut layout, mut used) = (Self::default(), BTreeSet::new());
        for line in lines(text).filter(|line| !line.is_blank()) {
            let fault = |cause: &str| Err(format!("line {}: {cause}", line.number));
            let words = line.text.split([' ', '\t', ',']).filter(|word| !word.is_empty());
            let numbers: Result<Vec<u16>, _> = words.map(str::parse).collect();
            let Ok(&[piece, row, column, turns]) = numbers.as_deref() else {
                return fault("expected four whole numbers: piece, row, column, turns");
            };
            let at = Oriented { piece: PieceId(piece.into()), turns: Turns::new(turns as u8) };
            if usize::from(piece) >= pieces || !used.insert(piece) {
                return fault("there is no such piece, or it is placed twice");
            } else if usize::from(turns) >= Turns::allowed(with_turns).len() {
                return fault("a piece cannot be turned like that");
            } else if layout.0.insert(Spot { row: row.into(), column: column.into() }, at).is_some()
            {
                return fault("two pieces lie in one place");
            }
        }
        Ok(layout)
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(spot, at)| {
            writeln!(out, "{} {} {} {}", at.piece.0, spot.row, spot.column, at.turns.0)
        })
    }
}
