//! Models and their numbers, by the plain rules. Every answer is checked here.

use std::{collections::BTreeSet, fmt};

use super::number::{Number, Side};

/// The most bricks in a model or a puzzle.
pub(crate) const MOST_BRICKS: usize = 2000;

/// A brick covers the cells `x..=x+1` by `y..=y+1` of layer `z`. Bricks sort by layer, y and x.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Brick {
    pub z: i32,
    pub y: i32,
    pub x: i32,
}

impl Brick {
    pub const ORIGIN: Self = Self { z: 0, y: 0, x: 0 };

    pub fn moved(self, dx: i32, dy: i32, dz: i32) -> Self {
        Self { z: self.z + dz, y: self.y + dy, x: self.x + dx }
    }

    /// The cells at positions 1 to 4.
    pub fn cells(self) -> [(i32, i32); 4] {
        [(self.x, self.y), (self.x + 1, self.y), (self.x, self.y + 1), (self.x + 1, self.y + 1)]
    }

    /// The places `dz` layers up whose bricks would share a cell with this one, seen from above.
    pub fn footprint_sharers(self, dz: i32) -> impl Iterator<Item = Self> {
        (-1..=1).flat_map(move |dy| (-1..=1).map(move |dx| self.moved(dx, dy, dz)))
    }

    /// The places whose bricks would be joined to this one: those above, then those below.
    pub fn joining(self) -> impl Iterator<Item = Self> {
        self.footprint_sharers(1).chain(self.footprint_sharers(-1))
    }

    pub fn coordinates(self) -> [i32; 3] {
        [self.x, self.y, self.z]
    }
}

impl fmt::Display for Brick {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&format!("({},{},{})", self.x, self.y, self.z))
    }
}

/// An answer, as it was built. The check moves it to the origin, or says what is wrong with it.
pub(crate) fn spell_model(bricks: &[Brick]) -> String {
    bricks.iter().map(Brick::to_string).collect::<Vec<_>>().join(" ")
}

/// The number of a brick, whether or not the bricks hold together.
pub(crate) fn number_among(bricks: &BTreeSet<Brick>, brick: Brick) -> Number {
    let side = |dz| {
        let joined: Vec<Brick> =
            brick.footprint_sharers(dz).filter(|b| bricks.contains(b)).collect();
        let in_use = |cell| joined.iter().any(|other| other.cells().contains(&cell));
        let mask =
            (0..).zip(brick.cells()).map(|(place, cell)| u8::from(in_use(cell)) << place).sum();
        Side { count: joined.len() as u8, mask }
    };
    Number::of(side(1), side(-1))
}

/// Connected bricks that do not overlap, with the least x, y and z at 0.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Model(BTreeSet<Brick>);

impl Model {
    pub fn new(bricks: &[Brick]) -> Result<Self, String> {
        if !(1..=MOST_BRICKS).contains(&bricks.len()) {
            return Err(format!(
                "a model has from 1 to {MOST_BRICKS} bricks, not {}",
                bricks.len()
            ));
        }
        let mut apart = BTreeSet::new();
        for &brick in bricks {
            if let Some(other) = brick.footprint_sharers(0).find(|other| apart.contains(other)) {
                return Err(format!("the bricks {other} and {brick} overlap"));
            }
            apart.insert(brick);
        }
        let mut waiting = vec![bricks[0]];
        while let Some(brick) = waiting.pop() {
            if apart.remove(&brick) {
                waiting.extend(brick.joining());
            }
        }
        if let Some(loose) = apart.first() {
            return Err(format!("the brick {loose} is not connected to {}", bricks[0]));
        }
        let least =
            |axis: usize| bricks.iter().map(|brick| brick.coordinates()[axis]).min().unwrap_or(0);
        let [x, y, z] = [0, 1, 2].map(least);
        Ok(Self(bricks.iter().map(|brick| brick.moved(-x, -y, -z)).collect()))
    }

    pub fn bricks(&self) -> impl ExactSizeIterator<Item = Brick> + Clone {
        self.0.iter().copied()
    }

    pub fn number_of(&self, brick: Brick) -> Number {
        number_among(&self.0, brick)
    }

    /// The puzzle: all numbers, sorted.
    pub fn numbers(&self) -> Vec<Number> {
        let mut numbers: Vec<Number> = self.bricks().map(|brick| self.number_of(brick)).collect();
        numbers.sort_unstable();
        numbers
    }
}

impl fmt::Display for Model {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.bricks().map(|brick| brick.to_string()).collect::<Vec<_>>().join(" "))
    }
}
