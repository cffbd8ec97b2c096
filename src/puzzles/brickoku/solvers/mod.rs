//! The solvers that are specific to Brickoku. All but [`annealing`] extend partial [`state`]s.

mod annealing;
mod beam;
mod counts;
mod depth_first;
mod evaluation;
mod local_search;
mod portfolio;
mod repair;
mod shapes;
pub(super) mod space;
mod state;

use std::ops::ControlFlow;

pub(super) use annealing::Annealing;
use annealing::{Annealer, Lattice};
use beam::Beam;
use depth_first::{DepthFirst, Progress, Values};
use evaluation::Weights;
use local_search::{LocalSearch, Schedule};
use portfolio::Shares;
use repair::{DenseWeights, LargeNeighbourhoodSearch, Rounds};
use state::{Builder, Order};

use super::{
    job::{Specialist, settled},
    model::Brick,
    puzzle::Puzzle,
};
use crate::{
    domain::Attempt,
    search::{AlgorithmInfo, Budget, Status, Stop, seeded},
};

/// The solver to use when none is named.
pub(crate) const BEST: &str = "portfolio";

/// Evaluates `$work` with the builder whose sets of shapes are the narrowest that will do.
macro_rules! with_builder {
    ($puzzle:expr, $weights:expr, |$builder:ident| $work:expr) => {
        with_builder!(
            $puzzle, $weights, $builder, $work, 0..=64 => 1, 65..=128 => 2, 129..=256 => 4, _ => 20
        )
    };
    ($puzzle:expr, $weights:expr, $builder:ident, $work:expr, $($shapes:pat => $words:literal),*) => {{
        let list = shapes::list($puzzle);
        match list.len() {
            $($shapes => {
                let $builder = Builder::<$words>::new($puzzle, list, $weights);
                $work
            })*
        }
    }};
}

/// The attempt that `$search` makes, unless the counts alone show that there is no model.
macro_rules! attempt {
    ($puzzle:expr, $weights:expr, |$builder:ident| $search:expr) => {
        with_builder!($puzzle, $weights, |$builder| if $builder.start().counts.infeasible {
            Ok(Attempt::ended(Status::Unsolvable))
        } else {
            $search.map(settled)
        })
    };
}

crate::choice! {
    enum ValueOrder {
        Promising = "promising",
        Listed = "listed",
    }
}

crate::choice! {
    enum Propagation {
        Counts = "counts",
        Sites = "sites",
    }
}

crate::settings! {
    pub(super) struct Branching {
        /// the site to fill next: the one that fewest shapes fit, the oldest or the newest
        order: Order = Order::FewestShapes;
        /// the order in which shapes are tried: the highest score first, or by number
        values: ValueOrder = ValueOrder::Promising;
        /// what ends a branch: a site that nothing fits, or also the counts of joins and cycles
        propagation: Propagation = Propagation::Counts;
    }
}

pub(super) type Lookahead = (Branching, Weights);

impl Specialist for Lookahead {
    const INFO: AlgorithmInfo =
        AlgorithmInfo::new("lookahead", "backtracking with forward checking");

    fn solve(self, puzzle: &Puzzle, _: u64, budget: &mut Budget) -> Result<Attempt, Stop> {
        attempt!(puzzle, self.1, |builder| lookahead(builder, self.0, budget))
    }
}

crate::settings! {
    pub(super) struct Restarting {
        /// the nodes in the shortest run between two restarts, for each brick
        restart_nodes: u64 = 4, within 1..=1_000_000;
        /// the upper bound of the noise that is added to each score
        restart_noise: i32 = 200, within 1..=100_000;
    }
}

pub(super) type Restarts = (Restarting, Weights);

impl Specialist for Restarts {
    const INFO: AlgorithmInfo =
        AlgorithmInfo::new("restarts", "randomised lookahead, restarted by the Luby sequence");

    fn solve(self, puzzle: &Puzzle, seed: u64, budget: &mut Budget) -> Result<Attempt, Stop> {
        attempt!(puzzle, self.1, |builder| restarts(&builder, self.0, seed, budget))
    }
}

pub(super) type WideningBeam = Weights;

impl Specialist for WideningBeam {
    const INFO: AlgorithmInfo =
        AlgorithmInfo::new("widening-beam", "beam passes that double in width until one succeeds");

    fn solve(self, puzzle: &Puzzle, _: u64, budget: &mut Budget) -> Result<Attempt, Stop> {
        attempt!(puzzle, self, |builder| widening_beam(&builder, budget))
    }
}

pub(super) type RuinAndRebuild = (Schedule, Weights);

impl Specialist for RuinAndRebuild {
    const INFO: AlgorithmInfo =
        AlgorithmInfo::new("local-search", "ruin-and-recreate local search");

    fn solve(self, puzzle: &Puzzle, seed: u64, budget: &mut Budget) -> Result<Attempt, Stop> {
        attempt!(puzzle, self.1, |builder| {
            let mut builder = builder;
            let mut local = LocalSearch::new(&builder, self.0, seeded(seed, 0));
            until_found(|| local.round(&mut builder, budget))
        })
    }
}

pub(super) type Repair = (Rounds, DenseWeights);

impl Specialist for Repair {
    const INFO: AlgorithmInfo =
        AlgorithmInfo::new("repair", "large neighbourhood search, for dense models");

    fn solve(self, puzzle: &Puzzle, seed: u64, budget: &mut Budget) -> Result<Attempt, Stop> {
        attempt!(puzzle, self.1.of_bricks(), |builder| {
            let mut repair = LargeNeighbourhoodSearch::new(builder, self, seeded(seed, 0));
            until_found(|| repair.round(budget))
        })
    }
}

impl Specialist for Annealing {
    // It runs only on request, as most puzzles lie on no lattice and would drop out of the means.
    const INFO: AlgorithmInfo = AlgorithmInfo::new(
        "annealing",
        "simulated annealing, for models of evenly staggered layers",
    )
    .on_request();

    fn solve(self, puzzle: &Puzzle, seed: u64, budget: &mut Budget) -> Result<Attempt, Stop> {
        let Some(lattice) = Lattice::of(puzzle, &shapes::list(puzzle)) else {
            let detail = "these numbers are not those of evenly staggered layers".to_owned();
            return Ok(Attempt { detail: Some(detail), ..Attempt::ended(Status::Incomplete) });
        };
        let mut annealer = Annealer::new(&lattice, self, seeded(seed, 0), budget)?;
        until_found(|| annealer.round(budget)).map(settled)
    }
}

pub(super) type Portfolio = (Shares, RuinAndRebuild);

impl Specialist for Portfolio {
    const INFO: AlgorithmInfo = AlgorithmInfo::new(
        BEST,
        "interleaves the solvers that suit the numbers with lookahead, which can prove failure",
    );

    fn solve(self, puzzle: &Puzzle, seed: u64, budget: &mut Budget) -> Result<Attempt, Stop> {
        let (shares, (schedule, weights)) = self;
        attempt!(puzzle, weights, |builder| portfolio::solve(
            builder, shares, schedule, seed, budget
        ))
    }
}

/// Hands each model to `found`, once, until that breaks off.
pub(super) fn each_model(
    puzzle: &Puzzle,
    budget: &mut Budget,
    found: &mut dyn FnMut(&[Brick]) -> ControlFlow<()>,
) -> Result<(), Stop> {
    with_builder!(puzzle, Weights::default(), |builder| {
        let mut builder = builder;
        builder.anchored = builder.shapes.of_kind[usize::from(puzzle.root.0)];
        let mut search = DepthFirst::new(&builder, Values::AsListed);
        while let Progress::Found(model) = search.advance(&builder, u64::MAX, budget)? {
            if found(&model.bricks()).is_break() {
                break;
            }
        }
        Ok(())
    })
}

/// A model, or `None` if there is proved to be none.
type Found = Result<Option<Vec<Brick>>, Stop>;

fn until_found(mut round: impl FnMut() -> Result<Option<Vec<Brick>>, Stop>) -> Found {
    loop {
        if let Some(model) = round()? {
            return Ok(Some(model));
        }
    }
}

fn lookahead<const W: usize>(
    mut builder: Builder<W>,
    branching: Branching,
    budget: &mut Budget,
) -> Found {
    builder.order = branching.order;
    builder.prunes_by_counts = branching.propagation == Propagation::Counts;
    let values = match branching.values {
        ValueOrder::Promising => Values::BestFirst,
        ValueOrder::Listed => Values::AsListed,
    };
    Ok(DepthFirst::new(&builder, values).advance(&builder, u64::MAX, budget)?.verdict().flatten())
}

fn restarts<const W: usize>(
    builder: &Builder<W>,
    settings: Restarting,
    seed: u64,
    budget: &mut Budget,
) -> Found {
    let values = Values::Noisy(Box::new(seeded(seed, 0)), settings.restart_noise);
    let mut search = DepthFirst::new(builder, values);
    // Knuth's reluctant doubling makes `length` run through 1, 1, 2, 1, 1, 2, 4, …
    let (mut series, mut length) = (1_u64, 1);
    loop {
        let nodes = length * settings.restart_nodes * builder.puzzle.bricks as u64;
        if let Some(end) = search.advance(builder, nodes, budget)?.verdict() {
            return Ok(end);
        }
        search.restart();
        let is_last = 1 << series.trailing_zeros() == length;
        (series, length) = if is_last { (series + 1, 1) } else { (series, 2 * length) };
    }
}

fn widening_beam<const W: usize>(builder: &Builder<W>, budget: &mut Budget) -> Found {
    let (mut beam, start, mut width) = (Beam::default(), builder.start(), 4);
    loop {
        let result = beam.search(builder, &start, width, || 0, budget)?;
        if result.farthest.is_finished() || result.complete {
            return Ok(result.farthest.is_finished().then(|| result.farthest.bricks()));
        }
        width *= 2;
    }
}
