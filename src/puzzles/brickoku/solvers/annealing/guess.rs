//! Estimates by maximum likelihood the size of the block that a model fills.
//!
//! Bricks on the faces, edges and corners of a block lack certain neighbours, so the numbers say much
//! about its size. A block is rated by how likely they would be if its places were filled at random.

use std::collections::{BTreeSet, BinaryHeap};

use super::lattice::{Block, Lattice, PATTERNS};
use crate::search::{Budget, Stop};

/// The search for likelier blocks ends when this many in a row were no better than the best.
const GUESSES: usize = 48;
/// A floor on a pattern's probability, so that blocks that rule it out can still be compared.
const LEAST_PROBABILITY: f64 = 1e-9;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Guess {
    /// The natural logarithm of the likelihood, in thousandths.
    pub milli_nats: i64,
    pub block: Block,
}

/// Blocks with room for the model, the likeliest first.
pub(super) fn likely_blocks(lattice: &Lattice, budget: &mut Budget) -> Result<Vec<Guess>, Stop> {
    let rated =
        |block| Some(Guess { milli_nats: (1000.0 * likelihood(lattice, block)?) as i64, block });
    let cube = |side: i32| {
        let mut size = [1; 3];
        lattice
            .axes()
            .into_iter()
            .for_each(|axis| size[axis] = if axis == 2 { side } else { 2 * side });
        Block { size, phase: [0, 0] }
    };
    let mut waiting = BinaryHeap::from_iter((1..).map(cube).find_map(rated));
    let mut seen = BTreeSet::from_iter(waiting.iter().map(|guess| guess.block));
    let (mut guesses, mut best, mut since_best) = (Vec::new(), i64::MIN, 0);
    while let Some(guess) = waiting.pop().filter(|_| since_best < GUESSES) {
        budget.check()?;
        since_best = if guess.milli_nats > best { 0 } else { since_best + 1 };
        best = best.max(guess.milli_nats);
        guesses.push(guess);
        let unseen = nearby(lattice, guess.block).into_iter().filter(|&block| seen.insert(block));
        waiting.extend(unseen.filter_map(rated));
    }
    guesses.sort_unstable_by(|a, b| b.cmp(a));
    guesses.truncate(GUESSES);
    Ok(guesses)
}

/// The blocks with one side a little longer or shorter, or with another phase.
fn nearby(lattice: &Lattice, block: Block) -> Vec<Block> {
    let mut blocks = Vec::new();
    for axis in lattice.axes() {
        for (change, turn) in (-2..=2).flat_map(|change| [(change, 0), (change, 1)]) {
            let mut other = block;
            other.size[axis] += change;
            if let Some(phase) = other.phase.get_mut(axis) {
                *phase ^= turn;
            }
            blocks.push(other);
        }
    }
    blocks
}

/// The log-likelihood in nats, or `None` if the block has too few places.
fn likelihood(lattice: &Lattice, block: Block) -> Option<f64> {
    let (mut with_room, mut places) = ([0_u32; PATTERNS], 0);
    for place in lattice.places(block) {
        let inside = lattice.steps.iter().map(|by| block.holds(place.moved(by.x, by.y, by.z)));
        with_room[inside.zip(0..).map(|(is, bit)| usize::from(is) << bit).sum::<usize>()] += 1;
        places += 1;
    }
    if places < lattice.bricks {
        return None;
    }
    let density = lattice.bricks as f64 / (places as f64 + 0.5);
    let powers = |base: f64| std::array::from_fn::<_, 9, _>(|n| libm::pow(base, n as f64));
    let (full, empty) = (powers(density), powers(1.0 - density));
    let rooms = Vec::from_iter(with_room.into_iter().enumerate().filter(|&(_, count)| count > 0));
    let of_pattern = |(pattern, copies): (usize, u16)| {
        let fitting = rooms.iter().filter(|(room, _)| pattern & !room == 0);
        let chances = fitting
            .map(|&(room, count)| f64::from(count) * empty[(room ^ pattern).count_ones() as usize]);
        let chance = chances.sum::<f64>() * full[pattern.count_ones() as usize] / places as f64;
        f64::from(copies) * libm::log(chance + LEAST_PROBABILITY)
    };
    Some(lattice.wanted.into_iter().enumerate().filter(|&(_, n)| n > 0).map(of_pattern).sum())
}
