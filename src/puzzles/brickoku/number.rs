//! A brick's number: how many bricks it is joined to, and at which positions, above and below.

use std::{fmt, sync::LazyLock};

/// The top or the bottom of a brick.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Face {
    /// The one with studs, towards higher z.
    Top,
    /// The one towards lower z.
    Bottom,
}

impl Face {
    /// The top, then the bottom.
    pub const BOTH: [Self; 2] = [Self::Top, Self::Bottom];

    pub(crate) fn opposite(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// The step in z to the bricks on this face.
    pub(crate) fn rise(self) -> i32 {
        1 - 2 * self as i32
    }
}

/// Where a joined brick lies, seen from above: one of nine, from (-1, -1) to (1, 1).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Offset(pub u8);

impl Offset {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..9).map(Self)
    }

    pub fn of(dx: i32, dy: i32) -> Option<Self> {
        (dx.abs() <= 1 && dy.abs() <= 1).then(|| Self((dx + 1 + 3 * (dy + 1)) as u8))
    }

    pub fn dx(self) -> i32 {
        i32::from(self.0 % 3) - 1
    }

    pub fn dy(self) -> i32 {
        i32::from(self.0 / 3) - 1
    }

    pub fn opposite(self) -> Self {
        Self(8 - self.0)
    }

    /// The positions that a brick at this offset covers.
    pub fn mask(self) -> u8 {
        [0b0001, 0b0011, 0b0010, 0b0101, 0b1111, 0b1010, 0b0100, 0b1100, 0b1000]
            [usize::from(self.0)]
    }
}

/// A set of [`Offset`]s: the neighbours on one face.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Neighbours(pub u16);

impl Neighbours {
    pub fn with(self, offset: Offset) -> Self {
        Self(self.0 | 1 << offset.0)
    }

    pub fn without(self, offset: Offset) -> Self {
        Self(self.0 & !(1 << offset.0))
    }

    pub fn offsets(self) -> impl Iterator<Item = Offset> {
        Offset::all().filter(move |offset| self.0 >> offset.0 & 1 == 1)
    }

    pub fn side(self) -> Side {
        Side {
            count: self.0.count_ones() as u8,
            mask: self.offsets().map(Offset::mask).fold(0, |a, b| a | b),
        }
    }
}

/// The 35 sets of neighbours that do not overlap.
pub(super) static ARRANGEMENTS: LazyLock<Vec<Neighbours>> = LazyLock::new(|| {
    let apart = |set: &Neighbours| {
        set.offsets().map(|offset| offset.mask().count_ones()).sum::<u32>()
            == set.side().mask.count_ones()
    };
    (0..512).map(Neighbours).filter(apart).collect()
});

/// What a number says about one face.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Side {
    pub count: u8,
    pub mask: u8,
}

/// The 27 sides that some arrangement gives, sorted.
pub(super) static SIDES: LazyLock<Vec<Side>> = LazyLock::new(|| {
    let mut sides: Vec<Side> = ARRANGEMENTS.iter().map(|set| set.side()).collect();
    sides.sort_unstable();
    sides.dedup();
    sides
});

/// A valid number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Number(u16);

impl Number {
    pub fn new(value: u64) -> Result<Self, String> {
        let number = u16::try_from(value).ok().filter(|&value| value < 1 << 14).map(Self);
        let number =
            number.ok_or_else(|| format!("{value} is impossible: a number has 14 bits"))?;
        for (face, name) in [(Face::Top, "on top"), (Face::Bottom, "underneath")] {
            let Side { count, mask } = number.side(face);
            if !SIDES.contains(&number.side(face)) {
                let hint = if (count, mask) == (1, 6) {
                    "; the original Haskell generator writes mask 6 for the right-hand half, which is mask 10"
                } else {
                    ""
                };
                return Err(format!(
                    "{value} ({}) is impossible: {count} brick(s) {name} cannot use just the positions {mask:04b}{hint}",
                    number.bit_string()
                ));
            }
        }
        Ok(number)
    }

    pub(super) fn of(top: Side, bottom: Side) -> Self {
        let fields = [(top.count, 11), (top.mask, 7), (bottom.mask, 3), (bottom.count, 0)];
        Self(fields.into_iter().map(|(value, place)| u16::from(value) << place).sum())
    }

    pub fn value(self) -> u16 {
        self.0
    }

    pub fn side(self, face: Face) -> Side {
        let (count, mask) = match face {
            Face::Top => (self.0 >> 11, self.0 >> 7),
            Face::Bottom => (self.0, self.0 >> 3),
        };
        Side { count: count as u8 & 7, mask: mask as u8 & 15 }
    }

    pub fn bit_string(self) -> String {
        let (top, bottom) = (self.side(Face::Top), self.side(Face::Bottom));
        format!("{:03b} {:04b} {:04b} {:03b}", top.count, top.mask, bottom.mask, bottom.count)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// Numbers in decimal, separated by spaces.
pub(crate) fn spell(numbers: &[Number]) -> String {
    numbers.iter().map(Number::to_string).collect::<Vec<_>>().join(" ")
}
