//! Finds a level's answer in its own file.

use super::{format, rules::read_moves};
use crate::input::decode;

/// What `generate --by-play` writes before the moves, in the first line of a level.
pub(super) const WON_BY: &str = "# won by ";
/// Fewer letters than this may be cells of the grid, or part of a title.
const FEWEST_MOVES: usize = 3;

/// Whether a line says that it has the answer, or spells moves that win the level.
pub(super) fn holds_answer(source: &[u8]) -> bool {
    let (Ok(text), Ok(level)) = (decode(source), format::read(source)) else { return false };
    let wins = |words: &[&str]| {
        read_moves(&words.concat())
            .is_ok_and(|moves| moves.len() >= FEWEST_MOVES && level.check(&moves).is_ok())
    };
    text.lines().any(|line| {
        let words = Vec::from_iter(line.split(|it: char| !it.is_alphabetic()));
        line.starts_with(WON_BY) || words.split(|word| read_moves(word).is_err()).any(wins)
    })
}
