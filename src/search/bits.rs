//! A fixed-size bit set, which serves as a bitboard.

use std::{
    array,
    ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Shl, Shr},
};

/// A set of small numbers, such as cells in reading order: one bit each, in `W` words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Bits<const W: usize>(pub [u64; W]);

impl<const W: usize> Bits<W> {
    /// The set with nothing in it.
    pub const EMPTY: Self = Self([0; W]);

    /// The set of one cell.
    #[inline(always)]
    pub fn single(index: u32) -> Self {
        let mut words = [0; W];
        words[index as usize / 64 % W] = 1 << (index % 64);
        Self(words)
    }

    /// Whether the set holds this cell.
    #[inline(always)]
    pub fn has(self, index: u32) -> bool {
        self.0[index as usize / 64 % W] >> (index % 64) & 1 == 1
    }

    /// Whether it holds any cell.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }

    /// Whether the two sets share a cell.
    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        (self & other).any()
    }

    /// The number of cells.
    #[inline(always)]
    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// The first cell of a set that is not empty.
    #[inline(always)]
    pub fn first(self) -> u32 {
        let word = (0..W - 1).find(|&word| self.0[word] != 0).unwrap_or(W - 1);
        word as u32 * 64 + self.0[word].trailing_zeros()
    }

    /// The cells, lowest first.
    #[inline(always)]
    pub fn cells(mut self) -> impl Iterator<Item = u32> {
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let first = self.any().then(|| self.first())?;
                self ^= Self::single(first);
                Some(first)
            },
        )
    }
}

impl<const W: usize> FromIterator<u32> for Bits<W> {
    fn from_iter<I: IntoIterator<Item = u32>>(cells: I) -> Self {
        cells.into_iter().fold(Self::EMPTY, |set, cell| set | Self::single(cell))
    }
}

macro_rules! word_by_word {
    ($trait:ident $method:ident, $assigning:ident $assign:ident) => {
        impl<const W: usize> $trait for Bits<W> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                self.$assign(other);
                self
            }
        }

        impl<const W: usize> $assigning for Bits<W> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                for word in 0..W {
                    self.0[word].$assign(other.0[word]);
                }
            }
        }
    };
}

word_by_word!(BitAnd bitand, BitAndAssign bitand_assign);
word_by_word!(BitOr bitor, BitOrAssign bitor_assign);
word_by_word!(BitXor bitxor, BitXorAssign bitxor_assign);

impl<const W: usize> Not for Bits<W> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([u64::MAX; W])
    }
}

/// Shifts toward later cells, by less than 64.
impl<const W: usize> Shl<u32> for Bits<W> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, by: u32) -> Self {
        let carried = |word: usize| if word == 0 { 0 } else { self.0[word - 1] >> 1 >> (63 - by) };
        Self(array::from_fn(|word| self.0[word] << by | carried(word)))
    }
}

/// Shifts toward earlier cells, by less than 64.
impl<const W: usize> Shr<u32> for Bits<W> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, by: u32) -> Self {
        let carried =
            |word: usize| if word + 1 == W { 0 } else { self.0[word + 1] << 1 << (63 - by) };
        Self(array::from_fn(|word| self.0[word] >> by | carried(word)))
    }
}

impl<const W: usize> Bits<W> {
    /// Each cell moved `by` places in reading order, any distance either way.
    #[inline(always)]
    pub fn offset(self, by: i32) -> Self {
        if W == 1 {
            let (word, far) = (self.0[0], by.unsigned_abs());
            return Self(
                [if by < 0 { word.unbounded_shr(far) } else { word.unbounded_shl(far) }; W],
            );
        }
        let (words, rest) = (by / 64, by.unsigned_abs() % 64);
        let source = |word: usize| self.0.get((word as i32 - words) as usize).copied().unwrap_or(0);
        let whole = Self(array::from_fn(source));
        if by < 0 { whole >> rest } else { whole << rest }
    }
}
