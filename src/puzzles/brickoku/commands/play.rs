use anyhow::Result;
use clap::Args;

use super::model_text::read_input;
use crate::{
    command::{Exit, LimitFlags, seed_or_fresh, up_to},
    domain::Domain,
    puzzles::brickoku::{generate::generate, model::MOST_BRICKS, read::read_single_puzzle},
    search::seeded,
};

#[derive(Args)]
#[command(after_help = "Example:\n  puzzlebench brickoku play --bricks 6")]
pub(crate) struct Arguments {
    /// Numbers or bit strings, or a file of them [default: a new puzzle]
    #[arg(value_name = "NUMBER", conflicts_with_all = ["seed", "bricks"])]
    numbers: Vec<String>,
    /// Of the new puzzle [default: from the clock]
    #[arg(long)]
    seed: Option<u64>,
    /// The bricks in the new puzzle
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = up_to(MOST_BRICKS))]
    bricks: usize,
    #[command(flatten)]
    limits: LimitFlags,
}

pub(super) fn run(domain: &dyn Domain, arguments: &Arguments) -> Result<Exit> {
    let (name, numbers) = if arguments.numbers.is_empty() {
        let seed = seed_or_fresh(arguments.seed);
        (
            format!("Brickoku, seed {seed}"),
            generate(arguments.bricks, &mut seeded(seed, 0)).numbers(),
        )
    } else {
        ("Brickoku".into(), read_input(&arguments.numbers, read_single_puzzle)?)
    };
    super::super::game::play(domain, &name, &numbers, arguments.limits.for_one_solver())
}
