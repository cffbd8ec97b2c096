//! From the states on a search's path to the moves of an answer.
//!
//! Two states on the path may be a leap apart, and each may stand for its mirror images.

use super::{Bits, Board, Grid, Mover, mirror::Mirrors, macro_moves::Stroll};
use crate::puzzles::sokobond::level::Direction;

/// The moves along `path`, or `None` if real moves cannot follow it in time.
pub(super) fn spell<const W: usize>(
    grid: &Grid<W>,
    mirrors: &Mirrors,
    path: &mut dyn Iterator<Item = Board<W>>,
) -> Option<String> {
    let (mut from, mut moves) = (path.next()?, Vec::new());
    if mirrors.all.is_empty() {
        for to in path {
            append_way(grid, &from, &to, &mut moves)?;
            from = to;
        }
    } else {
        moves = through_images(grid, mirrors, from, path)?;
    }
    Some(moves.into_iter().map(Direction::letter).collect())
}

/// A real board on the path, and how it was reached from one of the stage before.
struct Arrival<const W: usize> {
    board: Board<W>,
    after: usize,
    moves: Vec<Direction>,
}

/// Follows every image that real moves reach. A step counts only if it is as short as that of any image.
fn through_images<const W: usize>(
    grid: &Grid<W>,
    mirrors: &Mirrors,
    start: Board<W>,
    path: &mut dyn Iterator<Item = Board<W>>,
) -> Option<Vec<Direction>> {
    let mut stages = vec![vec![Arrival { board: start, after: 0, moves: Vec::new() }]];
    let mut sources = vec![start];
    for state in path {
        let (targets, before) = (mirrors.images(&state, grid), stages.last()?);
        let (mut stage, mut fewest) = (Vec::new(), usize::MAX);
        for from in &sources {
            for &board in &targets {
                let mut moves = Vec::new();
                if append_way(grid, from, &board, &mut moves).is_some() {
                    fewest = fewest.min(moves.len());
                    let after = before.iter().position(|arrival| arrival.board == *from);
                    stage.extend(after.map(|after| Arrival { board, after, moves }));
                }
            }
        }
        stage.retain(|arrival| arrival.moves.len() == fewest);
        stages.push(stage);
        sources = targets;
    }
    let (mut backward, mut at) = (Vec::new(), 0);
    for stage in stages.iter().rev() {
        let arrival = stage.get(at)?;
        backward.extend(arrival.moves.iter().rev());
        at = arrival.after;
    }
    backward.reverse();
    Some(backward)
}

/// Appends the move from one board to the other, or else the shortest leap.
fn append_way<const W: usize>(
    grid: &Grid<W>,
    from: &Board<W>,
    to: &Board<W>,
    moves: &mut Vec<Direction>,
) -> Option<()> {
    // The controlled atom always goes the way of the move.
    let leads_there = |board: &Board<W>, heading| {
        grid.shift(board.controlled, heading) == to.controlled
            && Mover::new(grid, board).step_by_call(heading).is_some_and(|(next, _)| next == *to)
    };
    if let Some(heading) = Direction::ALL.into_iter().find(|&heading| leads_there(from, heading)) {
        moves.push(heading);
        return Some(());
    }
    let (mut stroll, mut fronts) = (Stroll::new(grid, from), Vec::new());
    while stroll.front.any() {
        for heading in Direction::ALL {
            let mut places = stroll.events(heading).cells();
            if let Some(place) = places.find(|&at| leads_there(&stroll.board_at(at).0, heading)) {
                moves.extend(retrace(&stroll, &fronts, Bits::single(place)));
                moves.push(heading);
                return Some(());
            }
        }
        fronts.push(stroll.front);
        stroll.advance();
    }
    None
}

/// The quiet moves through the earlier `fronts` to `place`.
fn retrace<const W: usize>(
    stroll: &Stroll<W>,
    fronts: &[Bits<W>],
    mut place: Bits<W>,
) -> Vec<Direction> {
    let step_back = |&front: &Bits<W>| {
        let heading =
            Direction::ALL.into_iter().find(|&way| stroll.before(place, way).meets(front))?;
        place = stroll.before(place, heading);
        Some(heading)
    };
    let mut moves: Vec<_> = fronts.iter().rev().map_while(step_back).collect();
    moves.reverse();
    moves
}
