//! Finds the first bad commit by halving the candidates.

use anyhow::Result;

use super::git::{Commit, Repository};

pub(crate) enum Mark {
    Good,
    Bad,
    Skipped,
}

/// The commits that may be the first bad one. There are several only if some were skipped.
pub(crate) fn first_bad(
    repository: &Repository,
    good: Commit,
    mut bad: Commit,
    mut test: impl FnMut(&Commit) -> Result<Mark>,
) -> Result<Vec<Commit>> {
    let (mut good, mut skipped) = (vec![good], Vec::new());
    loop {
        let candidates = repository.candidates(&good, &bad)?;
        let Some(next) = candidates.iter().find(|it| **it != bad && !skipped.contains(*it)) else {
            return Ok(candidates);
        };
        match test(next)? {
            Mark::Good => good.push(next.clone()),
            Mark::Bad => bad = next.clone(),
            Mark::Skipped => skipped.push(next.clone()),
        }
    }
}
