//! Packed coordinates, and look-up tables of the constraints that a brick puts on nearby places.

use std::sync::LazyLock;

use crate::puzzles::brickoku::{
    model::Brick,
    number::{Face, Neighbours, Offset},
};

/// The 18 directions in which a brick can be joined: nine offsets on top, then nine underneath.
pub(in super::super) const DIRECTIONS: usize = 18;

/// A set of directions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(in super::super) struct Joins(pub u32);

impl Joins {
    pub fn of(top: Neighbours, bottom: Neighbours) -> Self {
        Self(u32::from(top.0) | u32::from(bottom.0) << 9)
    }

    #[inline(always)]
    pub fn on(self, face: Face) -> Neighbours {
        Neighbours((self.0 >> (9 * face as u32) & 511) as u16)
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline(always)]
    pub fn count(self) -> i32 {
        self.0.count_ones() as i32
    }

    #[inline(always)]
    pub fn directions(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let first = (self.0 != 0).then_some(self.0.trailing_zeros() as usize)?;
            self.0 &= self.0 - 1;
            Some(first)
        })
    }
}

/// The direction of a join as the other brick sees it.
#[inline(always)]
pub(in super::super) fn reversed(direction: usize) -> usize {
    DIRECTIONS - 1 - direction
}

/// The place that is joined to the origin in this direction.
pub(in super::super) fn step(direction: usize) -> Brick {
    let offset = Offset((direction % 9) as u8);
    Brick::ORIGIN.moved(offset.dx(), offset.dy(), Face::BOTH[direction / 9].rise())
}

/// A place, packed so that one subtraction compares all three coordinates. They sort like bricks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Spot(u64);

const EACH_AXIS: u64 = 1 | 1 << 16 | 1 << 32;
const MIDDLE: i32 = 1 << 14;

impl Spot {
    pub const ORIGIN: Self = Self(MIDDLE as u64 * EACH_AXIS);

    #[inline(always)]
    pub fn moved(self, by: Brick) -> Self {
        let packed = i64::from(by.x) + (i64::from(by.y) << 16) + (i64::from(by.z) << 32);
        Self(self.0.wrapping_add_signed(packed))
    }

    pub fn brick(self) -> Brick {
        let [x, y, z] = [0, 16, 32].map(|shift| i32::from((self.0 >> shift) as u16) - MIDDLE);
        Brick { z, y, x }
    }

    /// Where `other` lies in a cube of side 8 around this spot. Farther ones count as its corner.
    #[inline(always)]
    fn index_of(self, other: Self) -> usize {
        let apart = (other.0 + 4 * EACH_AXIS).wrapping_sub(self.0);
        let index = (apart | apart >> 13 | apart >> 26) as usize & 511;
        std::hint::select_unpredictable(apart & !(7 * EACH_AXIS) == 0, index, 0)
    }
}

/// The joins that a brick at a place needs, may not have, or would close a cycle with.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Constraints(u64);

/// The bit offsets of the barred and the touching directions. The needed ones come first.
const BARRED: usize = DIRECTIONS;
const TOUCHING: usize = 2 * DIRECTIONS;
const ALL: u32 = (1 << DIRECTIONS) - 1;

impl Constraints {
    /// These constraints, with further joins barred in these directions.
    #[inline(always)]
    pub fn barring(self, joins: Joins) -> Self {
        Self(self.0 | u64::from(joins.0) << BARRED)
    }

    /// The directions in which a further brick would touch another site too, and so close a cycle.
    #[inline(always)]
    pub fn closing(self) -> Joins {
        Joins((self.0 >> TOUCHING & !(self.0 >> BARRED) & !self.0) as u32 & ALL)
    }

    #[inline(always)]
    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    /// The joins that it must have.
    #[inline(always)]
    pub fn needed(self) -> Joins {
        Joins(self.0 as u32 & ALL)
    }

    /// The joins that it may have.
    #[inline(always)]
    pub fn allowed(self) -> Joins {
        Joins((self.0 | !self.0 >> BARRED) as u32 & ALL)
    }
}

/// The constraints that one brick makes on the places around it.
pub(super) struct ConstraintTable([Constraints; 512]);

/// The table for a site: a brick that must be there, but whose number is not chosen yet.
pub(super) static OF_SITE: LazyLock<ConstraintTable> = LazyLock::new(|| ConstraintTable::new(0));
/// The table for a placed brick, whose joins are all known, so that no other may touch it.
pub(super) static OF_PLACED: LazyLock<ConstraintTable> = LazyLock::new(|| ConstraintTable::new(1));

impl ConstraintTable {
    /// The brick keeps others away from the layers up to `reach` above and below its own.
    fn new(reach: i32) -> Self {
        Self(std::array::from_fn(|index| {
            let [x, y, z] = [0, 3, 6].map(|shift| (index >> shift & 7) as i32 - 4);
            let demand = |direction| {
                let apart = step(direction).moved(-x, -y, -z);
                let in_line = apart.x.abs() <= 1 && apart.y.abs() <= 1;
                let barred = u64::from(in_line && apart.z.abs() <= reach) << BARRED;
                let touching = u64::from(in_line && apart.z.abs() == 1) << TOUCHING;
                (u64::from(apart == Brick::ORIGIN) | barred | touching) << direction
            };
            Constraints((0..DIRECTIONS).map(demand).sum())
        }))
    }

    #[inline(always)]
    pub fn on(&self, place: Spot, from: Spot) -> Constraints {
        self.0[place.index_of(from)]
    }
}
