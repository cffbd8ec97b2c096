//! Random growth (the Eden model), which adds one joined brick at a time.

use std::collections::BTreeSet;

use rand::{Rng, RngExt, seq::SliceRandom};

use crate::puzzles::brickoku::model::Brick;

const CELLS_PER_BRICK: f64 = 4.0;

#[derive(Default)]
struct Growth {
    placed: Vec<Brick>,
    blocked: BTreeSet<Brick>,
    /// The free places that join the model and are allowed.
    places: BTreeSet<Brick>,
}

impl Growth {
    fn add(&mut self, brick: Brick, is_allowed: impl Fn(&Brick) -> bool) {
        self.placed.push(brick);
        for overlapping in brick.footprint_sharers(0) {
            self.blocked.insert(overlapping);
            self.places.remove(&overlapping);
        }
        let is_open = |place: &Brick| !self.blocked.contains(place) && is_allowed(place);
        self.places.extend(brick.joining().filter(is_open));
    }
}

/// Adds each further brick at a place drawn evenly from the allowed free ones that join the model.
/// The result has fewer than `bricks` if those run out. With no `start`, the origin is the first place.
fn grow(
    start: &[Brick],
    bricks: usize,
    is_allowed: impl Fn(&Brick) -> bool + Copy,
    random: &mut impl Rng,
) -> Vec<Brick> {
    let mut growth = Growth::default();
    growth.places.extend(start.is_empty().then_some(Brick::ORIGIN));
    start.iter().for_each(|&brick| growth.add(brick, is_allowed));
    while growth.placed.len() < bricks && !growth.places.is_empty() {
        let drawn = random.random_range(0..growth.places.len() as u32) as usize;
        growth.add(*growth.places.iter().nth(drawn).expect("it is within the length"), is_allowed);
    }
    growth.placed
}

pub(super) fn free(bricks: usize, random: &mut impl Rng) -> Vec<Brick> {
    grow(&[], bricks, |_| true, random)
}

/// Growth from the middle of the smallest cube that the bricks fill to no more than `density`. If
/// that jams, the box gets another layer.
pub(super) fn packed(bricks: usize, density: f64, random: &mut impl Rng) -> Vec<Brick> {
    let cells = (CELLS_PER_BRICK * bricks as f64 / density).round() as i32;
    let side = (2..).find(|side: &i32| side.pow(3) >= cells).expect("some cube is large enough");
    let mut placed = vec![Brick { x: side / 2 - 1, y: side / 2 - 1, z: side / 2 }];
    let (mut layers, across) = (side, 0..side - 1);
    while placed.len() < bricks {
        let is_inside = |place: &Brick| {
            across.contains(&place.x) && across.contains(&place.y) && (0..layers).contains(&place.z)
        };
        placed = grow(&placed, bricks, is_inside, random);
        layers += 1;
    }
    placed
}

/// The bricks of `plan` that hold together with `first`, which are taken out of it. The lowest one
/// that joins the others always comes next, as a builder would lay them.
fn laid(plan: &mut BTreeSet<Brick>, first: Brick) -> Vec<Brick> {
    let (mut order, mut waiting) = (Vec::new(), BTreeSet::from([first]));
    plan.remove(&first);
    while let Some(brick) = waiting.pop_first() {
        order.push(brick);
        waiting.extend(brick.joining().filter(|place| plan.remove(place)));
    }
    order
}

/// The most bricks of a plan that hold together, in the order in which they are laid.
pub(super) fn largest_part(mut plan: BTreeSet<Brick>) -> Vec<Brick> {
    let parts = std::iter::from_fn(|| plan.first().copied().map(|first| laid(&mut plan, first)));
    parts.max_by_key(Vec::len).unwrap_or_default()
}

/// Keeps a random subset of a building's bricks, and regrows those that it would leave loose.
pub(super) fn thinned(
    mut building: Vec<Brick>,
    bricks: usize,
    random: &mut impl Rng,
) -> Vec<Brick> {
    let plan = BTreeSet::from_iter(building.iter().copied());
    building.shuffle(random);
    let largest = largest_part(building.into_iter().take(bricks).collect());
    grow(&largest, bricks, |place| plan.contains(place), random)
}
