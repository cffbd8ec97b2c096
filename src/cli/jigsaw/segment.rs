use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use serde_json::{Value, json};

use super::{cores, photos::Photos};
use crate::{
    cli::{Exit, print},
    puzzles::jigsaw::picture,
};

/// Find the pieces in photos, scans or masks, and number them
#[derive(Args)]
#[command(after_help = "Example:\n  puzzlebench jigsaw segment table.jpg")]
pub(in crate::cli) struct Arguments {
    /// Photos, or a folder of them
    #[arg(required = true, value_name = "PHOTO")]
    photos: Vec<PathBuf>,
    /// Write the numbered overlay here, or for several photos into this folder [default: NAME-pieces.png, but none with --json]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let photos = Photos::read(&arguments.photos, cores())?;
    let overlays = match &arguments.out {
        Some(file) if photos.paths.len() == 1 && picture::is_named_as_one(file) => {
            photos.save_overlay(0, file).map(|()| vec![file.clone()])?
        }
        Some(folder) => {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("cannot make {}", folder.display()))?;
            photos.save_overlays(folder)?
        }
        None if arguments.json => Vec::new(),
        None => photos.save_overlays("".as_ref())?,
    };
    if arguments.json {
        let pieces: Value = (0..photos.pieces.len()).map(|piece| photos.entry(piece)).collect();
        return print(json!({ "pieces": pieces }).to_string()).map(|()| Exit::Done);
    }
    let count = |(photo, path): (usize, &PathBuf)| {
        format!("  {} in {}", photos.in_photo(photo).count(), path.display())
    };
    let mut lines = vec![format!("pieces: {}", photos.pieces.len())];
    lines.extend(photos.paths.iter().enumerate().filter(|_| photos.paths.len() > 1).map(count));
    lines.extend(photos.flaws());
    lines.extend(overlays.iter().map(|path| format!("overlay: {}", path.display())));
    print(lines.join("\n")).map(|()| Exit::Done)
}
