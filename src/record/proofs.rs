//! Runs of a domain's default solver that were made only to learn a shortest length. They are no
//! part of the experiment, and appear in no table.

use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{RunKey, RunResult, write_atomically};
use crate::input::{Bytes, read_text};

pub(crate) const PROOFS: &str = "proofs.json";

/// One attempt, which may have failed.
#[derive(Serialize, Deserialize)]
pub(crate) struct Proof {
    pub key: RunKey,
    pub result: RunResult,
}

impl Proof {
    pub fn read_all(folder: &Path) -> Result<Vec<Self>> {
        let path = folder.join(PROOFS);
        let read = || anyhow::Ok(serde_json::from_str(&read_text(&path, Bytes::mib(1024))?)?);
        let all = path
            .exists()
            .then(read)
            .transpose()
            .with_context(|| format!("cannot read {}", path.display()))?;
        Ok(all.unwrap_or_default())
    }

    pub fn write_all(folder: &Path, all: &[Self]) -> Result<()> {
        write_atomically(&folder.join(PROOFS), &serde_json::to_vec(all)?[..], true)
    }
}
