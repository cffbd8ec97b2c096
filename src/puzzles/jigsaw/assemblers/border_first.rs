//! Greedy placement with limited backtracking, which builds the border first and then goes inward.
//!
//! Square tiles show no border, so the start is then a tile with two clear neighbours.

use super::{
    assembler::Assembler,
    growth::{Growth, Opening, seed},
};
use crate::{
    puzzles::jigsaw::{
        costs::Costs,
        layout::{Frame, Layout, Oriented, Spot, Turns},
    },
    search::{AlgorithmInfo, Budget, Stop},
};

/// A piece matches if its mean gain over the settled neighbours is at least this.
const THRESHOLD: f32 = 0.0;
/// After a dead end, this many placements may be tried to get farther before the fit is forced.
const MOST_RETRIES: usize = 60;
/// No more pieces than this are taken back from the farthest point.
const MOST_UNDONE: usize = 12;

fn matches(gain: f32, opening: &Opening) -> bool {
    gain >= THRESHOLD * opening.around.len() as f32
}

fn priority(growth: &Growth, opening: &Opening) -> f32 {
    let (gain, best) = opening.candidates[0];
    let is_straight = |way| growth.costs.is_straight(best.side_facing(way));
    let rank = match matches(gain, opening) {
        true if Turns::ALL.into_iter().any(is_straight) => 2.0,
        true if opening.around.len() >= 2 => 1.0,
        true => 0.5,
        false => 0.0,
    };
    2.0 * rank + opening.confidence()
}

/// A placement, and the matching pieces that have not been tried there.
#[derive(Clone)]
struct Decision {
    spot: Spot,
    at: Oriented,
    untried: Vec<Oriented>,
}

crate::settings! {
    pub(crate) struct BorderFirst {}
}

impl Assembler for BorderFirst {
    const INFO: AlgorithmInfo =
        AlgorithmInfo::new("border-first", "the frame, then inward, with backtracking");

    fn assemble(
        &self,
        costs: &Costs,
        frame: Option<Frame>,
        layout: &mut Layout,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        *layout = seed(costs, |piece, leads| {
            let side = |way| piece.upright().side_facing(way);
            let straight = Turns::ALL.into_iter().filter(|&way| costs.is_straight(side(way)));
            let corner =
                (0..4).map(|way| leads[way].min(leads[(way + 1) % 4])).fold(f32::MIN, f32::max);
            10.0 * straight.count() as f32 + corner
        });
        let mut growth = Growth::new(costs, frame, layout, priority);
        let ended = build(&mut growth, budget);
        *layout = growth.layout();
        ended
    }
}

fn build(growth: &mut Growth, budget: &mut Budget) -> Result<(), Stop> {
    // Only the last few decisions can be changed.
    let mut decisions: Vec<Decision> = Vec::new();
    while let Some(opening) = growth.next(budget)? {
        if !advance(growth, &opening, &mut decisions, budget)? {
            growth.reconsider(opening.spot);
            let recent = decisions.split_off(decisions.len().saturating_sub(MOST_UNDONE));
            if !find_another_way(growth, &recent, budget)? {
                growth.place(opening.spot, opening.candidates[0].1, budget)?;
            }
            growth.reconsider_all();
            decisions.clear();
        }
    }
    Ok(())
}

/// Places the likeliest piece, if it matches.
fn advance(
    growth: &mut Growth,
    opening: &Opening,
    decisions: &mut Vec<Decision>,
    budget: &mut Budget,
) -> Result<bool, Stop> {
    let matching = opening.candidates.iter().rev().filter(|(gain, _)| matches(*gain, opening));
    let mut untried: Vec<Oriented> = matching.map(|&(_, at)| at).collect();
    let Some(at) = untried.pop() else { return Ok(false) };
    growth.place(opening.spot, at, budget)?;
    decisions.push(Decision { spot: opening.spot, at, untried });
    Ok(true)
}

/// Backtracks over `recent` until more pieces match than before, or else puts them back as they were.
fn find_another_way(
    growth: &mut Growth,
    recent: &[Decision],
    budget: &mut Budget,
) -> Result<bool, Stop> {
    let (mut decisions, mut stuck) = (recent.to_vec(), true);
    for _ in 0..MOST_RETRIES {
        if stuck {
            let Some(mut last) = decisions.pop() else { break };
            growth.take_back();
            if let Some(at) = last.untried.pop() {
                growth.place(last.spot, at, budget)?;
                decisions.push(Decision { at, ..last });
                stuck = false;
            }
        } else if let Some(opening) = growth.next(budget)? {
            stuck = !advance(growth, &opening, &mut decisions, budget)?;
            growth.reconsider(opening.spot);
        } else {
            stuck = true;
        }
        if decisions.len() > recent.len() {
            return Ok(true);
        }
    }
    decisions.iter().for_each(|_| growth.take_back());
    recent.iter().try_for_each(|decision| growth.place(decision.spot, decision.at, budget))?;
    Ok(false)
}
