//! Rates how well a piece suits its place in a full frame, by all its sides together.

use std::collections::BTreeSet;

use crate::puzzles::jigsaw::{
    costs::Costs,
    layout::{Layout, Oriented, PieceId, Spot, Turns},
};

/// A side costs no more than this above chance, so that one faulty side does not decide.
const WORST_LOSS: f32 = 1.5;
/// A piece is in its place if every exchange with another loses this much, in costs.
const CLEAR_LOSS: f32 = 0.9;

/// How well a piece suits the border and the pieces around a spot, apart from the open spots.
pub(crate) fn suit(
    piece: Oriented,
    spot: Spot,
    layout: &Layout,
    is_open: impl Fn(Spot) -> bool,
    costs: &Costs,
) -> f32 {
    let toward = |way: Turns| {
        let (side, beside) = (piece.side_facing(way), spot.toward(way));
        match layout.0.get(&beside) {
            None if costs.is_straight(side) => 0.0,
            None => -2.0 * WORST_LOSS,
            Some(_) if is_open(beside) => 0.0,
            Some(other) => costs.gain(side, other.side_facing(way + Turns::HALF)).max(-WORST_LOSS),
        }
    };
    Turns::ALL.into_iter().map(toward).sum()
}

/// The pieces that suit their places better than chance, and clearly better than after any exchange.
pub(crate) fn in_place(layout: &Layout, costs: &Costs) -> BTreeSet<PieceId> {
    let is_in_place = |&(&here, &ours): &(&Spot, &Oriented)| {
        let loss = |(&there, &theirs): (&Spot, &Oriented)| {
            let at = |piece, spot| suit(piece, spot, layout, |it| it == here || it == there, costs);
            let moved = |piece: Oriented, spot| {
                let ways = Turns::ALL.map(|more| piece.turned(more));
                let others = ways.into_iter().filter(|&it| it != layout.0[&spot]);
                others.map(|it| at(it, spot)).fold(f32::MIN, f32::max)
            };
            at(ours, here) + at(theirs, there) - moved(theirs, here) - moved(ours, there)
        };
        suit(ours, here, layout, |_| false, costs) > 0.0
            && layout.0.iter().map(loss).all(|loss| loss > CLEAR_LOSS)
    };
    layout.0.iter().filter(is_in_place).map(|(_, at)| at.piece).collect()
}
