//! Rates the difficulty of shaped pieces, with the solver's assembly in place of the truth.

use std::{cell::RefCell, collections::HashMap};

use super::{
    approach::Approach,
    assembly::{Assembly, Join},
    curve::Stretch,
    geometry::{bounds, point},
    matching::{fit::Penalties, sides, stretches::Matcher},
};
use crate::{
    puzzles::jigsaw::{
        costs::Dissimilarity,
        difficulty::{Candidate, Difficulty, Game, Prices},
        layout::{Oriented, PieceId, SideId, Turns},
    },
    search::{Budget, Stop},
};

/// The stretch of `piece` that a join covers.
fn stretch_of(assembly: &Assembly, join: &Join, piece: usize) -> Stretch {
    let contact = &join.contact;
    if piece == contact.pieces[0] {
        return contact.stretch;
    }
    let end =
        contact.fit.pose.apply(assembly.shapes[contact.pieces[0]].outline.at(contact.stretch.last));
    let first = assembly.shapes[piece].outline.nearest(end);
    Stretch { first, last: first + contact.stretch.steps() }
}

/// Rates a solved assembly of at least two pieces. [`Difficulty::by_place`] is by piece.
pub(crate) fn rate(
    assembly: &Assembly,
    approach: &Approach,
    budget: &mut Budget,
) -> Result<Difficulty, Stop> {
    let both_ways = assembly.joins.iter().flat_map(|join| {
        let [a, b] = join.pieces();
        [((a, b), join), ((b, a), join)]
    });
    let joins: HashMap<(usize, usize), &Join> = both_ways.collect();
    // The costs against each placed side are the same in every game, so they are cached.
    let known = RefCell::new(HashMap::new());
    let play = |ways: u8, price: &dyn Fn(&Join, usize, Candidate) -> f32, budget: &mut Budget| {
        let prices = |placed: usize, open: usize, candidates: &[Candidate], out: &mut [f32]| {
            let mut known = known.borrow_mut();
            let row = known
                .entry((placed, open))
                .or_insert_with(|| vec![None; usize::from(ways) * assembly.shapes.len()]);
            for (out, &candidate) in out.iter_mut().zip(candidates) {
                let slot =
                    &mut row[candidate.piece * usize::from(ways) + usize::from(candidate.way)];
                *out =
                    *slot.get_or_insert_with(|| price(joins[&(placed, open)], placed, candidate));
            }
        };
        game(assembly, ways, &prices).rate(budget)
    };
    if assembly.joins.iter().all(|join| join.sides.is_some()) {
        let sides = sides::prepared(&assembly.shapes, sides::CLOSE_FITS, approach, budget)?;
        let price = |join: &Join, placed: usize, candidate: Candidate| {
            let mut ends = join.sides.unwrap_or([SideId(0); 2]);
            ends.rotate_left(usize::from(join.contact.pieces[0] != placed));
            let at = Oriented {
                piece: PieceId(candidate.piece as u32),
                turns: Turns::new(candidate.way),
            };
            libm::expf(sides.between(ends[0], at.side_facing(ends[1].side())))
        };
        play(4, &price, budget)
    } else {
        let matcher = Matcher::new(&assembly.shapes, approach, Penalties::TIGHT, budget)?;
        play(
            1,
            &|join, placed, candidate| {
                matcher.price(placed, stretch_of(assembly, join, placed), candidate.piece)
            },
            budget,
        )
    }
}

fn game<'a>(assembly: &Assembly, ways: u8, prices: Prices<'a>) -> Game<'a> {
    let centres: Vec<_> = assembly.placements.iter().map(|at| at.pose.shift).collect();
    let mut neighbours = vec![Vec::new(); centres.len()];
    for [a, b] in assembly.joins.iter().map(Join::pieces) {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let [low, high] = bounds(centres.iter().copied());
    let start = |n: u8| {
        let [across, down] = [n % 3, n / 3].map(|third| f32::from(2 * third + 1) / 6.0);
        let wanted = low + point((high.x - low.x) * across, (high.y - low.y) * down);
        (0..centres.len()).min_by_key(|&piece| (centres[piece] - wanted).squared().to_bits())
    };
    Game { neighbours, ways, starts: (0..9).filter_map(start).collect(), prices }
}
