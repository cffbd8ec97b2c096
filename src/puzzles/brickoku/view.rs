//! What a heuristic sees of a model under construction.

use super::{
    number::Face,
    partial::{Partial, Placed},
    puzzle::{Kind, Puzzle},
};

/// A partial model: the bricks placed so far, which hold together and contradict no number.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) partial: &'a Partial,
}

impl<'a> View<'a> {
    /// The puzzle that is being solved.
    pub fn puzzle(&self) -> &'a Puzzle {
        self.puzzle
    }

    /// The bricks in the order in which they were placed. The first is at the origin.
    pub fn placed(&self) -> impl ExactSizeIterator<Item = PlacedBrick<'a>> + use<'a> {
        let puzzle = self.puzzle;
        self.partial.placed.iter().map(move |placed| PlacedBrick { puzzle, placed })
    }

    /// How many bricks are not placed yet.
    pub fn bricks_left(&self) -> u32 {
        (self.puzzle.bricks - self.partial.len()) as u32
    }

    /// The same for each of [`Puzzle::kinds`], in their order.
    pub fn copies_left(&self) -> impl ExactSizeIterator<Item = u32> + use<'a> {
        self.partial.copies_left.iter().map(|&copies| copies.into())
    }
}

/// One brick of a [`View`].
#[derive(Clone, Copy)]
pub struct PlacedBrick<'a> {
    puzzle: &'a Puzzle,
    placed: &'a Placed,
}

impl<'a> PlacedBrick<'a> {
    /// Its x, y and z, which may be negative.
    pub fn position(&self) -> [i32; 3] {
        self.placed.at.brick.coordinates()
    }

    /// What its number says.
    pub fn kind(&self) -> &'a Kind {
        self.puzzle.kind(self.placed.at.kind)
    }

    /// Those of [`Kind::positions`] that no brick covers yet.
    pub fn open_places(&self, face: Face) -> u8 {
        self.placed.open[face as usize]
    }

    /// How many of [`Kind::joins`] it still lacks.
    pub fn open_joins(&self, face: Face) -> u32 {
        self.kind().joins(face) - self.placed.neighbours[face as usize].0.count_ones()
    }
}
