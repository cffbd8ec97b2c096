//! Generates levels that are solvable by construction, from a random walk.
//!
//! Random moves are played among atoms that have electrons to spare, until enough of them have bonded.
//! Then each atom becomes the element with just the electrons that it used, so the same moves win.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rand::{Rng, RngExt, seq::IndexedRandom};

use super::level::{Cell, Direction, Element, Level, MOST_ATOMS, Position};

/// Extra atoms are drawn, since a random walk rarely bonds the last few.
const SPARE_ATOMS: usize = 3;
/// The most extra atoms that stay in the level as helium.
const MOST_HELIUMS: usize = 2;
/// The moves, legal or not, after which a game is given up.
const MOST_TRIES: usize = 3000;
/// The most atoms that can be asked for.
pub(crate) const MOST_BONDING: usize = MOST_ATOMS - SPARE_ATOMS;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Play {
    /// The number of atoms that must bond.
    pub atoms: usize,
    /// Whether they make several molecules, or one.
    pub several: bool,
}

impl Play {
    /// Hydrogen ends a branch, so it is common only where molecules are to close.
    pub(super) fn atoms_to_draw(self, random: &mut impl Rng) -> Vec<Element> {
        let hydrogen = if self.several { 0.5 } else { 0.25 };
        let element = |_| {
            Element::ALL[if random.random_bool(hydrogen) {
                1
            } else {
                random.random_range(2..=4_u32) as usize
            }]
        };
        (0..self.atoms + SPARE_ATOMS).map(element).collect()
    }

    /// The atoms that count as bonded, if they are as many as wanted.
    fn bonded(self, position: &Position) -> Option<BTreeSet<Cell>> {
        let own = position.molecule(position.controlled);
        let all: BTreeSet<Cell> = position.bonds.keys().flat_map(|pair| [pair.0, pair.1]).collect();
        let is_split =
            || all.first().is_some_and(|&cell| position.molecule(cell).len() < all.len());
        match self.several {
            true => (all.len() == self.atoms && is_split()).then_some(all),
            false => (own.len() == self.atoms).then_some(own),
        }
    }
}

/// The level that a random game in `room` wins, and that game. A splitter can make the game go
/// otherwise among the smaller atoms, so the caller must replay it.
pub(super) fn fit_to_random_play(
    mut room: Level,
    play: Play,
    helium: bool,
    random: &mut impl Rng,
) -> Option<(Level, Vec<Direction>)> {
    let controlled = room.drawn.controlled;
    if helium && play.several && random.random_bool(0.5) {
        room.drawn.atoms.insert(controlled, Element::Helium);
    }
    let moves = random_game(&room, play, random)?;
    let (end, origins) = followed(&room, &moves)?;
    let bonded = play.bonded(&end)?;
    let mut heliums = if helium { MOST_HELIUMS } else { 0 };
    room.drawn.atoms.clear();
    for (cell, origin) in origins {
        let used: u8 = end.bonds_of(cell).map(|(_, order)| order).sum();
        if bonded.contains(&cell) {
            room.drawn.atoms.insert(origin, Element::ALL[usize::from(used)]);
        } else if origin == controlled || heliums > 0 {
            heliums -= usize::from(origin != controlled);
            room.drawn.atoms.insert(origin, Element::Helium);
        }
    }
    (room.mechanics().helium == helium).then_some((room, moves))
}

/// Plays random moves until the atoms have bonded, and erases the loops of that walk.
fn random_game(room: &Level, play: Play, random: &mut impl Rng) -> Option<Vec<Direction>> {
    let (mut positions, mut moves) = (vec![room.start()], Vec::new());
    let mut places = HashMap::from([(room.start(), 0)]);
    for _ in 0..MOST_TRIES {
        let direction = *Direction::ALL.choose(random)?;
        let Some(next) = room.after_move(positions.last()?, direction) else { continue };
        if let Some(&place) = places.get(&next) {
            moves.truncate(place);
            positions.drain(place + 1..).for_each(|left| _ = places.remove(&left));
            continue;
        }
        moves.push(direction);
        if play.bonded(&next).is_some() {
            return Some(moves);
        }
        places.insert(next.clone(), positions.len());
        positions.push(next);
    }
    None
}

/// The position after `moves`, and for each of its atoms the cell where it began.
fn followed(room: &Level, moves: &[Direction]) -> Option<(Position, BTreeMap<Cell, Cell>)> {
    let mut position = room.start();
    let mut origins: BTreeMap<Cell, Cell> =
        position.atoms.keys().map(|&cell| (cell, cell)).collect();
    for &direction in moves {
        let headings = room.headings(&position, direction);
        let end = |cell: Cell| headings.get(&cell).map_or(cell, |&way| cell.toward(way));
        origins = origins.into_iter().map(|(cell, origin)| (end(cell), origin)).collect();
        position = room.after_move(&position, direction)?;
    }
    Some((position, origins))
}
