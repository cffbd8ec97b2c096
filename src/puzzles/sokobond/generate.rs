//! Generates levels by rejection sampling: random ones are drawn until one fits the recipe.

use std::{collections::HashSet, ops::RangeInclusive, str::FromStr};

use rand::{
    Rng, RngExt,
    seq::{IndexedRandom, SliceRandom},
};

use super::{
    Sokobond,
    level::{Cell, Direction, Element, Level, MOST_ATOMS, Modifier},
    random_play::{Play, fit_to_random_play},
    rules::read_moves,
    solve::{finding_any, with_assembly},
};
use crate::{
    domain::{Domain, Posed, Solver, Task},
    search::{Deadline, seeded},
};

/// A drawn level is dropped if no answer is found within this many nodes.
const NODES_TO_FIND: u64 = 100_000;
/// It is also dropped if the shortest answer is not proved within this many nodes.
const NODES_TO_PROVE: u64 = 5_000_000;
/// Levels drawn in parallel. It is fixed, so that the result does not depend on the threads.
const DRAWN_TOGETHER: u64 = 8;

/// The atoms of a level: `CH4`, or `H2O+H2O` for a level of several molecules.
#[derive(Debug, Clone)]
pub(crate) struct Formula {
    atoms: Vec<Element>,
    multiple: bool,
}

impl FromStr for Formula {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (mut atoms, plain) = (Vec::new(), text.replace("He", "E").replace('+', ""));
        let mut rest = plain.as_str();
        while let Some(letter) = rest.chars().next() {
            let element = Element::from_letter(letter)
                .ok_or(format!("`{text}` is no formula of H, O, N, C and He"))?;
            let after = rest[1..].trim_start_matches(|digit: char| digit.is_ascii_digit());
            let digits = &rest[1..rest.len() - after.len()];
            let count = if digits.is_empty() { 1 } else { digits.parse().unwrap_or(usize::MAX) };
            atoms.extend(std::iter::repeat_n(element, count.min(MOST_ATOMS + 1)));
            rest = after;
        }
        let electrons: usize = atoms.iter().map(|atom| usize::from(atom.electrons())).sum();
        if !(2..=MOST_ATOMS).contains(&atoms.len()) {
            Err(format!("a level has from 2 to {MOST_ATOMS} atoms"))
        } else if electrons % 2 == 1 || electrons == 0 {
            Err(format!("`{text}` has {electrons} electrons, and bonds take them in pairs"))
        } else {
            Ok(Self { atoms, multiple: text.contains('+') })
        }
    }
}

pub(crate) struct Recipe {
    /// The size of the floor, inside the outer wall.
    pub rows: i32,
    pub columns: i32,
    /// The kinds of modifier that the answer must make use of.
    pub modifiers: Vec<Modifier>,
    pub extra_helium: bool,
    pub least_moves: usize,
    pub method: Method,
}

/// How a level is known to have an answer.
pub(crate) enum Method {
    /// Levels that the solvers cannot win are dropped.
    Solving {
        /// Each level's atoms are drawn from these formulas.
        formulas: Vec<Formula>,
        /// If given, the range for the number of states that breadth-first search stores.
        states: Option<RangeInclusive<u64>>,
    },
    /// The atoms are chosen so that a random walk wins, which avoids any bias toward a solver.
    Playing(Play),
}

pub(crate) struct Generated {
    pub level: Level,
    /// An answer, which is the shortest if `is_shortest` says so.
    pub moves: Vec<Direction>,
    pub is_shortest: bool,
    pub bfs_states: Option<u64>,
}

/// The levels among the first `tries` drawn, as far as time allows, that fit the recipe, and that are
/// no turned or mirrored copy of one another or of any of `existing`.
pub(crate) fn generate<'a>(
    recipe: &'a Recipe,
    seed: u64,
    tries: u64,
    deadline: Deadline,
    existing: &[Level],
) -> impl Iterator<Item = Generated> + use<'a> {
    let mut seen: HashSet<String> = existing.iter().map(canonical_form).collect();
    let accepted = deadline.draws(tries, DRAWN_TOGETHER, move |number| {
        let random = &mut seeded(seed, number);
        match &recipe.method {
            Method::Solving { formulas, states } => {
                let Formula { mut atoms, multiple } = formulas.choose(random)?.clone();
                atoms.extend(
                    (recipe.extra_helium && atoms.len() < MOST_ATOMS).then_some(Element::Helium),
                );
                assess(recipe, states.as_ref(), draw(recipe, atoms, multiple, random)?, deadline)
            }
            Method::Playing(play) => {
                let room = draw(recipe, play.atoms_to_draw(random), play.several, random)?;
                let (level, moves) = fit_to_random_play(room, *play, recipe.extra_helium, random)?;
                let generated = Generated { level, moves, is_shortest: false, bfs_states: None };
                recipe.is_met_by(&generated.level, &generated.moves).then_some(generated)
            }
        }
    });
    accepted.filter(move |generated| seen.insert(canonical_form(&generated.level)))
}

impl Recipe {
    fn is_met_by(&self, level: &Level, moves: &[Direction]) -> bool {
        let matters = |&kind: &Modifier| {
            let mut without = level.clone();
            without.modifiers.retain(|_, modifier| *modifier != kind);
            without.check(moves).is_err()
        };
        moves.len() >= self.least_moves
            && level.check(moves).is_ok()
            && self.modifiers.iter().all(matters)
    }
}

fn draw(
    recipe: &Recipe,
    mut atoms: Vec<Element>,
    multiple: bool,
    random: &mut impl Rng,
) -> Option<Level> {
    atoms.shuffle(random);
    let mut cells: Vec<Cell> = (1..=recipe.rows)
        .flat_map(|row| (1..=recipe.columns).map(move |c| Cell::new(row, c)))
        .collect();
    cells.shuffle(random);
    cells.truncate(cells.len() - random.random_range(0..=cells.len() as u32 / 4) as usize);
    let floor = cells.iter().copied().collect();
    let mut level =
        Level { multiple, ..Level::empty(recipe.rows + 2, recipe.columns + 2, floor, cells[0]) };
    level.floor = level.floor_around([cells[0]]);
    cells.retain(|cell| level.floor.contains(cell));
    // Atoms start apart, so that none has bonded before the first move.
    let mut places = cells.iter();
    for atom in atoms {
        let is_clear = |cell: &&Cell| {
            Direction::ALL.iter().all(|&side| !level.drawn.atoms.contains_key(&cell.toward(side)))
        };
        let cell = *places.find(is_clear)?;
        level.drawn.atoms.insert(cell, atom);
    }
    let is_open = |corner: &Cell| {
        let around = [(0, 1), (1, 0), (1, 1)]
            .map(|(down, right)| Cell::new(corner.row + down, corner.column + right));
        around.iter().all(|cell| level.floor.contains(cell))
    };
    let corners: Vec<Cell> = cells.into_iter().filter(is_open).collect();
    for &modifier in &recipe.modifiers {
        for _ in 0..random.random_range(1..=3_u32) {
            level.modifiers.insert(*corners.choose(random)?, modifier);
        }
    }
    Some(level)
}

fn assess(
    recipe: &Recipe,
    states: Option<&RangeInclusive<u64>>,
    level: Level,
    deadline: Deadline,
) -> Option<Generated> {
    let (domain, puzzle) = (Sokobond::new(), level.puzzle());
    let solve = |solver: Solver, nodes: u64| {
        let mut budget = deadline.budget(nodes);
        let answer = domain.solve(&Task::new(&puzzle, solver), &mut budget).ok()?.answer?;
        Some((read_moves(&answer).ok()?, budget.counters().stored))
    };
    let fits = |moves: &[Direction]| recipe.is_met_by(&level, moves);
    // The solver is fixed, so that a seed gives the same level when the default solver changes.
    let prover = with_assembly("batch-astar", &["prune"]);
    solve(finding_any(), NODES_TO_FIND).filter(|(moves, _)| fits(moves))?;
    let (moves, _) = solve(prover, NODES_TO_PROVE).filter(|(moves, _)| fits(moves))?;
    let bfs_states = match states {
        Some(wanted) => Some(
            solve(Solver::new("bfs", None), *wanted.end()).filter(|(_, n)| wanted.contains(n))?.1,
        ),
        None => None,
    };
    Some(Generated { level, moves, is_shortest: true, bfs_states })
}

/// The same text for levels that differ only by a turn, a mirror, a shift or unreachable parts.
pub(crate) fn canonical_form(level: &Level) -> String {
    // In doubled coordinates, corners and bonds turn like cells.
    let floor = level.playfield().floor;
    let mut marks: Vec<(i32, i32, char)> = Vec::new();
    for cell in &floor {
        let letter = level.drawn.atoms.get(cell).map_or('-', |atom| atom.letter());
        let letter =
            if *cell == level.drawn.controlled { letter.to_ascii_uppercase() } else { letter };
        marks.push((2 * cell.row, 2 * cell.column, letter));
    }
    marks.extend(
        level.modifiers.iter().map(|(at, kind)| (2 * at.row + 1, 2 * at.column + 1, kind.symbol())),
    );
    let bonds = level.drawn.bonds.iter();
    marks.extend(bonds.map(|(pair, &order)| {
        (pair.0.row + pair.1.row, pair.0.column + pair.1.column, char::from(b'0' + order))
    }));
    let image = |symmetry: u8| {
        let flip = |value: i32, bit: u8| if symmetry & bit == 0 { value } else { -value };
        let place = |&(y, x, mark): &(i32, i32, char)| {
            if symmetry & 4 == 0 {
                (flip(y, 1), flip(x, 2), mark)
            } else {
                (flip(x, 1), flip(y, 2), mark)
            }
        };
        let mut moved: Vec<_> = marks.iter().map(place).collect();
        moved.sort_unstable();
        moved.iter().map(|&(y, x, mark)| (y - moved[0].0, x - moved[0].1, mark)).collect::<Vec<_>>()
    };
    format!("{} {:?}", level.multiple, (0..8).map(image).min())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::sokobond::format::read;

    #[test]
    fn turned_and_mirrored_levels_are_alike_and_others_are_not() {
        let form = |text: &str| canonical_form(&read(text.as_bytes()).unwrap());
        let level = form("v2\nH - -\n /\n- - h");
        assert_eq!(level, form("v2\nx - - H\n     /\nx h - -"));
        assert_eq!(level, form("v2\nH -\n /\n- -\n\n- h"));
        assert_ne!(level, form("v2\nH - -\n   /\n- - h"));
    }

    #[test]
    fn levels_follow_the_recipe_and_the_seed() {
        let recipe = Recipe {
            rows: 4,
            columns: 5,
            modifiers: vec![Modifier::Doubler],
            extra_helium: false,
            least_moves: 9,
            method: Method::Solving {
                formulas: vec!["O2".parse().unwrap(), "HCN".parse().unwrap()],
                states: Some(50..=5000),
            },
        };
        let never = Deadline::after(None);
        let first: Vec<Generated> = generate(&recipe, 7, 10_000, never, &[]).take(6).collect();
        assert_eq!(first.len(), 6);
        for Generated { level, moves, bfs_states, .. } in &first {
            assert!(moves.len() >= 9 && (50..=5000).contains(&bfs_states.unwrap()));
            assert!(level.mechanics().doublers && (level.rows, level.columns) == (6, 7));
        }
        let known = [first[0].level.clone()];
        assert_eq!(
            generate(&recipe, 7, 10_000, never, &known).next().unwrap().level,
            first[1].level
        );
        assert!("H2O+H".parse::<Formula>().unwrap_err().contains("5 electrons"));
    }

    #[test]
    fn levels_from_random_play_are_won_by_it_and_have_what_was_asked() {
        for (several, extra_helium, modifier) in
            [(false, true, Modifier::Splitter), (true, false, Modifier::Rotator)]
        {
            let method = Method::Playing(Play { atoms: 5, several });
            let recipe = Recipe {
                rows: 6,
                columns: 6,
                modifiers: vec![modifier],
                extra_helium,
                least_moves: 5,
                method,
            };
            let made =
                Vec::from_iter(generate(&recipe, 3, 2000, Deadline::after(None), &[]).take(3));
            assert_eq!(made.len(), 3);
            for Generated { level, moves, is_shortest, .. } in made {
                let end = level.replay(&moves).unwrap();
                let bonding = Vec::from_iter(
                    end.atoms.keys().filter(|cell| end.atoms[cell] != Element::Helium),
                );
                assert!(level.is_won(&end) && !is_shortest);
                assert_eq!((bonding.len(), level.mechanics().helium), (5, extra_helium));
                assert_eq!(end.molecule(*bonding[0]).len() < 5, several);
            }
        }
    }
}
