//! Random levels for property tests.

use std::collections::BTreeMap;

use proptest::prelude::*;
use rand::{RngExt, seq::SliceRandom};

use super::level::{Cell, Contests, Direction, Element, Level, Modifier, Pair, Position};
use crate::search::seeded;

const RULES: [Contests; 4] =
    [Contests::Heaviest, Contests::Reading, Contests::Horizontal, Contests::Forbid];

/// Levels of up to `side` rows and columns and `atoms` atoms, with any mix of mechanics.
pub(super) fn levels(side: i32, atoms: usize) -> impl Strategy<Value = Level> {
    any::<u64>().prop_map(move |seed| random_level(seed, side, atoms))
}

/// As [`levels`], under each rule for contested electrons.
pub(super) fn levels_of_any_rules(side: i32, atoms: usize) -> impl Strategy<Value = Level> {
    (levels(side, atoms), 0..RULES.len())
        .prop_map(move |(level, rule)| Level { contests: RULES[rule], ..level })
}

/// Levels of five rows and columns that some reflection or turn leaves as they are, under each rule.
pub(super) fn symmetric_levels() -> impl Strategy<Value = Level> {
    any::<u64>().prop_map(symmetric_level)
}

fn symmetric_level(seed: u64) -> Level {
    let mut random = seeded(seed, 0);
    // In doubled coordinates, corners turn like cells.
    type Turn = fn((i32, i32)) -> (i32, i32);
    let turns: [Turn; 5] = [
        |(y, x)| (y, 8 - x),
        |(y, x)| (8 - y, x),
        |(y, x)| (8 - y, 8 - x),
        |(y, x)| (x, y),
        |(y, x)| (x, 8 - y),
    ];
    let turn = turns[random.random_range(0..turns.len())];
    let orbit = |first| {
        std::iter::successors(Some(first), |&at| Some(turn(at)))
            .take(4)
            .map(|(y, x)| Cell::new(y / 2, x / 2))
    };
    let controlled = Cell::new(2, 2);
    let mut level =
        Level::empty(5, 5, (0..25).map(|n| Cell::new(n / 5, n % 5)).collect(), controlled);
    level.multiple = random.random_bool(0.5);
    level.contests = RULES[random.random_range(0..RULES.len())];
    let mut place =
        |parity: i32| [(); 2].map(|()| 2 * random.random_range(0..5 - parity) + parity).into();
    let (walls, atoms, corners) =
        ([(); 2].map(|()| place(0)), [(); 3].map(|()| place(0)), [(); 4].map(|()| place(1)));
    for wall in walls.into_iter().flat_map(orbit) {
        level.floor.remove(&wall);
    }
    for atom in atoms {
        let element = Element::ALL[[0, 0, 1, 1, 1, 2, 2, 3][random.random_range(0..8_usize)]];
        if level.drawn.atoms.len() < 5 {
            level.drawn.atoms.extend(orbit(atom).map(|cell| (cell, element)));
        }
    }
    level
        .drawn
        .atoms
        .insert(controlled, Element::ALL[[0, 0, 2, 2, 4, 1][random.random_range(0..6_usize)]]);
    level.floor.extend(level.drawn.atoms.keys());
    for corner in corners.into_iter().take(random.random_range(0..=4_usize)) {
        let modifier = Modifier::ALL[random.random_range(0..3_usize)];
        level.modifiers.extend(orbit(corner).map(|cell| (cell, modifier)));
    }
    level
}

fn random_level(seed: u64, side: i32, most_atoms: usize) -> Level {
    let mut random = seeded(seed, 0);
    let (rows, columns) = (random.random_range(2..=side), random.random_range(3..=side));
    let mut cells: Vec<Cell> =
        (0..rows * columns).map(|n| Cell::new(n / columns, n % columns)).collect();
    let kinds: Vec<Modifier> =
        Modifier::ALL.into_iter().filter(|_| random.random_bool(0.4)).collect();
    let density = random.random_range(0.1..0.9);
    let mut modifiers = BTreeMap::new();
    for &corner in cells.iter().filter(|cell| cell.row + 1 < rows && cell.column + 1 < columns) {
        if !kinds.is_empty() && random.random_bool(density) {
            modifiers.insert(corner, kinds[random.random_range(0..kinds.len())]);
        }
    }
    cells.shuffle(&mut random);
    cells.truncate(cells.len() - random.random_range(0..=cells.len() / 5));
    // Atoms start close together, so that they meet within a few moves even on a large floor.
    let centre = cells[0];
    cells.sort_by_key(|cell| cell.distance(centre) > 4);
    let elements = random_elements(&mut random, most_atoms.min(cells.len() * 2 / 3));
    let atoms: BTreeMap<Cell, Element> = cells.iter().copied().zip(elements).collect();
    let mut drawn = Position { atoms, bonds: BTreeMap::new(), controlled: centre };
    let beside = centre.toward(Direction::Right);
    if drawn.atoms.contains_key(&beside) && random.random_bool(0.3) {
        let order = drawn.free_electrons(centre).min(drawn.free_electrons(beside));
        drawn.bonds.extend((order > 0).then_some((Pair(centre, beside), order)));
    }
    let multiple = random.random_bool(0.3);
    Level {
        modifiers,
        multiple,
        drawn,
        ..Level::empty(rows, columns, cells.into_iter().collect(), centre)
    }
}

/// Half of the time a set that makes a molecule, so that many levels can be won.
fn random_elements(random: &mut impl RngExt, most: usize) -> Vec<Element> {
    const MOLECULES: [&str; 12] =
        ["hh", "ohh", "oo", "oohh", "nhhh", "nn", "coo", "cnh", "cohh", "noh", "chhhh", "oooo"];
    let mut elements: Vec<Element> = if random.random_bool(0.5) {
        let count = random.random_range(2..=most);
        (0..count).map(|_| Element::ALL[random.random_range(0..5)]).collect()
    } else {
        let formula = MOLECULES[random.random_range(0..MOLECULES.len())];
        let extra = ["", "", "e", "e", "hh"][random.random_range(0..5)];
        formula.chars().chain(extra.chars()).filter_map(Element::from_letter).take(most).collect()
    };
    elements.shuffle(random);
    elements
}
