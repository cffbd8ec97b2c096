//! The solvers that are made for Brickoku. All of them build [`scaffold`]s.

mod depth_first;
mod ledger;
mod local_search;
mod promise;
mod scaffold;
mod shapes;
pub(super) mod space;
mod sweep;

use std::ops::ControlFlow;

use depth_first::{DepthFirst, Progress, Values};
use local_search::LocalSearch;
use scaffold::{Builder, Order};
use sweep::Sweeper;

use super::{model::Brick, puzzle::Puzzle};
use crate::{
    puzzles::seeded,
    search::{AlgorithmInfo, Budget, ParamSpec, Params, Stop},
};

const ORDER: ParamSpec = ParamSpec::word(
    "order",
    &["fewest", "oldest", "newest"],
    "the site to fill next: the one that fewest shapes fit, the oldest or the newest",
);
const VALUES: ParamSpec = ParamSpec::word(
    "values",
    &["promising", "listed"],
    "the order in which shapes are tried: the most promising first, or by number",
);
const PROPAGATION: ParamSpec = ParamSpec::word(
    "propagation",
    &["counts", "sites"],
    "what ends a branch: a site that nothing fits, or also the counts of joins and cycles",
);

/// The expansions in the shortest run between two restarts, for each brick.
const RESTART_NODES_A_BRICK: u64 = 4;
const RESTART_NOISE: i32 = 200;
/// The portfolio gives one expansion in this many to the search that can prove there is no model.
const PROOF_SHARE: u64 = 16;

#[derive(Debug, Clone, Copy)]
pub(super) enum Method {
    Lookahead,
    Restarts,
    WideningBeam,
    LocalSearch,
    Portfolio,
}

/// The solver to use when none is named.
pub(crate) const BEST: &str = "portfolio";

pub(super) const BUILTIN: &[(AlgorithmInfo, Method)] = &[
    (
        AlgorithmInfo::new("lookahead", "backtracking that propagates what each brick implies")
            .on_one_thread()
            .with_params(&[ORDER, VALUES, PROPAGATION]),
        Method::Lookahead,
    ),
    (
        AlgorithmInfo::new("restarts", "randomised lookahead, restarted by the Luby sequence")
            .on_one_thread(),
        Method::Restarts,
    ),
    (
        AlgorithmInfo::new("widening-beam", "beam passes that double in width until one succeeds")
            .on_one_thread(),
        Method::WideningBeam,
    ),
    (
        AlgorithmInfo::new("local-search", "ruins part of a stuck model and rebuilds it")
            .on_one_thread(),
        Method::LocalSearch,
    ),
    (
        AlgorithmInfo::new(BEST, "local-search in turn with lookahead, which can prove failure")
            .on_one_thread(),
        Method::Portfolio,
    ),
];

/// Evaluates `$work` with the builder whose sets of shapes are the narrowest that will do.
macro_rules! with_builder {
    ($puzzle:expr, |$builder:ident| $work:expr) => {
        with_builder!($puzzle, $builder, $work, 0..=64 => 1, 65..=128 => 2, 129..=256 => 4, _ => 20)
    };
    ($puzzle:expr, $builder:ident, $work:expr, $($shapes:pat => $words:literal),*) => {{
        let list = shapes::list($puzzle);
        match list.len() {
            $($shapes => {
                let $builder = Builder::<$words>::new($puzzle, list);
                $work
            })*
        }
    }};
}

/// A model, or `None` if there is proved to be none.
pub(super) fn solve(
    puzzle: &Puzzle,
    method: Method,
    params: &Params,
    seed: u64,
    budget: &mut Budget,
) -> Result<Option<Vec<Brick>>, Stop> {
    with_builder!(puzzle, |builder| match method {
        _ if builder.start().ledger.overdrawn => Ok(None),
        Method::Lookahead => lookahead(builder, params, budget),
        Method::Restarts => restarts(&builder, seed, budget),
        Method::WideningBeam => widening_beam(&builder, budget),
        Method::LocalSearch => local_search(builder, seed, false, budget),
        Method::Portfolio => local_search(builder, seed, true, budget),
    })
}

/// Hands each model to `found`, once, until that breaks off.
pub(super) fn each_model(
    puzzle: &Puzzle,
    budget: &mut Budget,
    found: &mut dyn FnMut(&[Brick]) -> ControlFlow<()>,
) -> Result<(), Stop> {
    with_builder!(puzzle, |builder| {
        let anchored = builder.shapes.of_kind[usize::from(puzzle.root.0)];
        let mut builder = builder;
        builder.anchored = anchored;
        let mut search = DepthFirst::new(&builder, Values::AsListed);
        while let Progress::Found(model) = search.advance(&builder, u64::MAX, budget)? {
            if found(&model.bricks()).is_break() {
                break;
            }
        }
        Ok(())
    })
}

type Found = Result<Option<Vec<Brick>>, Stop>;

/// The end of the search, unless it has only paused.
fn verdict<const W: usize>(progress: Progress<W>) -> Option<Option<Vec<Brick>>> {
    match progress {
        Progress::Found(model) => Some(Some(model.bricks())),
        Progress::Exhausted => Some(None),
        Progress::Paused => None,
    }
}

fn lookahead<const W: usize>(
    mut builder: Builder<W>,
    params: &Params,
    budget: &mut Budget,
) -> Found {
    builder.order = match params.get::<String>(&ORDER).as_str() {
        "oldest" => Order::Oldest,
        "newest" => Order::Newest,
        _ => Order::FewestShapes,
    };
    builder.keeps_ledger = params.get::<String>(&PROPAGATION) == "counts";
    let listed = params.get::<String>(&VALUES) == "listed";
    let values = if listed { Values::AsListed } else { Values::MostPromising };
    Ok(verdict(DepthFirst::new(&builder, values).advance(&builder, u64::MAX, budget)?).flatten())
}

fn restarts<const W: usize>(builder: &Builder<W>, seed: u64, budget: &mut Budget) -> Found {
    let values = Values::Shaken(Box::new(seeded(seed, 0)), RESTART_NOISE);
    let mut search = DepthFirst::new(builder, values);
    // Knuth's reluctant doubling makes `length` run through 1, 1, 2, 1, 1, 2, 4, …
    let (mut series, mut length) = (1_u64, 1);
    loop {
        let nodes = length * RESTART_NODES_A_BRICK * builder.puzzle.bricks as u64;
        if let Some(end) = verdict(search.advance(builder, nodes, budget)?) {
            return Ok(end);
        }
        search.restart();
        let is_last = 1 << series.trailing_zeros() == length;
        (series, length) = if is_last { (series + 1, 1) } else { (series, 2 * length) };
    }
}

fn widening_beam<const W: usize>(builder: &Builder<W>, budget: &mut Budget) -> Found {
    let (mut sweeper, start, mut width) = (Sweeper::default(), builder.start(), 4);
    loop {
        let swept = sweeper.sweep(builder, &start, width, || 0, budget)?;
        if swept.farthest.is_finished() || swept.complete {
            return Ok(swept.farthest.is_finished().then(|| swept.farthest.bricks()));
        }
        width *= 2;
    }
}

fn local_search<const W: usize>(
    mut builder: Builder<W>,
    seed: u64,
    with_proof: bool,
    budget: &mut Budget,
) -> Found {
    let mut local = LocalSearch::new(&builder, seeded(seed, 0));
    let mut exhaustive = DepthFirst::new(&builder, Values::AsListed);
    loop {
        let before = budget.counters().expanded;
        if let Some(model) = local.round(&mut builder, budget)? {
            return Ok(Some(model));
        }
        let nodes = (budget.counters().expanded - before).div_ceil(PROOF_SHARE);
        if with_proof && let Some(end) = verdict(exhaustive.advance(&builder, nodes, budget)?) {
            return Ok(end);
        }
    }
}
