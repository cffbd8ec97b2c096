//! An admissible heuristic: the moves needed to bring the atoms into the nearest goal shape.
//!
//! Without rotators, all atoms that move in one move go the same way. So an answer has at least as
//! many moves to the right as any atom must go right, and likewise for the other three directions,
//! and the four counts add up. Columns and rows are treated apart: matching each element's atoms to
//! a goal shape's in sorted order is the best that any matching can do on one axis. With rotators one
//! move may serve several directions, and only the longest single journey counts.
//!
//! A controlled helium changes nothing before it touches an atom, so that walk is added. The result
//! is never below [`reach`](super::reach), which is all that is left on levels of several molecules.

use rustc_hash::FxHashMap;

use super::reach::{moves_to_first_touch, moves_to_reach_all};
use crate::{
    catalog::HeuristicInfo,
    puzzles::sokobond::{
        Cell, Element, GoalShape, HeuristicComponent, Mechanics, PackedLevel, Rating,
        bitboard::{Board, Grid},
    },
    search::{Budget, Estimate, Stop},
};

crate::settings! {
    pub(super) struct Assembly {}
}

impl HeuristicComponent for Assembly {
    const INFO: HeuristicInfo = HeuristicInfo::new(
        "assembly",
        "moves to bring the atoms into the nearest finished shape; admissible for all mechanics",
    );

    fn is_admissible(&self, _: Mechanics) -> bool {
        true
    }

    fn is_symmetric(&self) -> bool {
        true
    }

    fn build<'a, const W: usize>(
        self,
        level: PackedLevel<'a, W>,
        _: &mut Budget,
    ) -> Result<impl Rating<W> + 'a, Stop> {
        let mut tables = Tables::new(level);
        Ok(
            #[inline(always)]
            move |board: &Board<W>| Estimate(tables.bound(level.grid(), board)),
        )
    }
}

const BONDING: [Element; 4] =
    [Element::Hydrogen, Element::Oxygen, Element::Nitrogen, Element::Carbon];
/// With more goal shapes than this, the bound costs more than it saves.
const MOST_GOAL_SHAPES: usize = 512;
/// The cache of each axis is emptied when it passes this size.
const CACHE_BYTES: usize = 16 << 20;

#[derive(Clone)]
pub(super) struct Tables {
    axes: Option<[Projection; 2]>,
    elements: Vec<Element>,
    /// For each of `elements` and each cell, what an atom there adds to the key of each axis.
    weights: Vec<Vec<[u64; 2]>>,
}

/// The goal shapes as seen along one axis.
#[derive(Clone)]
struct Projection {
    coordinate: fn(Cell) -> i32,
    length: i32,
    rotators: bool,
    /// Each goal shape's coordinates, sorted by element and then by value.
    targets: Vec<Vec<i32>>,
    /// Where in `costs` the row for a key begins. A row has the moves to each goal shape.
    rows: FxHashMap<u64, usize>,
    costs: Vec<u8>,
}

impl Tables {
    pub fn new<const W: usize>(level: PackedLevel<W>) -> Self {
        let (grid, start) = (level.grid(), level.start_board());
        let elements: Vec<Element> =
            BONDING.iter().copied().filter(|&element| start.atoms_of(element).any()).collect();
        let counts = elements.iter().map(|&element| start.atoms_of(element).count());
        let weights = weights(grid, counts);
        let fits = |shape: &&GoalShape| {
            let far = shape.far_corner();
            far.row < grid.rows as i32 && far.column < grid.columns as i32
        };
        let usable =
            (!grid.mechanics.multiple && weights.is_some()).then(|| level.goal_shapes()).flatten();
        let fitting: Vec<&GoalShape> = usable.unwrap_or_default().iter().filter(fits).collect();
        let project = |coordinate: fn(Cell) -> i32, length: u32| Projection {
            coordinate,
            length: length as i32,
            rotators: grid.mechanics.rotators,
            targets: (fitting.iter())
                .map(|plan| {
                    sorted(plan.atoms.iter().map(|atom| (atom.element, coordinate(atom.cell))))
                })
                .collect(),
            rows: FxHashMap::default(),
            costs: Vec::new(),
        };
        let axes = (1..=MOST_GOAL_SHAPES).contains(&fitting.len()).then(|| {
            [project(|cell| cell.column, grid.columns), project(|cell| cell.row, grid.rows)]
        });
        Self { axes, elements, weights: weights.unwrap_or_default() }
    }

    #[inline(always)]
    pub fn bound<const W: usize>(&mut self, grid: &Grid<W>, board: &Board<W>) -> u32 {
        let reach = moves_to_reach_all(grid, board);
        let Some([across, down]) = self.axes.as_mut().filter(|_| reach > 0) else { return reach };
        let mut keys = [0; 2];
        for (&element, weights) in self.elements.iter().zip(&self.weights) {
            for cell in board.atoms_of(element).cells() {
                let [column, row] = weights[cell as usize];
                keys = [keys[0] + column, keys[1] + row];
            }
        }
        let pairs = across.costs(keys[0], grid, board).iter().zip(down.costs(keys[1], grid, board));
        let moves = if grid.mechanics.rotators {
            pairs.fold(u8::MAX, |least, (&x, &y)| least.min(x.max(y)))
        } else {
            pairs.fold(u8::MAX, |least, (&x, &y)| least.min(x.wrapping_add(y)))
        };
        let walk = if board.controlled.meets(board.bonding()) {
            0
        } else {
            moves_to_first_touch(grid, board)
        };
        reach.max(walk + u32::from(moves.max(1)))
    }
}

/// A perfect hash: the weights of the atoms add up to a mixed-radix number that identifies their
/// distribution along an axis. `None` if that number could exceed 64 bits.
fn weights<const W: usize>(
    grid: &Grid<W>,
    counts: impl Iterator<Item = u32>,
) -> Option<Vec<Vec<[u64; 2]>>> {
    let mut units = [1_u64; 2];
    let of_element = |count: u32| {
        let mut places = [Vec::new(), Vec::new()];
        for ((unit, places), length) in
            units.iter_mut().zip(&mut places).zip([grid.columns, grid.rows])
        {
            // The count in the first place follows from the others, so it needs no digit.
            places.push(0);
            for _ in 1..length {
                places.push(*unit);
                *unit = unit.checked_mul(u64::from(count) + 1)?;
            }
        }
        let weight = |cell| {
            [places[0][(cell % grid.columns) as usize], places[1][(cell / grid.columns) as usize]]
        };
        Some((0..grid.rows * grid.columns).map(weight).collect())
    };
    counts.map(of_element).collect()
}

fn sorted(atoms: impl Iterator<Item = (Element, i32)>) -> Vec<i32> {
    let mut atoms: Vec<_> = atoms.collect();
    atoms.sort_unstable();
    atoms.into_iter().map(|(_, coordinate)| coordinate).collect()
}

impl Projection {
    #[inline(always)]
    fn costs<const W: usize>(&mut self, key: u64, grid: &Grid<W>, board: &Board<W>) -> &[u8] {
        let start = match self.rows.get(&key) {
            Some(&start) => start,
            None => self.add_row(key, grid, board),
        };
        &self.costs[start..start + self.targets.len()]
    }

    #[cold]
    fn add_row<const W: usize>(&mut self, key: u64, grid: &Grid<W>, board: &Board<W>) -> usize {
        if self.costs.len() + 16 * self.rows.len() > CACHE_BYTES {
            self.costs.clear();
            self.rows.clear();
        }
        let coordinate = |cell| (self.coordinate)(grid.cell(cell)) - (self.coordinate)(grid.origin);
        let atoms = sorted(BONDING.iter().flat_map(|&element| {
            board.atoms_of(element).cells().map(move |cell| (element, coordinate(cell)))
        }));
        let start = self.costs.len();
        for target in &self.targets {
            let displacements = target.iter().zip(&atoms).map(|(to, from)| to - from);
            let (least, most) =
                displacements.fold((i32::MAX, i32::MIN), |(a, b), n| (a.min(n), b.max(n)));
            // The cost is convex in the shape's offset, and least where the extremes balance.
            let room = self.length - 1 - target.iter().max().unwrap_or(&0);
            let place = (-(least + most)).div_euclid(2).clamp(0, room);
            let (forward, back) = ((most + place).max(0), (-least - place).max(0));
            self.costs.push(if self.rotators { forward.max(back) } else { forward + back } as u8);
        }
        self.rows.insert(key, start);
        start
    }
}
