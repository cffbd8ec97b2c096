//! Assembly by Kruskal's algorithm: merges groups, then crops the largest and fills its holes.
//!
//! A merger is scored by all the joins that it makes, so every loop that it closes counts. Mergers
//! are made in the order of their lead over the best other merger that needs one of their sides.

use rustc_hash::FxHashMap;

use super::{assembler::Assembler, forest::Forest, framing, growth::fill};
use crate::{
    puzzles::jigsaw::{
        costs::Costs,
        layout::{Frame, Layout, SideId},
    },
    search::{AlgorithmInfo, Budget, Stop},
};

crate::settings! {
    pub(crate) struct Kruskal {}
}

impl Assembler for Kruskal {
    const INFO: AlgorithmInfo =
        AlgorithmInfo::new("kruskal", "merges groups, checked by the loops that they close");

    fn assemble(
        &self,
        costs: &Costs,
        frame: Option<Frame>,
        layout: &mut Layout,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        complete(costs, Forest::new(costs, frame), frame, layout, budget)
    }
}

/// Each round makes the mergers with a clear lead, and at least the surest fifth of those with any.
const CLEAR_LEAD: f32 = 0.5;
const LEAST_LEAD: f32 = 0.02;

pub(super) fn complete(
    costs: &Costs,
    mut forest: Forest,
    frame: Option<Frame>,
    layout: &mut Layout,
    budget: &mut Budget,
) -> Result<(), Stop> {
    let merged = merge_all(costs, &mut forest, budget);
    *layout = forest.largest();
    merged?;
    let frame = frame.or_else(|| framing::likely_frame(layout, costs));
    if let Some(frame) = frame {
        *layout = framing::trimmed(layout, frame, costs.with_turns);
    }
    fill(costs, frame, layout, |_, opening| opening.confidence(), budget)
}

fn merge_all(costs: &Costs, forest: &mut Forest, budget: &mut Budget) -> Result<(), Stop> {
    loop {
        let mut proposals = proposals(costs, forest, budget)?;
        proposals.retain(|proposal| proposal.lead >= LEAST_LEAD);
        proposals.sort_by(|a, b| b.lead.total_cmp(&a.lead));
        let Some(least) = proposals.get(proposals.len() / 5) else { return Ok(()) };
        let needed = least.lead.min(CLEAR_LEAD);
        let mut made = 0;
        for proposal in proposals.iter().take_while(|proposal| proposal.lead >= needed) {
            budget.expand()?;
            let still_good = |gain| gain >= proposal.gain - proposal.lead;
            if let Some(size) = forest.merge_if(proposal.join, still_good) {
                budget.note_stored(size);
                made += 1;
            }
        }
        if made == 0 {
            return Ok(());
        }
    }
}

struct Proposal {
    join: [SideId; 2],
    gain: f32,
    lead: f32,
}

/// The two highest scores that were offered for a side, each with the number of its merger.
#[derive(Clone, Copy)]
struct BestTwo([(f32, usize); 2]);

impl BestTwo {
    const NONE: Self = Self([(0.0, usize::MAX); 2]);

    fn offer(&mut self, score: f32, number: usize) {
        let [first, second] = self.0;
        if number != first.1 && number != second.1 && score > second.0 {
            self.0 =
                if score > first.0 { [(score, number), first] } else { [first, (score, number)] };
        }
    }

    fn rival_of(&self, number: usize) -> f32 {
        self.0[usize::from(self.0[0].1 == number)].0
    }
}

/// Shortlisted joins vote for their mergers, and each side's two favourites are looked at in full.
fn proposals(costs: &Costs, forest: &Forest, budget: &mut Budget) -> Result<Vec<Proposal>, Stop> {
    let (mut numbers, mut mergers, mut ballots) = (FxHashMap::default(), Vec::new(), Vec::new());
    for side in costs.sides().filter(|&side| forest.is_open(side)) {
        for &(cost, mate) in costs.mates(side).iter().filter(|mate| forest.is_open(mate.1)) {
            let gain = costs.gain_at(cost, side, mate);
            let Some(merger) = forest.merger([side, mate]).filter(|_| gain > 0.0) else { continue };
            let number = *numbers.entry(merger).or_insert(mergers.len());
            if number == mergers.len() {
                mergers.push((merger, [side, mate], 0.0));
            }
            mergers[number].2 += gain;
            ballots.push((side, number));
        }
    }
    budget.count_generated(mergers.len());
    let mut is_favourite = vec![false; mergers.len()];
    for of_side in ballots.chunk_by(|a, b| a.0 == b.0) {
        let mut best = BestTwo::NONE;
        of_side.iter().for_each(|&(_, number)| best.offer(mergers[number].2, number));
        best.0.iter().filter(|best| best.0 > 0.0).for_each(|best| is_favourite[best.1] = true);
    }
    let (mut best, mut joins, mut judged) =
        (vec![BestTwo::NONE; 4 * costs.pieces], Vec::new(), Vec::new());
    for (number, (merger, join, _)) in mergers.iter().enumerate().filter(|(n, _)| is_favourite[*n])
    {
        if number % 64 == 0 {
            budget.check()?;
        }
        let first = joins.len();
        match forest.contacts(merger, &mut joins) {
            Some(gain) if gain > 0.0 => {
                joins[first..]
                    .as_flattened()
                    .iter()
                    .for_each(|s| best[s.index()].offer(gain, number));
                judged.push((number, *join, gain, first..joins.len()));
            }
            _ => joins.truncate(first),
        }
    }
    let proposal = |(number, join, gain, own): (usize, _, f32, std::ops::Range<usize>)| {
        let rivals =
            joins[own].as_flattened().iter().map(|side| best[side.index()].rival_of(number));
        Proposal { join, gain, lead: gain - rivals.fold(0.0, f32::max) }
    };
    Ok(judged.into_iter().map(proposal).collect())
}
