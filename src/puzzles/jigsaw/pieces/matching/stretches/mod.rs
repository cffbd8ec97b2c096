//! Matches pieces of any shape, where any stretch of an outline may fit any other.

mod matcher;

pub(crate) use matcher::{CHANCE_MISFIT, LEAST_MISFIT, Match, Matcher};

use super::{
    camera::{Contact, Shape},
    fit::Penalties,
};
use crate::{
    puzzles::jigsaw::pieces::approach::Approach,
    search::{Budget, Stop},
};

/// For each match, the score of the best other one that wants the middle of one of its stretches.
pub(crate) fn rivals(shapes: &[Shape], matches: &[Match]) -> Vec<f32> {
    let ends = |found: &Match| {
        [(found.contact.pieces[0], found.contact.stretch), (found.contact.pieces[1], found.mate)]
    };
    // For each point of each outline, the first two matches over it that are with different pieces.
    let mut claims: Vec<Vec<Vec<usize>>> =
        shapes.iter().map(|shape| vec![Vec::new(); shape.outline.points.len()]).collect();
    for (number, found) in matches.iter().enumerate() {
        for (piece, stretch) in ends(found) {
            for place in stretch.first..=stretch.last {
                let known = &mut claims[piece][shapes[piece].outline.wrap(place)];
                if known.len() < 2
                    && known
                        .iter()
                        .all(|&other| matches[other].contact.pieces != found.contact.pieces)
                {
                    known.push(number);
                }
            }
        }
    }
    let rival = |(number, found): (usize, &Match)| {
        let middles = ends(found)
            .map(|(piece, stretch)| &claims[piece][shapes[piece].outline.wrap(stretch.at(0.5))]);
        middles
            .into_iter()
            .flatten()
            .filter(|&&other| other != number)
            .map(|&other| matches[other].score)
            .fold(0.0, f32::max)
    };
    matches.iter().enumerate().map(rival).collect()
}

pub(crate) fn likely(
    shapes: &[Shape],
    approach: &Approach,
    budget: &mut Budget,
) -> Result<Vec<Contact>, Stop> {
    let matches = Matcher::new(shapes, approach, Penalties::LOOSE, budget)?.matches(budget)?;
    let unrivalled = rivals(shapes, &matches)
        .into_iter()
        .zip(matches)
        .filter(|(rival, found)| found.score > *rival);
    Ok(unrivalled.map(|(_, found)| found.contact).take(shapes.len()).collect())
}
