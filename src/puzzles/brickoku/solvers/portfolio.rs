//! An algorithm portfolio that interleaves solvers, in shares chosen from the puzzle's density.
//!
//! Time slices are measured in nodes, so a run is the same on every machine.

use super::{
    annealing::{Annealer, Lattice},
    depth_first::{DepthFirst, Values},
    local_search::{LocalSearch, Schedule},
    repair::{DenseWeights, LargeNeighbourhoodSearch},
    shapes,
    state::Builder,
};
use crate::{
    puzzles::brickoku::model::Brick,
    search::{Budget, Stop, seeded},
};

crate::settings! {
    pub(in super::super) struct Shares {
        /// lookahead gets one node for this many of the other solvers
        nodes_a_proof_node: u64 = 16, within 1..=1_000_000;
        /// repair waits until the local search has had this many nodes for each brick
        head_start: u64 = 300, within 0..=1_000_000;
        /// repair is favoured from this many cycles per hundred bricks
        dense_from: u32 = 26, within 0..=400;
        /// on a lattice, annealing is favoured over the local search from this many cycles per
        /// hundred bricks
        solid_from: u32 = 85, within 0..=400;
        /// on a lattice, the favoured solver gets this many nodes for one of each other solver
        lattice_favour: u64 = 10, within 1..=1000;
        /// where repair is favoured, it gets this many nodes for one of each other solver
        repair_favour: u64 = 3, within 1..=1000;
    }
}

/// Annealing waits this many nodes for each brick, in which easy puzzles are solved without its set-up.
const NODES_BEFORE_ANNEALING: u64 = 16;

#[derive(Clone, Copy, PartialEq)]
enum Member {
    LocalSearch,
    Repair,
    Annealing,
}

struct Slot {
    member: Member,
    /// Its weighted node count so far. The member with the lowest runs next.
    clock: u64,
}

pub(super) fn solve<const W: usize>(
    mut builder: Builder<W>,
    shares: Shares,
    schedule: Schedule,
    seed: u64,
    budget: &mut Budget,
) -> Result<Option<Vec<Brick>>, Stop> {
    let (puzzle, bricks) = (builder.puzzle, builder.puzzle.bricks as u64);
    let lattice = Lattice::of(puzzle, &builder.shapes.list);
    let cycles = builder.start().counts.cycles.max(0) as u64;
    let reaches = |per_hundred: u32| 100 * cycles >= u64::from(per_hundred) * bricks;
    let (favoured, favour) = match lattice {
        Some(_) if reaches(shares.solid_from) => (Member::Annealing, shares.lattice_favour),
        Some(_) => (Member::LocalSearch, shares.lattice_favour),
        None if reaches(shares.dense_from) => (Member::Repair, shares.repair_favour),
        None => (Member::Repair, 1),
    };
    let slot = |member, wait: u64| Slot { member, clock: wait * bricks * favour };
    let mut slots = vec![slot(Member::LocalSearch, 0), slot(Member::Repair, shares.head_start)];
    slots.extend(lattice.as_ref().map(|_| slot(Member::Annealing, NODES_BEFORE_ANNEALING)));

    let mut local = LocalSearch::new(&builder, schedule, seeded(seed, 0));
    let mut exhaustive = DepthFirst::new(&builder, Values::AsListed);
    let (mut repair, mut annealer) = (None, None);
    let new_repair = || {
        let weights = DenseWeights::default().of_bricks();
        let builder = Builder::<W>::new(puzzle, shapes::list(puzzle), weights);
        LargeNeighbourhoodSearch::new(builder, Default::default(), seeded(seed, 1))
    };
    loop {
        let slot = slots.iter_mut().min_by_key(|slot| slot.clock).expect("there are two or three");
        let before = budget.counters().expanded;
        let found = match slot.member {
            Member::LocalSearch => local.round(&mut builder, budget)?,
            Member::Repair => repair.get_or_insert_with(new_repair).round(budget)?,
            Member::Annealing => {
                let lattice = lattice.as_ref().expect("it has a slot only with a lattice");
                let annealer = match &mut annealer {
                    Some(begun) => begun,
                    none => none.insert(Annealer::new(
                        lattice,
                        Default::default(),
                        seeded(seed, 2),
                        budget,
                    )?),
                };
                annealer.round(budget)?
            }
        };
        if found.is_some() {
            return Ok(found);
        }
        let nodes = budget.counters().expanded - before;
        slot.clock += if favoured == slot.member { nodes } else { nodes * favour };
        let proof_nodes = nodes.div_ceil(shares.nodes_a_proof_node);
        if let Some(end) = exhaustive.advance(&builder, proof_nodes, budget)?.verdict() {
            return Ok(end);
        }
    }
}
