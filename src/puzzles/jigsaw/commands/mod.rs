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
mod summary;

use anyhow::Result;
use clap::Parser;

use super::solvers::Jigsaw;
use crate::command::Exit;

/// Cut, segment, solve and rate jigsaws
#[derive(Parser)]
#[command(
    defer = true,
    after_help = "Example:\n  puzzlebench jigsaw difficulty photo.jpg --tile 28"
)]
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

pub(crate) fn run(jigsaw: &Jigsaw, command: Command) -> Result<Exit> {
    match command {
        Command::Solve(arguments) => match arguments.tile {
            Some(tile) => solve_tiles::run(jigsaw, &arguments, tile),
            None => solve_pieces::run(jigsaw, &arguments),
        },
        Command::Segment(arguments) => segment::run(&arguments),
        Command::Cut(arguments) => cut::run(&arguments),
        Command::Difficulty(arguments) => match arguments.cutting() {
            Some(cutting) => difficulty::run(jigsaw, &arguments, cutting),
            None => rate_pieces::run(jigsaw, &arguments),
        },
    }
}
