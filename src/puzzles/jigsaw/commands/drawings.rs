//! Drawing a result within the command's limits.

use std::path::PathBuf;

use anyhow::Result;

use super::files::PictureFile;
use crate::{command::CommandLimits, output::write_together, search::Status};

/// Writes the files that `draw` encodes, and gives their paths. If a limit ends it, there are none.
pub(super) fn draw_within(
    limits: CommandLimits,
    draw: impl FnOnce() -> Result<Vec<(PictureFile, Vec<u8>)>> + Send + 'static,
) -> Result<Vec<PathBuf>> {
    let drawn = limits.with_grace().run(draw).unwrap_or_else(|stop| {
        eprintln!("warning: no picture is written: {}", Status::from(stop));
        Ok(Vec::new())
    })?;
    write_together(&Vec::from_iter(drawn.iter().map(|(file, bytes)| (&file.destination, bytes))))?;
    Ok(drawn.iter().map(|(file, _)| file.path().to_owned()).collect())
}
