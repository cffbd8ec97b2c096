//! Reconstructs the moves of an answer from the states on a search's path.
//!
//! Consecutive states may be a macro-move apart, and each may stand for its mirror images.

use super::{Bits, Board, Grid, MoveGenerator, macro_moves::MacroMoves, mirror::Mirrors};
use crate::puzzles::sokobond::level::Direction;

/// The moves along `path`, or `None` if real moves cannot follow it in time.
pub(super) fn moves_along<const W: usize>(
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

/// A real board on the path, with its parent's index in the stage before and the moves from there.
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

/// Appends the move from one board to the other, or else the shortest macro-move.
fn append_way<const W: usize>(
    grid: &Grid<W>,
    from: &Board<W>,
    to: &Board<W>,
    moves: &mut Vec<Direction>,
) -> Option<()> {
    // The controlled atom always goes the way of the move.
    let leads_there = |board: &Board<W>, heading| {
        grid.shift(board.controlled, heading) == to.controlled
            && MoveGenerator::new(grid, board)
                .step_by_call(heading)
                .is_some_and(|(next, _)| next == *to)
    };
    if let Some(heading) = Direction::ALL.into_iter().find(|&heading| leads_there(from, heading)) {
        moves.push(heading);
        return Some(());
    }
    let (mut macros, mut frontiers) = (MacroMoves::new(grid, from), Vec::new());
    while macros.frontier.any() {
        for heading in Direction::ALL {
            let mut places = macros.events(heading).cells();
            if let Some(place) = places.find(|&at| leads_there(&macros.board_at(at).0, heading)) {
                moves.extend(retrace(&macros, &frontiers, Bits::single(place)));
                moves.push(heading);
                return Some(());
            }
        }
        frontiers.push(macros.frontier);
        macros.advance();
    }
    None
}

/// The quiet moves through the earlier `frontiers` to `place`.
fn retrace<const W: usize>(
    macros: &MacroMoves<W>,
    frontiers: &[Bits<W>],
    mut place: Bits<W>,
) -> Vec<Direction> {
    let step_back = |&frontier: &Bits<W>| {
        let heading =
            Direction::ALL.into_iter().find(|&way| macros.before(place, way).meets(frontier))?;
        place = macros.before(place, heading);
        Some(heading)
    };
    let mut moves: Vec<_> = frontiers.iter().rev().map_while(step_back).collect();
    moves.reverse();
    moves
}
