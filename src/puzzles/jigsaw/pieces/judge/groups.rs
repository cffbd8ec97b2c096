//! Decides which joins between pieces of any shape are sure: the likely ones and those in a cycle.

use super::odds::{LogOdds, SURE};
use crate::puzzles::jigsaw::pieces::assembly::{Join, groups};

/// Keeps the joins that are sure by their own odds, and those that lie in a loop, which
/// may also go through the sure ones among the `implied` joins.
pub(crate) fn confirmed_joins<'a>(
    pieces: usize,
    joins: Vec<(Join, LogOdds)>,
    implied: impl Iterator<Item = &'a Join>,
) -> Vec<Join> {
    let implied = implied.filter(|join| join.sure).map(Join::pieces);
    let pairs = Vec::from_iter(joins.iter().map(|(join, _)| join.pieces()).chain(implied));
    let parts_without = |left_out: Option<[usize; 2]>| {
        groups(pieces, pairs.iter().copied().filter(|&pair| Some(pair) != left_out)).len()
    };
    let parts = parts_without(None);
    let stands = |(join, odds): &(Join, LogOdds)| {
        *odds > SURE || parts_without(Some(join.pieces())) == parts
    };
    joins.into_iter().filter(stands).map(|(join, _)| join).collect()
}
