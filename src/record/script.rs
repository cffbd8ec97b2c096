//! Heuristics that are files, as a batch keeps them.

use std::{fs, ops::Deref, path::Path, sync::Arc};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Digest, write_atomically};
use crate::{output::portable_part, script::Script};

/// The folder of a batch that has a readable copy of each version of the user's sources.
const SOURCE: &str = "source";

/// A solver stores only the script's hash, since all the solvers of a sweep share one script.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct SharedScript {
    pub id: Digest,
    #[serde(skip)]
    pub script: Arc<Script>,
}

impl PartialEq for SharedScript {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl From<Arc<Script>> for SharedScript {
    fn from(script: Arc<Script>) -> Self {
        Self { id: script.id.clone(), script }
    }
}

impl Deref for SharedScript {
    type Target = Script;

    fn deref(&self) -> &Script {
        &self.script
    }
}

/// Writes the script's sources into `batch`, laid out as they are imported.
pub(super) fn keep_copy(script: &Script, batch: &Path) -> Result<()> {
    let folder =
        batch.join(SOURCE).join(format!("{}-{}", portable_part(&script.name), script.id.short()));
    for (module, source) in &script.declared.sources {
        let name = source.path.file_name().unwrap_or_default();
        let mut packages = Vec::from_iter(module.split('.').map(portable_part));
        if name != "__init__.py" {
            packages.pop();
        }
        let place = packages.iter().fold(folder.clone(), |path, package| path.join(package));
        if !place.join(name).exists() {
            fs::create_dir_all(&place)?;
            write_atomically(&place.join(name), source.text.as_bytes(), false)?;
        }
    }
    Ok(())
}
