//! The values of the search: a *shape* is a kind of brick with one set of joins that it allows.

use super::space::{Constraints, Joins};
use crate::{
    puzzles::brickoku::{
        number::{ARRANGEMENTS, Face},
        puzzle::{KindId, Puzzle},
    },
    search::tuned::Bits,
};

/// The position of a [`Shape`] in its list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ShapeId(pub u16);

pub(super) struct Shape {
    pub kind: KindId,
    pub joins: Joins,
    /// The joins that some shape of its kind has.
    pub possible: Joins,
    /// The joins that every shape of its kind has.
    pub certain: Joins,
}

/// The shapes of each kind in turn.
pub(super) fn list(puzzle: &Puzzle) -> Vec<Shape> {
    let mut shapes = Vec::new();
    for (id, kind) in (0..).map(KindId).zip(&puzzle.kinds) {
        let [tops, bottoms] = Face::BOTH.map(|face| {
            let side = kind.number.side(face);
            let counted =
                ARRANGEMENTS.iter().filter(|set| set.0.count_ones() == u32::from(side.count));
            counted.filter(|set| set.side() == side).copied().collect::<Vec<_>>()
        });
        let all = tops.iter().flat_map(|&top| bottoms.iter().map(move |&low| Joins::of(top, low)));
        let possible = Joins(all.clone().fold(0, |any, joins| any | joins.0));
        let certain = Joins(all.clone().fold(u32::MAX, |every, joins| every & joins.0));
        shapes.extend(all.map(|joins| Shape { kind: id, joins, possible, certain }));
    }
    shapes
}

/// A puzzle's shapes, with sets of them in `W` words.
pub(super) struct Shapes<const W: usize> {
    pub list: Vec<Shape>,
    pub of_kind: Vec<Bits<W>>,
    /// For each set of neighbours and each face, the shapes that have no others.
    within: Box<[[Bits<W>; 2]; 512]>,
    /// For each set of neighbours and each face, the shapes that have all of them.
    containing: Box<[[Bits<W>; 2]; 512]>,
}

impl<const W: usize> Shapes<W> {
    pub fn new(puzzle: &Puzzle, list: Vec<Shape>) -> Self {
        let mut of_kind = vec![Bits::EMPTY; puzzle.kinds.len()];
        let mut having = [[Bits::EMPTY; 2]; 9];
        for (id, shape) in (0..).zip(&list) {
            of_kind[usize::from(shape.kind.0)] |= Bits::single(id);
            for direction in shape.joins.directions() {
                having[direction % 9][direction / 9] |= Bits::single(id);
            }
        }
        let mut within = Box::new([[!Bits::EMPTY; 2]; 512]);
        let mut containing = within.clone();
        for set in 1..512_usize {
            let (rest, last) = (set & (set - 1), having[set.trailing_zeros() as usize]);
            containing[set] = [0, 1].map(|face| containing[rest][face] & last[face]);
            within[511 - set] = [0, 1].map(|face| within[511 - rest][face] & !last[face]);
        }
        Self { list, of_kind, within, containing }
    }

    #[inline(always)]
    pub fn get(&self, id: ShapeId) -> &Shape {
        &self.list[usize::from(id.0)]
    }

    /// The shapes with no joins but these.
    #[inline(always)]
    pub fn within(&self, allowed: Joins) -> Bits<W> {
        self.within[usize::from(allowed.on(Face::Top).0)][0]
            & self.within[usize::from(allowed.on(Face::Bottom).0)][1]
    }

    #[inline(always)]
    pub fn meeting(&self, constraints: Constraints) -> Bits<W> {
        let needed = constraints.needed();
        self.within(constraints.allowed())
            & self.containing[usize::from(needed.on(Face::Top).0)][0]
            & self.containing[usize::from(needed.on(Face::Bottom).0)][1]
    }
}
