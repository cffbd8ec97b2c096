//! Enumerates all models of a given size by Redelmeier's algorithm for polyominoes. It shares no
//! search code with the solvers, so it can check them.

use std::sync::LazyLock;

use rayon::prelude::*;

use super::{
    enumerate::each_model,
    model::Brick,
    number::{ARRANGEMENTS, Face, Number, SIDES},
    solvers::space::{DIRECTIONS, Joins, reversed, step},
};
use crate::{
    input::Bytes,
    search::{Budget, Limits},
};

/// Ten bricks would take a day.
pub(crate) const LARGEST_CENSUS: usize = 9;
/// The partial models of `SPLIT_AT` bricks are shared out in turn among this many parallel tasks.
const TASKS: u64 = 64;
const SPLIT_AT: usize = 4;

#[derive(Default, serde::Serialize)]
pub(crate) struct Census {
    pub models: u64,
    pub models_up_to_turns: u64,
    pub puzzles: u64,
    pub puzzles_with_one_model: u64,
    /// If the solver was checked, the number of puzzles for which it counts other models.
    pub disagreements: Option<u64>,
}

/// A brick's two sides, as places in [`SIDES`], in ten bits.
type Code = u16;
const CODE_BITS: usize = 10;

static SIDE_CODES: LazyLock<[Code; 512]> = LazyLock::new(|| {
    let mut codes = [0; 512];
    for set in ARRANGEMENTS.iter() {
        codes[usize::from(set.0)] = SIDES.partition_point(|&side| side < set.side()) as Code;
    }
    codes
});

/// The sorted codes of a puzzle.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PuzzleKey(u128);

impl PuzzleKey {
    fn numbers(self, bricks: usize) -> Vec<Number> {
        let side = |shift: usize| SIDES[(self.0 >> shift) as usize & 31];
        let places = (0..bricks).map(|brick| brick * CODE_BITS);
        let mut numbers: Vec<_> = places.map(|at| Number::of(side(at + 5), side(at))).collect();
        numbers.sort_unstable();
        numbers
    }
}

/// The puzzles are sorted in as many passes as it takes to stay near `memory`.
pub(crate) fn census(bricks: usize, memory: Bytes, check_solver: bool) -> Census {
    let tallies = walk(bricks, |tally: &mut [u64; 3], model| {
        let half = model.is_centred() && model.is_invariant_under(|x, y| (-x, -y));
        let quarter = half && model.is_invariant_under(|x, y| (-y, x));
        *tally = [tally[0] + 1, tally[1] + u64::from(half), tally[2] + u64::from(quarter)];
    });
    let [models, half, quarter] = [0, 1, 2].map(|n| tallies.iter().map(|t| t[n]).sum::<u64>());
    let mut census = Census {
        models,
        // Burnside's lemma.
        models_up_to_turns: (models + half + 2 * quarter) / 4,
        disagreements: check_solver.then_some(0),
        ..Census::default()
    };
    let passes = (models * size_of::<PuzzleKey>() as u64).div_ceil(memory.0);
    for pass in 0..passes {
        let parts = walk(bricks, |keys: &mut Vec<PuzzleKey>, model| {
            keys.extend(model.key_if(|hash| (u64::from(hash) * passes) >> 32 == pass));
        });
        let mut keys = Vec::with_capacity(parts.iter().map(Vec::len).sum());
        parts.into_iter().for_each(|part| keys.extend(part));
        keys.par_sort_unstable();
        let puzzles = || keys.par_chunk_by(|a, b| a == b);
        census.puzzles += puzzles().count() as u64;
        census.puzzles_with_one_model += puzzles().filter(|alike| alike.len() == 1).count() as u64;
        if let Some(disagreements) = &mut census.disagreements {
            let differs = |alike: &&[PuzzleKey]| count(&alike[0].numbers(bricks)) != alike.len();
            *disagreements += puzzles().filter(differs).count() as u64;
        }
    }
    census
}

fn count(numbers: &[Number]) -> usize {
    let mut models = 0;
    each_model(numbers, &mut Budget::new(Limits::default()), |_| models += 1).map_or(0, |()| models)
}

/// Shows every model to `visit`, with the state of the task that found it.
fn walk<T: Default + Send>(bricks: usize, visit: impl Fn(&mut T, &Enumerator) + Sync) -> Vec<T> {
    let task = |task| {
        let (mut state, mut enumerator) = (T::default(), Enumerator::new(bricks, task));
        enumerator.grow(0, &mut |model| visit(&mut state, model));
        state
    };
    (0..TASKS).into_par_iter().map(task).collect()
}

/// Places are indices into a cube of this side, which no model can outgrow.
const SIDE: i32 = 32;
const FIRST_PLACE: usize = ((SIDE + SIDE / 2) * SIDE + SIDE / 2) as usize;

fn stride(by: Brick) -> isize {
    ((by.z * SIDE + by.y) * SIDE + by.x) as isize
}

struct Enumerator {
    bricks: usize,
    task: u64,
    subtrees_seen: u64,
    placed: Vec<usize>,
    /// The places that join the model, in the order found. Each level goes on from the last choice.
    frontier: Vec<usize>,
    in_frontier: Vec<bool>,
    overlaps: Vec<u8>,
    joins: Vec<Joins>,
    strides: [isize; DIRECTIONS],
    side_codes: &'static [Code; 512],
}

impl Enumerator {
    fn new(bricks: usize, task: u64) -> Self {
        let places = SIDE.pow(3) as usize;
        Self {
            bricks,
            task,
            subtrees_seen: 0,
            placed: Vec::new(),
            frontier: vec![FIRST_PLACE],
            // Places before the first brick's are never used.
            in_frontier: (0..places).map(|place| place <= FIRST_PLACE).collect(),
            overlaps: vec![0; places],
            joins: vec![Joins::default(); places],
            strides: std::array::from_fn(|direction| stride(step(direction))),
            side_codes: &SIDE_CODES,
        }
    }

    fn grow(&mut self, from: usize, visit: &mut impl FnMut(&Self)) {
        let end = self.frontier.len();
        for index in from..end {
            let place = self.frontier[index];
            if self.overlaps[place] > 0 {
                continue;
            }
            if self.placed.len() + 1 == SPLIT_AT.min(self.bricks) {
                self.subtrees_seen += 1;
                if self.subtrees_seen % TASKS != self.task {
                    continue;
                }
            }
            self.placed.push(place);
            if self.placed.len() == self.bricks {
                self.toggle_joins(place, self.joins[place]);
                visit(self);
                self.toggle_joins(place, self.joins[place]);
            } else {
                self.mark(place, 1);
                for joined in self.strides.map(|stride| place.wrapping_add_signed(stride)) {
                    if !std::mem::replace(&mut self.in_frontier[joined], true) {
                        self.frontier.push(joined);
                    }
                }
                self.grow(index + 1, visit);
                self.frontier.drain(end..).for_each(|joined| self.in_frontier[joined] = false);
                self.mark(place, -1);
            }
            self.placed.pop();
        }
    }

    fn toggle_joins(&mut self, place: usize, toward: Joins) {
        for direction in toward.directions() {
            let other = place.wrapping_add_signed(self.strides[direction]);
            self.joins[other].0 ^= 1 << reversed(direction);
        }
    }

    /// Records that a brick is put at `place` (`change` is 1) or taken from it (-1).
    fn mark(&mut self, place: usize, change: i8) {
        self.toggle_joins(place, Joins((1 << DIRECTIONS) - 1));
        for near in Brick::ORIGIN.footprint_sharers(0) {
            let overlaps = &mut self.overlaps[place.wrapping_add_signed(stride(near))];
            *overlaps = overlaps.wrapping_add_signed(change);
        }
    }

    /// The puzzle's key, if its hash is `wanted`. The hash is a sum, so only those are sorted.
    fn key_if(&self, wanted: impl Fn(u32) -> bool) -> Option<PuzzleKey> {
        let (mut codes, mut hash) = ([0; LARGEST_CENSUS], 0_u32);
        for (code, &place) in codes.iter_mut().zip(&self.placed) {
            let side = |face: Face| self.side_codes[usize::from(self.joins[place].on(face).0)];
            *code = side(Face::Top) << 5 | side(Face::Bottom);
            hash = hash.wrapping_add(u32::from(*code).pow(2).wrapping_mul(0x9e37_79b9));
        }
        wanted(hash).then(|| {
            let codes = &mut codes[..self.bricks];
            codes.sort_unstable();
            PuzzleKey(codes.iter().fold(0, |key, &code| key << CODE_BITS | u128::from(code)))
        })
    }

    fn positions(&self) -> impl Iterator<Item = Brick> + Clone {
        let places = self.placed.iter().map(|&place| place as i32);
        places.map(|at| Brick { x: at % SIDE, y: at / SIDE % SIDE, z: at / SIDE / SIDE })
    }

    /// A cheap necessary test for half-turn symmetry: twice the mean x and y are whole numbers.
    fn is_centred(&self) -> bool {
        let (x, y) = self.positions().fold((0, 0), |(x, y), brick| (x + brick.x, y + brick.y));
        (2 * x) % self.bricks as i32 == 0 && (2 * y) % self.bricks as i32 == 0
    }

    /// Whether `turn` about the centre gives the same model.
    fn is_invariant_under(&self, turn: fn(i32, i32) -> (i32, i32)) -> bool {
        let count = self.bricks as i32;
        let (x, y) = self.positions().fold((0, 0), |(x, y), brick| (x + brick.x, y + brick.y));
        let around = self.positions().map(|at| ((count * at.x - x, count * at.y - y), at.z));
        around.clone().all(|((x, y), z)| around.clone().any(|other| other == (turn(x, y), z)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_known_table_is_matched_and_the_solver_counts_the_same() {
        let table = [[1; 4], [9, 3, 9, 9], [113, 31, 113, 113], [1631, 412, 1631, 1631]];
        for (bricks, row) in (1..).zip(table.into_iter().chain([[25_607, 6435, 25_387, 25_167]])) {
            let it = census(bricks, Bytes(100_000), true);
            assert_eq!(
                [it.models, it.models_up_to_turns, it.puzzles, it.puzzles_with_one_model],
                row
            );
            assert_eq!(it.disagreements, Some(0));
        }
    }
}
