//! Regular models: blocks, walls, towers, arches and stairs, each of at least a given size.

use std::collections::BTreeSet;

use rand::{Rng, RngExt};

use super::growth::largest_part;
use crate::puzzles::brickoku::model::Brick;

/// Layers of `across` by `deep` bricks, each shifted against the last by a stud along x and, if it
/// is more than one brick deep, along y.
fn staggered([across, deep, layers]: [i32; 3]) -> impl Iterator<Item = Brick> {
    (0..layers).flat_map(move |z| {
        let shift = [z % 2, if deep > 1 { z % 2 } else { 0 }];
        let row = move |y| (0..across).map(move |x| Brick { x: 2 * x + shift[0], y, z });
        (0..deep).flat_map(move |y| row(2 * y + shift[1]))
    })
}

/// The first `bricks` of the smallest plan that has so many, built from the ground up.
fn built(bricks: usize, plan_of_size: impl Fn(i32) -> BTreeSet<Brick>) -> Vec<Brick> {
    let attempt = |size| Some(largest_part(plan_of_size(size)).get(..bricks)?.to_vec());
    (1..).find_map(attempt).expect("plans grow without end")
}

/// A cube, or one that is a layer higher or lower, with as near to `wanted` bricks as that allows.
/// A single layer would not hold together.
pub(super) fn block(least: usize, wanted: usize) -> Vec<Brick> {
    let sizes = (1..=libm::cbrt(wanted as f64) as i32 + 1)
        .flat_map(|side| [-1, 0, 1].map(|more| [side, side, side + more]))
        .filter(|&[side, _, layers]| side == 1 || layers > 1);
    let bricks = |size: &[i32; 3]| size.iter().product::<i32>() as usize;
    let nearest =
        sizes.filter(|it| bricks(it) >= least).min_by_key(|it| bricks(it).abs_diff(wanted));
    staggered(nearest.expect("the largest has more than is wanted")).collect()
}

/// One brick thick, in running bond.
pub(super) fn wall(bricks: usize, random: &mut impl Rng) -> Vec<Brick> {
    let across = (bricks as f64 * random.random_range(0.7..2.5)).sqrt().ceil() as i32;
    built(bricks, |layers| staggered([across, 1, layers]).collect())
}

/// Four walls around a shaft. The corners are bonded to one wall and then to the other.
pub(super) fn tower(bricks: usize, random: &mut impl Rng) -> Vec<Brick> {
    let most = 2 + bricks.isqrt() as i32 / 5;
    let [right, far] = [(); 2].map(|()| 2 * random.random_range(2..=most));
    let course = |z: i32| {
        // Going round, each wall starts at a corner, or just past it, or a brick later still.
        let (first, spared) = [(0, 2), (1, 3), (0, 2), (3, 1)][z as usize % 4];
        let along = move |length: i32| (first..=length - spared).step_by(2);
        let lengthwise = along(right).flat_map(move |at| [(at, 0), (right - at, far)]);
        let crosswise = along(far).flat_map(move |at| [(right, at), (0, far - at)]);
        lengthwise.chain(crosswise).map(move |(x, y)| Brick { x, y, z })
    };
    built(bricks, |layers| (0..layers).flat_map(course).collect())
}

/// A row of corbelled arches, two bricks deep: each layer reaches a stud farther over the opening.
pub(super) fn arches(bricks: usize, random: &mut impl Rng) -> Vec<Brick> {
    const PIER_CELLS: i32 = 4;
    const DECK_LAYERS: i32 = 2;
    let half_span = random.random_range(2..=3);
    let crown = half_span + random.random_range(0..=2);
    let bay = PIER_CELLS + 2 * half_span;
    let is_clear = |brick: &Brick| {
        let from_middle = (brick.x.rem_euclid(bay) + 1 - PIER_CELLS - half_span).abs();
        from_middle < half_span.min(crown - brick.z)
    };
    built(bricks, |across| {
        staggered([across, 2, crown + DECK_LAYERS]).filter(|it| !is_clear(it)).collect()
    })
}

/// A solid flight, in which each layer starts one or three studs farther along.
pub(super) fn stairs(bricks: usize, random: &mut impl Rng) -> Vec<Brick> {
    let (tread, deep) = (1 + 2 * random.random_range(0..2), random.random_range(2..=3));
    built(bricks, |across| {
        staggered([across, deep, 2 * across]).filter(|it| it.x >= tread * it.z).collect()
    })
}
