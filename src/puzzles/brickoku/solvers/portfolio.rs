//! Turns for several solvers, in shares that follow from the numbers.
//!
//! Turns are measured in nodes, so a run is the same on every machine.

use super::{
    annealing::{Annealer, Lattice},
    depth_first::{DepthFirst, Values},
    local_search::{LocalSearch, Schedule},
    repair::{DenseWeights, Repairer},
    state::Builder,
    shapes,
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
        /// repair is favoured from this many cycles for a hundred bricks
        dense_from: u32 = 26, within 0..=400;
        /// on a lattice, annealing is favoured from this many, and below it the local search
        solid_from: u32 = 85, within 0..=400;
        /// on a lattice, the favoured solver gets this many nodes for one of each other solver
        lattice_favour: u64 = 10, within 1..=1000;
        /// likewise for repair, where it is favoured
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

struct Seat {
    member: Member,
    /// The member whose clock is lowest goes next.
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
    let cycles = builder.start().ledger.cycles.max(0) as u64;
    let reaches = |per_hundred: u32| 100 * cycles >= u64::from(per_hundred) * bricks;
    let (favoured, favour) = match lattice {
        Some(_) if reaches(shares.solid_from) => (Member::Annealing, shares.lattice_favour),
        Some(_) => (Member::LocalSearch, shares.lattice_favour),
        None if reaches(shares.dense_from) => (Member::Repair, shares.repair_favour),
        None => (Member::Repair, 1),
    };
    let seat = |member, wait: u64| Seat { member, clock: wait * bricks * favour };
    let mut seats = vec![seat(Member::LocalSearch, 0), seat(Member::Repair, shares.head_start)];
    seats.extend(lattice.as_ref().map(|_| seat(Member::Annealing, NODES_BEFORE_ANNEALING)));

    let mut local = LocalSearch::new(&builder, schedule, seeded(seed, 0));
    let mut exhaustive = DepthFirst::new(&builder, Values::AsListed);
    let (mut repairer, mut annealer) = (None, None);
    let new_repairer = || {
        let weights = DenseWeights::default().of_bricks();
        let builder = Builder::<W>::new(puzzle, shapes::list(puzzle), weights);
        Repairer::new(builder, Default::default(), seeded(seed, 1))
    };
    loop {
        let seat = seats.iter_mut().min_by_key(|seat| seat.clock).expect("there are two or three");
        let before = budget.counters().expanded;
        let found = match seat.member {
            Member::LocalSearch => local.round(&mut builder, budget)?,
            Member::Repair => repairer.get_or_insert_with(new_repairer).round(budget)?,
            Member::Annealing => {
                let lattice = lattice.as_ref().expect("it has a seat only with a lattice");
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
        seat.clock += if favoured == seat.member { nodes } else { nodes * favour };
        let proof_nodes = nodes.div_ceil(shares.nodes_a_proof_node);
        if let Some(end) = exhaustive.advance(&builder, proof_nodes, budget)?.verdict() {
            return Ok(end);
        }
    }
}
