//! A puzzle as the solvers see it: kinds of brick, since equal numbers are interchangeable.

use std::sync::LazyLock;

use super::number::{ARRANGEMENTS, Face, Number, SIDES, Side};

/// A set of [`SIDES`].
pub(super) type SideSet = u32;

/// For each set of neighbours, the sides that it is or can grow into.
pub(super) static SIDES_AHEAD: LazyLock<[SideSet; 512]> = LazyLock::new(|| {
    let mut table = [0; 512];
    for whole in ARRANGEMENTS.iter() {
        for part in ARRANGEMENTS.iter().filter(|part| part.0 & !whole.0 == 0) {
            table[usize::from(part.0)] |= side_bit(whole.side());
        }
    }
    table
});

fn side_bit(side: Side) -> SideSet {
    SIDES.binary_search(&side).map_or(0, |index| 1 << index)
}

/// The position of a [`Kind`] in its puzzle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct KindId(pub u16);

/// The bricks that have one number, and so are interchangeable.
#[derive(Debug)]
pub struct Kind {
    pub(super) number: Number,
    pub(super) copies: u16,
    /// Its side on each face, as a set of one.
    pub(super) sides: [SideSet; 2],
}

impl Kind {
    /// The number, as the puzzle gives it.
    pub fn number(&self) -> u16 {
        self.number.value()
    }

    /// How many bricks have it.
    pub fn copies(&self) -> u32 {
        self.copies.into()
    }

    /// How many bricks each of them is joined to on this face, from 0 to 4.
    pub fn joins(&self, face: Face) -> u32 {
        self.number.side(face).count.into()
    }

    /// The positions in use on this face. The bits 1, 2, 4 and 8 are near left, near right, far left
    /// and far right.
    pub fn positions(&self, face: Face) -> u8 {
        self.number.side(face).mask
    }
}

/// The numbers of a model, sorted into kinds.
#[derive(Debug)]
pub struct Puzzle {
    pub(super) kinds: Vec<Kind>,
    pub(super) bricks: usize,
    /// The kind to start from: the rarest, and of those the one with the most joins.
    pub(super) root: KindId,
}

impl Puzzle {
    /// One for each different number, in ascending order.
    pub fn kinds(&self) -> &[Kind] {
        &self.kinds
    }

    /// How many bricks the model has.
    pub fn bricks(&self) -> u32 {
        self.bricks as u32
    }

    /// `numbers` must be sorted and not empty.
    pub(super) fn new(numbers: &[Number]) -> Self {
        let kind = |copies: &[Number]| Kind {
            number: copies[0],
            copies: copies.len() as u16,
            sides: Face::BOTH.map(|face| side_bit(copies[0].side(face))),
        };
        let kinds: Vec<Kind> = numbers.chunk_by(|a, b| a == b).map(kind).collect();
        let rank = |&index: &usize| {
            let joins: u8 =
                Face::BOTH.iter().map(|&face| kinds[index].number.side(face).count).sum();
            (kinds[index].copies, u8::MAX - joins)
        };
        let root = KindId((0..kinds.len()).min_by_key(rank).unwrap_or(0) as u16);
        Self { kinds, bricks: numbers.len(), root }
    }

    pub(super) fn kind(&self, id: KindId) -> &Kind {
        &self.kinds[usize::from(id.0)]
    }
}

/// The joins of a model with these numbers. Each is counted by both of its bricks.
pub(super) fn joins(numbers: &[Number]) -> usize {
    let ends = numbers.iter().flat_map(|number| Face::BOTH.map(|face| number.side(face).count));
    ends.map(usize::from).sum::<usize>() / 2
}

/// The cycle rank of a model with these numbers: its joins beyond those of a spanning tree.
pub(super) fn cycles(numbers: &[Number]) -> usize {
    (joins(numbers) + 1).saturating_sub(numbers.len())
}

/// Why the numbers cannot belong to one model, where counting alone shows it.
pub(crate) fn imbalance(numbers: &[Number]) -> Option<String> {
    let joins = Face::BOTH
        .map(|face| numbers.iter().map(|n| usize::from(n.side(face).count)).sum::<usize>());
    let studs =
        Face::BOTH.map(|face| numbers.iter().map(|n| n.side(face).mask.count_ones()).sum::<u32>());
    if joins[0] != joins[1] {
        Some(format!("the numbers have {} joins on top but {} underneath", joins[0], joins[1]))
    } else if studs[0] != studs[1] {
        Some(format!("the numbers use {} positions on top but {} underneath", studs[0], studs[1]))
    } else if joins[0] + 1 < numbers.len() {
        Some(format!("{} joins cannot hold {} bricks together", joins[0], numbers.len()))
    } else if numbers.len() > 1 && numbers.iter().any(|number| number.value() == 0) {
        Some("the brick with number 0 is joined to no other".into())
    } else {
        None
    }
}
