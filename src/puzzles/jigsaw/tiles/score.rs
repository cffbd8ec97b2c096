//! Scores an answer by the usual measures: neighbour accuracy and direct accuracy.

use std::collections::{BTreeMap, HashMap};

use super::sheet::Sheet;
use crate::{
    domain::Metrics,
    puzzles::jigsaw::layout::{Layout, Oriented, Turns},
};

/// Maps a tile to the one that it counts as.
type Identity<'a> = &'a dyn Fn(Oriented) -> Oriented;

/// The scores of `answer`, strictly and with pixel-identical tiles counted as interchangeable.
pub(crate) fn scores(sheet: &Sheet, truth: &Layout, answer: &Layout, with_turns: bool) -> Metrics {
    let mut first_alike = HashMap::new();
    let mut looks = BTreeMap::new();
    for placed in truth.0.values() {
        for &turns in Turns::allowed(with_turns) {
            let at = placed.turned(turns);
            looks.insert(at, *first_alike.entry(sheet.tile(at).into_raw()).or_insert(at));
        }
    }
    let mut metrics = Metrics::new();
    let identities: [(&str, Identity); 2] = [("", &|at| at), ("_alike", &|at| looks[&at])];
    for (suffix, identity) in identities {
        let direct = direct_accuracy(truth, answer, with_turns, identity);
        let neighbour = neighbour_accuracy(truth, answer, with_turns, identity);
        metrics.insert(format!("neighbour_accuracy{suffix}"), neighbour);
        metrics.insert(format!("direct_accuracy{suffix}"), direct);
        metrics.insert(format!("perfect{suffix}"), f64::from(direct == 1.0));
    }
    metrics
}

/// The share of the true joins that the answer has.
fn neighbour_accuracy(
    truth: &Layout,
    answer: &Layout,
    with_turns: bool,
    identity: Identity,
) -> f64 {
    // Where tiles turn, a side is named by how its tile looks with that side up.
    let side = |(at, facing): (Oriented, Turns)| match with_turns {
        true => (identity(at.turned(facing.inverse())), Turns::NONE),
        false => (identity(at), facing),
    };
    let key = |[one, other]: [(Oriented, Turns); 2]| {
        (side(one).min(side(other)), side(one).max(side(other)))
    };
    let mut unmatched = BTreeMap::new();
    for join in truth.joins() {
        *unmatched.entry(key(join)).or_insert(0_u32) += 1;
    }
    let total: u32 = unmatched.values().sum();
    for join in answer.joins() {
        unmatched.entry(key(join)).and_modify(|left| *left = left.saturating_sub(1));
    }
    f64::from(total - unmatched.values().sum::<u32>()) / f64::from(total)
}

/// The share of the tiles in their true place, under the best turn of the whole.
fn direct_accuracy(truth: &Layout, answer: &Layout, with_turns: bool, identity: Identity) -> f64 {
    let in_place = |&turns: &Turns| {
        let right = |(spot, at): &(_, Oriented)| {
            truth.0.get(spot).is_some_and(|&t| identity(t) == identity(*at))
        };
        answer.turned(turns).0.into_iter().filter(right).count()
    };
    Turns::allowed(with_turns).iter().map(in_place).max().unwrap_or(0) as f64 / truth.0.len() as f64
}
