//! Models whose layers are all staggered alike, as in a wall or a block.
//!
//! The bricks of such a model lie on a lattice of places that never overlap. The model is then just a
//! choice of places, and a brick's number just says which of its neighbours are chosen.

use arrayvec::ArrayVec;

use crate::puzzles::brickoku::{
    model::Brick,
    puzzle::Puzzle,
    solvers::{
        shapes::Shape,
        space::{DIRECTIONS, Joins, step},
    },
};

/// A set of a lattice's steps: the neighbours of a place that hold bricks.
pub(super) type Pattern = u8;
pub(super) const PATTERNS: usize = 1 << Pattern::BITS;

pub(in super::super) struct Lattice {
    /// Whether each layer is shifted against the last along x, and along y.
    stagger: [bool; 2],
    /// The offsets to a place's neighbours. Reversing the list gives the opposite offsets.
    pub(super) steps: Vec<Brick>,
    /// How many of the puzzle's bricks have each pattern.
    pub(super) wanted: [u16; PATTERNS],
    pub(super) bricks: usize,
}

impl Lattice {
    /// The lattice on which every number of the puzzle can lie, if there is one.
    pub fn of(puzzle: &Puzzle, shapes: &[Shape]) -> Option<Self> {
        [[true, true], [true, false], [false, true]].into_iter().find_map(|stagger| {
            let is_step = |&direction: &usize| {
                let step = step(direction);
                [step.x != 0, step.y != 0] == stagger
            };
            let directions: Vec<usize> = (0..DIRECTIONS).filter(is_step).collect();
            let on_lattice = Joins(directions.iter().map(|direction| 1 << direction).sum());
            let mut wanted = [0; PATTERNS];
            for of_kind in shapes.chunk_by(|a, b| a.kind == b.kind) {
                let shape = of_kind.iter().find(|it| it.joins.without(on_lattice).count() == 0)?;
                let bits =
                    directions.iter().zip(0..).map(|(at, bit)| (shape.joins.0 >> at & 1) << bit);
                wanted[bits.sum::<u32>() as usize] = puzzle.kind(shape.kind).copies;
            }
            let steps = directions.into_iter().map(step).collect();
            Some(Self { stagger, steps, wanted, bricks: puzzle.bricks })
        })
    }

    /// The axes along which a model can extend, of x, y and z.
    pub fn axes(&self) -> ArrayVec<usize, 3> {
        (0..3).filter(|&axis| axis == 2 || self.stagger[axis]).collect()
    }

    /// For each side of a brick along those axes, the pattern of all the neighbours on it.
    pub(super) fn sides(&self) -> impl Iterator<Item = usize> {
        let side = |axis: usize, sign: i32| {
            let is_on_it = self.steps.iter().map(|step| step.coordinates()[axis] == sign);
            is_on_it.zip(0..).map(|(is, bit)| usize::from(is) << bit).sum()
        };
        self.axes().into_iter().flat_map(move |axis| [side(axis, -1), side(axis, 1)])
    }

    /// Along how many axes every other layer of a block is a brick shorter.
    pub(super) fn uneven_axes(&self, block: Block) -> usize {
        (0..2).filter(|&axis| self.stagger[axis] && block.size[axis] % 2 == 1).count()
    }

    /// The places within a block, sorted.
    pub(super) fn places(&self, block: Block) -> impl Iterator<Item = Brick> {
        let along = move |axis: usize, z: i32| {
            let first = if self.stagger[axis] { (z + block.phase[axis]) % 2 } else { 0 };
            (first..block.size[axis]).step_by(2)
        };
        (0..block.size[2]).flat_map(move |z| {
            along(1, z).flat_map(move |y| along(0, z).map(move |x| Brick { z, y, x }))
        })
    }
}

/// A box cut out of a lattice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Block {
    /// Its places have x, y and z from 0 to just below this.
    pub size: [i32; 3],
    /// The least x and y in its lowest layer: 0 or 1.
    pub phase: [i32; 2],
}

impl Block {
    /// The smallest block around some places of a lattice, unless there are none.
    pub fn around(places: &[Brick]) -> Option<Self> {
        let lowest = places.iter().min_by_key(|place| place.z)?.coordinates();
        let mut block = Self { size: [1; 3], phase: [0; 2] };
        for (axis, start) in lowest.into_iter().enumerate() {
            let along = places.iter().map(|place| place.coordinates()[axis]);
            let least = along.clone().min()?;
            block.size[axis] += along.max()? - least;
            if let Some(phase) = block.phase.get_mut(axis) {
                *phase = (start - least) % 2;
            }
        }
        Some(block)
    }

    pub fn holds(self, place: Brick) -> bool {
        place.coordinates().iter().zip(self.size).all(|(at, size)| (0..size).contains(at))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_block_around_some_places_has_their_size_and_phase() {
        let places = [(5, 2, 3), (4, 3, 4), (8, 5, 4)].map(|(x, y, z)| Brick { x, y, z });
        assert_eq!(Block::around(&places), Some(Block { size: [5, 4, 2], phase: [1, 0] }));
        assert_eq!(Block::around(&[]), None);
    }
}
