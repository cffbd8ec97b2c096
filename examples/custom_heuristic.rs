//! The whole harness, with one more Sokobond heuristic.
//!
//! ```sh
//! cargo run --release --example custom_heuristic -- run --domain sokobond
//! ```

use std::process::ExitCode;

use puzzlebench::{
    Registry,
    puzzles::sokobond::{Sokobond, SokobondHeuristic, View},
    search::Estimate,
};

/// The steps from the controlled atom to every atom that still has a free electron.
fn scatter(view: &View<'_>) -> Estimate {
    let unfinished = view.atoms().iter().filter(|atom| atom.free_electrons > 0);
    Estimate(unfinished.map(|atom| atom.cell.distance(view.controlled().cell)).sum())
}

fn main() -> ExitCode {
    let heuristic = SokobondHeuristic::new(
        "scatter",
        "the summed distance to unfinished atoms; not admissible",
        scatter,
    );
    puzzlebench::main(Registry::builtin().with(Sokobond::new().with_heuristic(heuristic)))
}
