use std::collections::BTreeSet;

use rand::{Rng, RngExt};

use super::model::{Brick, Model};

/// Starts with one brick, and adds each further one at a place drawn evenly from the free places
/// that join the model. `bricks` is from 1 to [`MOST_BRICKS`](super::model::MOST_BRICKS).
pub(crate) fn generate(bricks: usize, random: &mut impl Rng) -> Model {
    let (mut placed, mut blocked) = (Vec::new(), BTreeSet::new());
    let mut places = BTreeSet::from([Brick::ORIGIN]);
    while placed.len() < bricks {
        let drawn = random.random_range(0..places.len() as u32) as usize;
        let brick = *places.iter().nth(drawn).expect("the top of a model is always free");
        placed.push(brick);
        for overlapping in brick.footprint_sharers(0) {
            blocked.insert(overlapping);
            places.remove(&overlapping);
        }
        let joining = brick.footprint_sharers(1).chain(brick.footprint_sharers(-1));
        places.extend(joining.filter(|place| !blocked.contains(place)));
    }
    Model::new(&placed).expect("each brick is free and joins the others")
}
