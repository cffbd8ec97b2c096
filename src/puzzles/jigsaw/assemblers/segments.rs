//! Local search on Kruskal's answer: splits it into segments at weak joins, merges those anew, and
//! swaps single pieces. It keeps whatever raises the total gain.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{assembler::Assembler, forest::Forest, kruskal};
use crate::{
    puzzles::jigsaw::{
        costs::Costs,
        layout::{Frame, Layout, Oriented, SideId, Spot, Turns},
    },
    search::{AlgorithmInfo, Budget, Stop},
};

/// Each round takes the next of these. A 2×2 block stays together if all its joins gain more.
const GAIN_THRESHOLDS: [f32; 4] = [0.05, 0.2, -0.05, 0.45];
const MOST_ROUNDS: usize = 24;
/// Smaller improvements are rounding errors.
const LEAST_IMPROVEMENT: f32 = 1e-3;

fn total_gain(costs: &Costs, layout: &Layout) -> f64 {
    layout.touching_sides().map(|[side, mate]| f64::from(costs.gain(side, mate))).sum()
}

crate::settings! {
    pub(crate) struct Segments {}
}

impl Assembler for Segments {
    const INFO: AlgorithmInfo =
        AlgorithmInfo::new("segments", "kruskal, refined by moving whole segments");

    fn assemble(
        &self,
        costs: &Costs,
        frame: Option<Frame>,
        best: &mut Layout,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        kruskal::Kruskal::default().assemble(costs, frame, best, budget)?;
        swap_pieces(costs, best, budget)?;
        let (mut record, mut failures) = (total_gain(costs, best), 0);
        for &threshold in GAIN_THRESHOLDS.iter().cycle().take(MOST_ROUNDS) {
            let is_firm =
                |block: &[[SideId; 2]; 4]| block.iter().all(|&[a, b]| costs.gain(a, b) > threshold);
            let kept: FxHashSet<SideId> =
                best.loops().filter(is_firm).flatten().flatten().collect();
            let mut forest = Forest::new(costs, frame);
            for join in best.touching_sides().filter(|join| kept.contains(&join[0])) {
                forest.merge_if(join, |_| true);
            }
            let mut trial = Layout::default();
            kruskal::complete(costs, forest, frame, &mut trial, budget)?;
            swap_pieces(costs, &mut trial, budget)?;
            let gain = total_gain(costs, &trial);
            failures += 1;
            if gain > record + f64::from(LEAST_IMPROVEMENT) {
                (*best, record, failures) = (trial, gain, 0);
            } else if failures == GAIN_THRESHOLDS.len() {
                break;
            }
        }
        Ok(())
    }
}

/// Hill climbing: swaps in pieces from the neighbours' shortlists until no swap helps.
fn swap_pieces(costs: &Costs, layout: &mut Layout, budget: &mut Budget) -> Result<(), Stop> {
    let mut cells: FxHashMap<Spot, Oriented> = layout.0.iter().map(|(&s, &at)| (s, at)).collect();
    let mut spots = vec![None; costs.pieces];
    layout.0.iter().for_each(|(&spot, at)| spots[at.piece.index()] = Some(spot));
    let around = |cells: &FxHashMap<Spot, Oriented>, spot: Spot| {
        Turns::ALL
            .map(|way| Some((cells.get(&spot.toward(way))?.side_facing(way + Turns::HALF), way)))
    };
    let fit = |around: &[Option<(SideId, Turns)>; 4], at: Oriented| -> f32 {
        around.iter().flatten().map(|&(side, way)| costs.gain(side, at.side_facing(way))).sum()
    };
    let mut waiting: Vec<Spot> = layout.0.keys().copied().collect();
    while let Some(here) = waiting.pop() {
        let (ours, sides) = (cells[&here], around(&cells, here));
        let is_best = |&(side, way): &(SideId, Turns)| {
            costs.mates(side).first().is_some_and(|mate| mate.1 == ours.side_facing(way))
        };
        if sides.iter().flatten().all(is_best) {
            continue;
        }
        budget.expand()?;
        let liked = sides.iter().flatten().flat_map(|&(side, way)| {
            costs.mates(side).iter().map(move |&(_, mate)| Oriented::with_side_facing(mate, way))
        });
        let present = fit(&sides, ours);
        for theirs in liked.filter(|&theirs| fit(&sides, theirs) > present) {
            let Some(there) = spots[theirs.piece.index()] else { continue };
            // A join between the two places is counted from both, so one half is taken off.
            let both = |cells: &FxHashMap<Spot, Oriented>| {
                let shared =
                    Turns::ALL.into_iter().find(|&way| here.toward(way) == there).map(|way| {
                        let [side, mate] = cells[&here].join_with(cells[&there], way);
                        costs.gain(side, mate)
                    });
                let at = |spot| fit(&around(cells, spot), cells[&spot]);
                at(here) + at(there) - shared.unwrap_or(0.0)
            };
            let (before, displaced) = (both(&cells), cells[&there]);
            let improves = Turns::allowed(costs.with_turns).iter().any(|&turns| {
                cells.extend([(there, Oriented { turns, ..ours }), (here, theirs)]);
                both(&cells) > before + LEAST_IMPROVEMENT
            });
            if improves {
                for spot in [there, here] {
                    spots[cells[&spot].piece.index()] = Some(spot);
                    layout.0.insert(spot, cells[&spot]);
                    let near = Turns::ALL.map(|way| spot.toward(way));
                    waiting
                        .extend(near.into_iter().chain([spot]).filter(|s| cells.contains_key(s)));
                }
                break;
            }
            cells.extend([(there, displaced), (here, ours)]);
        }
    }
    Ok(())
}
