mod account;
mod cut;
mod difficulty;
mod drawings;
mod files;
mod inputs;
mod photos;
mod ranking;
mod rate_pieces;
mod rate_tiles;
mod ratings;
mod segment;
mod solve;
mod solve_pieces;
mod solve_tiles;

use std::any::Any;

use anyhow::Result;
use clap::{Subcommand, builder::RangedI64ValueParser};

use super::{
    Jigsaw,
    tiles::sheet::{LARGEST_TILE, SMALLEST_TILE},
};
use crate::{command::Exit, domain::Registry, sys::machine::cores};

#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Put together a sheet of shuffled tiles (with --tile), or the pieces in photos or scans
    Solve(solve::Arguments),
    /// Find the pieces in photos, scans or masks, and number them
    Segment(segment::Arguments),
    /// Cut a picture into shuffled tiles (with --tile), or into interlocking pieces in a synthetic photo
    Cut(cut::Arguments),
    /// Rate how hard a picture is as a jigsaw, in colour and with less colour vision
    Difficulty(difficulty::Arguments),
}

pub(crate) fn run(registry: &Registry, command: Command) -> Result<Exit> {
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
