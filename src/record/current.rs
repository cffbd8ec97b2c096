//! Which of a journal's entries still count, and under what key. Results are withdrawn and renamed
//! in the manifest, in one write, so the journal is only ever appended to and the two never disagree.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use anyhow::Result;

use super::{BuildId, Entry, MachineKind, Manifest, RunKey};

pub(crate) struct Current<'a> {
    /// What each amendment did, oldest first.
    changes: Vec<Changes<'a>>,
    first_build: BuildId,
    machine: MachineKind,
}

struct Changes<'a> {
    withdrawn: HashSet<&'a RunKey>,
    renamed: HashMap<&'a RunKey, &'a RunKey>,
}

impl<'a> Current<'a> {
    pub fn of(manifest: &'a Manifest) -> Self {
        let changes = manifest.amendments.iter().map(|amendment| Changes {
            withdrawn: amendment.withdrawn.iter().collect(),
            renamed: amendment.renamed.iter().map(|(old, new)| (old, new)).collect(),
        });
        Self {
            changes: changes.collect(),
            first_build: manifest.first_build().into(),
            machine: manifest.machine.kind(),
        }
    }

    pub fn was_withdrawn(&self, key: &RunKey) -> bool {
        self.changes.iter().any(|changes| changes.withdrawn.contains(key))
    }

    /// As [`Entry::read_all`], for the entries that count, each with its build and machine.
    pub fn read(&self, journal: &Path, mut visit: impl FnMut(Entry) -> Result<()>) -> Result<u64> {
        Entry::read_all(journal, |mut entry| {
            for Changes { withdrawn, renamed } in self.changes.iter().skip(entry.edition) {
                if withdrawn.contains(&entry.key) {
                    return Ok(());
                } else if let Some(&new) = renamed.get(&entry.key) {
                    entry.key = new.clone();
                }
            }
            entry.build.get_or_insert_with(|| self.first_build.clone());
            entry.machine.get_or_insert_with(|| self.machine.clone());
            visit(entry)
        })
    }
}
