//! Simulated annealing on the pieces of a full frame that are not clearly in their places.

use rand::{RngExt, seq::IndexedRandom};

use crate::{
    puzzles::jigsaw::{
        costs::Costs,
        layout::{Layout, Oriented, Spot, Turns},
        pieces::judge::places::{in_place, suit},
    },
    search::{Budget, Stop, seeded},
};

/// The temperature falls evenly from this, in costs, to 0.
const FIRST_TEMPERATURE: f32 = 0.4;
const RUNS: u64 = 3;
const STEPS: usize = 100;
/// At each temperature, each pair of places is tried about so often.
const TRIES: usize = 4;
/// The time grows with the square of the loose pieces, so no more than these are moved.
const MOST_LOOSE: usize = 200;
/// With a larger share of them, the frame is wrong as a whole, and exchanges do not mend that.
const MOST_LOOSE_SHARE: f32 = 0.4;

/// The gain of all joins and borders at two spots.
fn gain_at(spots @ [here, there]: [Spot; 2], layout: &Layout, costs: &Costs) -> f32 {
    let first = suit(layout.0[&here], here, layout, |_| false, costs);
    match here == there {
        true => first,
        false => first + suit(layout.0[&there], there, layout, |it| spots.contains(&it), costs),
    }
}

/// Keeps the best of a few runs, each from the best layout so far.
pub(super) fn anneal(best: &mut Layout, costs: &Costs, budget: &mut Budget) -> Result<(), Stop> {
    let total = |layout: &Layout| -> f32 {
        layout.0.iter().map(|(&spot, &at)| suit(at, spot, layout, |it| it < spot, costs)).sum()
    };
    for run in 0..RUNS {
        let mut trial = best.clone();
        cool(&mut trial, costs, run, budget)?;
        if total(&trial) > total(best) {
            *best = trial;
        }
    }
    Ok(())
}

fn cool(layout: &mut Layout, costs: &Costs, run: u64, budget: &mut Budget) -> Result<(), Stop> {
    let settled = in_place(layout, costs);
    let loose = layout.0.iter().filter(|(_, at)| !settled.contains(&at.piece));
    let loose: Vec<Spot> = loose.map(|(&spot, _)| spot).collect();
    if loose.len() > MOST_LOOSE.min((MOST_LOOSE_SHARE * layout.0.len() as f32) as usize) {
        return Ok(());
    }
    let mut random = seeded(0, run);
    for step in (0..STEPS).rev() {
        budget.expand()?;
        let temperature = FIRST_TEMPERATURE * step as f32 / STEPS as f32;
        for &here in loose.iter().cycle().take(TRIES * loose.len() * loose.len()) {
            let there = *loose.choose(&mut random).unwrap_or(&here);
            let (ours, theirs) = (layout.0[&here], layout.0[&there]);
            let before = gain_at([here, there], layout, costs);
            let mut turned = |at: Oriented| at.turned(Turns::new(random.random_range(0..4)));
            layout.0.extend([(here, turned(theirs)), (there, turned(ours))]);
            let loss = before - gain_at([here, there], layout, costs);
            if loss > -temperature * libm::logf(random.random()) {
                layout.0.extend([(here, ours), (there, theirs)]);
            }
        }
    }
    Ok(())
}
