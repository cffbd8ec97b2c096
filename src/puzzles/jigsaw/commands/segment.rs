use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};

use super::{
    files::OutputFiles,
    inputs::{Input, paths_of, pictures_in},
    photos::Photos,
};
use crate::{
    command::{Exit, cores, print},
    output::make_folder,
    puzzles::jigsaw::picture,
};

#[derive(Args)]
#[command(after_help = "Example:\n  puzzlebench jigsaw segment table.jpg")]
pub(crate) struct Arguments {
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
    let inputs = pictures_in(&arguments.photos)?;
    let mut targets = OutputFiles::sparing(&paths_of(&inputs), None);
    let files = match &arguments.out {
        Some(file) if inputs.len() == 1 && picture::is_named_as_one(file) => {
            vec![targets.chosen(file)?]
        }
        Some(folder) => make_folder(folder).and_then(|()| targets.for_each(folder, "pieces"))?,
        None if arguments.json => Vec::new(),
        None => targets.for_each("".as_ref(), "pieces")?,
    };
    let (photos, mut overlays) = (Photos::read(inputs, cores())?, Vec::new());
    for overlay in photos.overlays(files) {
        let (file, bytes) = overlay?;
        file.destination.write(bytes)?;
        overlays.push(file.path().to_owned());
    }
    if arguments.json {
        let pieces: Value = (0..photos.pieces.len()).map(|piece| photos.entry(piece)).collect();
        return print(json!({ "pieces": pieces }).to_string()).map(|()| Exit::Done);
    }
    let count = |(photo, input): (usize, &Input)| {
        format!("  {} in {input}", photos.in_photo(photo).count())
    };
    let mut lines = vec![format!("pieces: {}", photos.pieces.len())];
    lines.extend(photos.inputs.iter().enumerate().filter(|_| photos.inputs.len() > 1).map(count));
    lines.extend(photos.flaws());
    lines.extend(overlays.iter().map(|path| format!("overlay: {}", path.display())));
    print(lines.join("\n")).map(|()| Exit::Done)
}
