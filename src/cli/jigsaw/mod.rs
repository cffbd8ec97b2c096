mod cut;
mod difficulty;
mod drawings;
mod files;
mod photos;
mod rate_pieces;
mod ratings;
mod segment;
mod solve;
mod solve_pieces;
mod solve_tiles;

use std::any::Any;

use anyhow::Result;
use clap::{Subcommand, builder::RangedI64ValueParser};

use super::Exit;
use crate::puzzles::{
    Registry,
    jigsaw::{
        Jigsaw,
        tiles::sheet::{LARGEST_TILE, SMALLEST_TILE},
    },
};
use crate::sys::machine::cores;

#[derive(Subcommand)]
pub(super) enum Command {
    Solve(solve::Arguments),
    Segment(segment::Arguments),
    Cut(cut::Arguments),
    Difficulty(difficulty::Arguments),
}

pub(super) fn run(registry: &Registry, command: Command) -> Result<Exit> {
    match command {
        Command::Solve(arguments) => solve::run(registry, &arguments),
        Command::Segment(arguments) => segment::run(&arguments),
        Command::Cut(arguments) => cut::run(&arguments),
        Command::Difficulty(arguments) => difficulty::run(&registered(registry), &arguments),
    }
}

/// The registry's assemblers and measures, or the built-in ones if its jigsaws are of another type.
fn registered(registry: &Registry) -> Jigsaw {
    let domain = registry.domain("jigsaw").ok();
    domain.and_then(|domain| (domain as &dyn Any).downcast_ref()).cloned().unwrap_or_default()
}

fn tile_size() -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(SMALLEST_TILE as i64..=LARGEST_TILE as i64)
}
