//! Which of a journal's entries still count. A retry withdraws results in the manifest, in one write,
//! so the journal is only ever appended to and no moment exists at which the two disagree.

use std::{collections::HashMap, path::Path};

use anyhow::Result;

use super::{BuildId, Entry, Journal, Manifest, RunKey};

pub(crate) struct Current<'a> {
    /// For each run that was withdrawn, the first edition whose result counts.
    valid_from: HashMap<&'a RunKey, usize>,
    first_build: BuildId,
}

impl<'a> Current<'a> {
    pub fn of(manifest: &'a Manifest) -> Self {
        let editions = manifest.amendments.iter().zip(1..);
        let withdrawals =
            editions.flat_map(|(it, edition)| it.withdrawn.iter().map(move |key| (key, edition)));
        Self { valid_from: withdrawals.collect(), first_build: manifest.first_build().into() }
    }

    pub fn was_withdrawn(&self, key: &RunKey) -> bool {
        self.valid_from.contains_key(key)
    }

    /// As [`Journal::read`], for the entries that count, each with its build.
    pub fn read(&self, journal: &Path, mut visit: impl FnMut(Entry) -> Result<()>) -> Result<u64> {
        Journal::read(journal, |mut entry| {
            entry.build.get_or_insert_with(|| self.first_build.clone());
            let counts = self.valid_from.get(&entry.key).is_none_or(|&from| entry.edition >= from);
            if counts { visit(entry) } else { Ok(()) }
        })
    }
}
