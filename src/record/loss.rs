//! Noticing a lost journal, while `runs.csv` still has what it held.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
};

use anyhow::{Result, ensure};

use super::{Entry, JOURNAL, RUNS_CSV};

/// Refuses a folder whose `runs.csv` has runs while its journal has none: the next report would
/// wipe the only copy.
pub(crate) fn require_journal(folder: &Path) -> Result<()> {
    let lines = |name| {
        let file = File::open(folder.join(name)).ok();
        let lines = file.into_iter().flat_map(|file| BufReader::new(file).split(b'\n'));
        lines.map_while(Result::ok).filter(|line| !line.trim_ascii().is_empty())
    };
    ensure!(
        lines(RUNS_CSV).nth(1).is_none()
            || lines(JOURNAL).any(|line| serde_json::from_slice::<Entry>(&line).is_ok()),
        "{} is lost or empty, and {} is the only copy of the runs. Restore the journal, or move \
         {RUNS_CSV} away to start again; `compare` can still read it",
        folder.join(JOURNAL).display(),
        folder.join(RUNS_CSV).display()
    );
    Ok(())
}
