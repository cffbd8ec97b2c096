//! A Sokobond heuristic with a setting, and a table that is built once for each level.
//!
//! ```sh
//! cargo run --release --example sokobond_heuristic -- run --algorithm greedy --heuristic walk
//! ```

use std::{collections::HashMap, process::ExitCode};

use puzzlebench::{
    Registry,
    puzzles::{
        HeuristicInfo,
        sokobond::{
            Cell, HeuristicComponent, PackedLevel, Rating, Sokobond, SokobondHeuristic, View,
        },
    },
    search::{Budget, Estimate, Stop},
};

puzzlebench::settings! {
    struct Walk {
        /// what each free electron adds
        electron: u32 = 2, within 0..=100;
    }
}

impl HeuristicComponent for Walk {
    const INFO: HeuristicInfo =
        HeuristicInfo::new("walk", "steps around walls to every unfinished atom; not admissible");

    fn build<'a, const W: usize>(
        self,
        level: PackedLevel<'a, W>,
        budget: &mut Budget,
    ) -> Result<impl Rating<W> + 'a, Stop> {
        let (start, mut steps) = (level.start(), HashMap::new());
        for cell in start.floor() {
            budget.check()?;
            steps.insert(cell, steps_from(cell, &start));
        }
        Ok(level.rate_views(move |view| {
            let from_player = &steps[&view.controlled().cell];
            let unfinished = view.atoms().iter().filter(|atom| atom.free_electrons > 0);
            let costs = unfinished.map(|atom| {
                let walk = from_player.get(&atom.cell).unwrap_or(&0);
                walk + self.electron * u32::from(atom.free_electrons)
            });
            Estimate(costs.sum())
        }))
    }
}

fn steps_from(origin: Cell, level: &View) -> HashMap<Cell, u32> {
    let (mut steps, mut waiting) =
        (HashMap::new(), std::collections::VecDeque::from([(origin, 0)]));
    while let Some((cell, distance)) = waiting.pop_front() {
        if level.is_floor(cell) && !steps.contains_key(&cell) {
            steps.insert(cell, distance);
            for (down, right) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
                waiting.push_back((Cell::new(cell.row + down, cell.column + right), distance + 1));
            }
        }
    }
    steps
}

fn main() -> ExitCode {
    let sokobond = Sokobond::new().with_heuristic(SokobondHeuristic::of::<Walk>());
    puzzlebench::main(Registry::builtin().with(sokobond))
}
