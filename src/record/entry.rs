//! A journal's lines, and reading them.

use std::{
    fs::File,
    io::{BufRead, BufReader, ErrorKind, Read},
    path::Path,
};

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Build, MachineKind, RunKey, RunResult};

/// About this much is read at a time, and its lines are parsed on all cores.
const BLOCK_BYTES: u64 = 1 << 19;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub key: RunKey,
    pub host: String,
    /// Written only where it is not the manifest's, as on a cluster or after a move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub machine: Option<MachineKind>,
    /// Version 1 names none: all its runs are by the build that began the batch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build: Option<BuildId>,
    /// How many amendments the manifest had when this was written.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub edition: usize,
    pub result: RunResult,
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

/// The start of the hash of a program.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct BuildId(String);

impl From<&Build> for BuildId {
    fn from(build: &Build) -> Self {
        Self(build.sha256.short().into())
    }
}

impl std::fmt::Display for BuildId {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl Entry {
    /// Visits the entries of a journal, and gives the length of the whole lines. A damaged line costs only its own run.
    pub fn read_all(path: &Path, mut visit: impl FnMut(Self) -> Result<()>) -> Result<u64> {
        let cannot = || format!("cannot read {}", path.display());
        let mut reader = match File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(0),
            file => BufReader::new(file.with_context(cannot)?),
        };
        let (mut block, mut whole, mut number) = (Vec::new(), 0, 0);
        loop {
            block.clear();
            (&mut reader).take(BLOCK_BYTES).read_to_end(&mut block).with_context(cannot)?;
            reader.read_until(b'\n', &mut block).with_context(cannot)?;
            let is_last = !block.ends_with(b"\n");
            block.truncate(block.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1));
            whole += block.len() as u64;
            let lines: Vec<&[u8]> = block.split_inclusive(|&byte| byte == b'\n').collect();
            let entries: Vec<_> =
                lines.par_iter().map(|line| serde_json::from_slice(line)).collect();
            for (line, entry) in lines.iter().zip(entries) {
                number += 1;
                match entry {
                    Ok(entry) => visit(entry)?,
                    Err(_) if line.trim_ascii().is_empty() => {}
                    Err(error) => eprintln!(
                        "warning: {}:{number}: passing over a damaged line ({error})",
                        path.display()
                    ),
                }
            }
            if is_last {
                return Ok(whole);
            }
        }
    }
}
