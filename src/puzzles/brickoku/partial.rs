//! A partial model and its successors, by the most-constrained-variable rule.
//!
//! An *open place* is a position on a placed brick that its number says is in use, and that nothing
//! covers yet. Exactly one brick covers it in any model, so branching on one open place finds each
//! model once. Of several bricks of the root's kind, the root is taken to be the first in order.

use super::{
    model::Brick,
    number::{Face, Neighbours, Offset},
    puzzle::{KindId, Puzzle, SIDES_AHEAD, SideSet},
};

/// A brick of a kind at a place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Placement {
    pub brick: Brick,
    pub kind: KindId,
}

pub(super) struct Placed {
    pub at: Placement,
    sides: [SideSet; 2],
    pub neighbours: [Neighbours; 2],
    /// The open places on each face.
    pub open: [u8; 2],
}

#[derive(Default)]
pub(super) struct Partial {
    pub placed: Vec<Placed>,
    /// The bricks of each layer, with layer 0 in the middle.
    layers: Vec<Vec<usize>>,
    pub copies_left: Vec<u16>,
}

impl Partial {
    /// Starts over with the root alone, reusing the memory.
    pub fn restart(&mut self, puzzle: &Puzzle) {
        self.placed.clear();
        self.layers.iter_mut().for_each(Vec::clear);
        self.layers.resize_with(2 * puzzle.bricks + 3, Vec::new);
        self.copies_left.clear();
        self.copies_left.extend(puzzle.kinds.iter().map(|kind| kind.copies));
        self.place(puzzle, Placement { brick: Brick::ORIGIN, kind: puzzle.root });
    }

    pub fn len(&self) -> usize {
        self.placed.len()
    }

    pub fn bricks(&self) -> Vec<Brick> {
        self.placed.iter().map(|placed| placed.at.brick).collect()
    }

    pub fn is_finished(&self, puzzle: &Puzzle) -> bool {
        self.len() == puzzle.bricks && self.placed.iter().all(|placed| placed.open == [0; 2])
    }

    fn layer(&self, z: i32) -> usize {
        (self.layers.len() as i32 / 2 + z) as usize
    }

    pub fn place(&mut self, puzzle: &Puzzle, at: Placement) {
        let kind = puzzle.kind(at.kind);
        let open = Face::BOTH.map(|face| kind.number.side(face).mask);
        let mut new = Placed { at, sides: kind.sides, neighbours: Default::default(), open };
        self.each_contact(at.brick, |other, face, offset| {
            new.neighbours[face as usize] = new.neighbours[face as usize].with(offset);
            new.open[face as usize] ^= offset.mask();
            let theirs = face.opposite() as usize;
            other.neighbours[theirs] = other.neighbours[theirs].with(offset.opposite());
            other.open[theirs] ^= offset.opposite().mask();
        });
        let layer = self.layer(at.brick.z);
        self.layers[layer].push(self.placed.len());
        self.placed.push(new);
        self.copies_left[usize::from(at.kind.0)] -= 1;
    }

    /// Takes back the last brick.
    pub fn remove(&mut self) {
        let Some(Placed { at, .. }) = self.placed.pop() else { return };
        let layer = self.layer(at.brick.z);
        self.layers[layer].pop();
        self.copies_left[usize::from(at.kind.0)] += 1;
        self.each_contact(at.brick, |other, face, offset| {
            let theirs = face.opposite() as usize;
            other.neighbours[theirs] = other.neighbours[theirs].without(offset.opposite());
            other.open[theirs] ^= offset.opposite().mask();
        });
    }

    /// Visits each brick that touches `brick`, with the face and offset as `brick` sees them.
    fn each_contact(&mut self, brick: Brick, mut visit: impl FnMut(&mut Placed, Face, Offset)) {
        for face in Face::BOTH {
            for &index in &self.layers[self.layer(brick.z + face.rise())] {
                let other = &mut self.placed[index];
                if let Some(offset) = offset_to(brick, other) {
                    visit(other, face, offset);
                }
            }
        }
    }

    /// The sides that a brick here could have on each face, if the placed bricks allow one at all.
    fn sides_for(&self, brick: Brick) -> Option<[SideSet; 2]> {
        let ahead = &*SIDES_AHEAD;
        let in_layer = |z| self.layers[self.layer(z)].iter().map(|&index| &self.placed[index]);
        if in_layer(brick.z).any(|other| offset_to(brick, other).is_some()) {
            return None;
        }
        let sides = |face: Face| {
            let (mut own, theirs) = (Neighbours::default(), face.opposite() as usize);
            for other in in_layer(brick.z + face.rise()) {
                let Some(offset) = offset_to(brick, other) else { continue };
                let grown = other.neighbours[theirs].with(offset.opposite());
                if ahead[usize::from(grown.0)] & other.sides[theirs] == 0 {
                    return None;
                }
                own = own.with(offset);
            }
            Some(ahead[usize::from(own.0)])
        };
        Some([sides(Face::Top)?, sides(Face::Bottom)?])
    }

    /// Appends every way to fill the open place that has the fewest, the earliest among equals.
    pub fn most_constrained(&self, puzzle: &Puzzle, out: &mut Vec<Placement>) {
        let (start, mut fewest) = (out.len(), usize::MAX);
        for placed in &self.placed {
            for face in Face::BOTH {
                let open = placed.open[face as usize];
                for position in [1, 2, 4, 8].into_iter().filter(|position| open & position != 0) {
                    let end = out.len();
                    self.ways_to_fill(puzzle, placed, face, position, out);
                    if out.len() - end < fewest {
                        fewest = out.len() - end;
                        out.drain(start..end);
                    } else {
                        out.truncate(end);
                    }
                    if fewest == 0 {
                        return;
                    }
                }
            }
        }
    }

    fn ways_to_fill(
        &self,
        puzzle: &Puzzle,
        on: &Placed,
        face: Face,
        position: u8,
        out: &mut Vec<Placement>,
    ) {
        let open = on.open[face as usize];
        for offset in Offset::all().filter(|o| o.mask() & position != 0 && o.mask() & !open == 0) {
            let brick = on.at.brick.moved(offset.dx(), offset.dy(), face.rise());
            let Some([top, bottom]) = self.sides_for(brick) else { continue };
            for ((id, kind), &left) in (0..).map(KindId).zip(&puzzle.kinds).zip(&self.copies_left) {
                let fits = left > 0 && kind.sides[0] & top != 0 && kind.sides[1] & bottom != 0;
                if fits && (id != puzzle.root || brick > Brick::ORIGIN) {
                    out.push(Placement { brick, kind: id });
                }
            }
        }
    }
}

fn offset_to(brick: Brick, other: &Placed) -> Option<Offset> {
    Offset::of(other.at.brick.x - brick.x, other.at.brick.y - brick.y)
}
