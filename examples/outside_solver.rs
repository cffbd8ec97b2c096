//! An outside solver that shares no code with puzzlebench. `experiments/outside.toml` runs it.
//!
//! It reads Brickoku numbers on standard input, and tries models at random until one has them. That
//! works for a handful of bricks only, so the report also shows what a limit looks like.

use std::{collections::BTreeSet, error::Error, io};

type Brick = [i32; 3];

/// Three bits for the bricks joined at `dz`, and four for the positions that they cover.
fn side(model: &BTreeSet<Brick>, [x, y, z]: Brick, dz: i32) -> (u32, u32) {
    let joined = model
        .iter()
        .filter(|[ox, oy, oz]| *oz == z + dz && (ox - x).abs() < 2 && (oy - y).abs() < 2);
    joined.fold((0, 0), |(count, mask), [ox, oy, _]| {
        let covers = |place: &i32| {
            (0..2).contains(&(x + place % 2 - ox)) && (0..2).contains(&(y + place / 2 - oy))
        };
        (count + 1, (0..4).filter(covers).fold(mask, |mask, place| mask | 1 << place))
    })
}

fn numbers(model: &BTreeSet<Brick>) -> Vec<u32> {
    let number = |&brick: &Brick| {
        let (top, bottom) = (side(model, brick, 1), side(model, brick, -1));
        top.0 << 11 | top.1 << 7 | bottom.1 << 3 | bottom.0
    };
    let mut numbers: Vec<u32> = model.iter().map(number).collect();
    numbers.sort_unstable();
    numbers
}

fn random_model(bricks: usize, below: &mut impl FnMut(usize) -> i32) -> BTreeSet<Brick> {
    let mut model = vec![[0; 3]];
    while model.len() < bricks {
        let [x, y, z] = model[below(model.len()) as usize];
        let new = [x + below(3) - 1, y + below(3) - 1, z + 2 * below(2) - 1];
        if model.iter().all(|old| {
            old[2] != new[2] || (old[0] - new[0]).abs() > 1 || (old[1] - new[1]).abs() > 1
        }) {
            model.push(new);
        }
    }
    model.into_iter().collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let settings: Vec<u64> =
        std::env::args().skip(1).map(|word| word.parse()).collect::<Result<_, _>>()?;
    let [mut state, node_limit] = settings[..] else {
        return Err("usage: outside_solver SEED NODE_LIMIT".into());
    };
    let wanted: Vec<u32> = io::read_to_string(io::stdin())?
        .split_whitespace()
        .map(str::parse)
        .collect::<Result<_, _>>()?;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        ((state >> 33) as usize % bound) as i32
    };
    for tried in 1..=node_limit {
        let model = random_model(wanted.len(), &mut below);
        if numbers(&model) == wanted {
            println!("expanded: {tried}");
            model.iter().for_each(|[x, y, z]| println!("{x} {y} {z}"));
            return Ok(());
        }
    }
    println!("expanded: {node_limit}\nstatus: node-limit");
    Ok(())
}
