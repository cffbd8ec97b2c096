//! The whole harness, with one more Brickoku heuristic.
//!
//! ```sh
//! cargo run --release --example brickoku_heuristic -- run --domain brickoku --heuristic hubs-first
//! ```

use std::process::ExitCode;

use puzzlebench::{
    Registry,
    puzzles::{
        HeuristicInfo,
        brickoku::{Brickoku, Face, Heuristic, Kind, Puzzle, View},
    },
    search::{Budget, Estimate, Stop},
};

puzzlebench::settings! {
    /// Bricks with many joins are the hardest to fit in, so it costs most to leave those for later.
    struct HubsFirst {
        /// what a brick that is left costs for each join beyond its first
        join_cost: u32 = 3, within 0..=1000;
    }
}

impl Heuristic for HubsFirst {
    const INFO: HeuristicInfo =
        HeuristicInfo::new("hubs-first", "the bricks left, weighed by their joins; not admissible");

    fn build(
        self,
        puzzle: &Puzzle,
        _: &mut Budget,
    ) -> Result<impl Fn(&View<'_>) -> Estimate + Sync + 'static, Stop> {
        let cost = |kind: &Kind| {
            let joins = kind.joins(Face::Top) + kind.joins(Face::Bottom);
            1 + self.join_cost * joins.saturating_sub(1)
        };
        let costs: Vec<u32> = puzzle.kinds().iter().map(cost).collect();
        Ok(move |view: &View<'_>| {
            Estimate(view.copies_left().zip(&costs).map(|(copies, cost)| copies * cost).sum())
        })
    }
}

fn main() -> ExitCode {
    puzzlebench::main(Registry::builtin().with(Brickoku::new().with_heuristic::<HubsFirst>()))
}
