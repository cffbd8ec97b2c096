//! The files that an outside solver's command names, and whether they are still the same.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::{
    record::{Digest, Run},
    sys::files::is_made_up_by_the_system,
};

/// What parts the words of a shell line, an option from its value, or the items of a list.
const SEPARATORS: &str = " \t\n=,:;&|<>()`@'\"";

/// Each file once, whether it is a whole argument, an option's value or a word of a shell line.
pub(super) fn find(arguments: &[String], folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for name in arguments.iter().flat_map(|argument| possible_names(argument)) {
        let path = folder.join(name);
        if path.is_file() && !is_made_up_by_the_system(&path) && !files.contains(&path) {
            files.push(path);
        }
    }
    files
}

fn possible_names(argument: &str) -> Vec<&str> {
    let mut names = vec![argument];
    names.extend(argument.split_once('=').map(|(_option, value)| value));
    // As in `-cfile`.
    names.extend(argument.strip_prefix('-').and_then(|option| option.get(1..)));
    let quoted = ['\'', '"'].into_iter().flat_map(|quote| argument.split(quote).skip(1).step_by(2));
    for word in argument.split(|letter| SEPARATORS.contains(letter)).chain(quoted) {
        let before = &argument[..word.as_ptr().addr() - argument.as_ptr().addr()];
        // What a shell line writes to is no part of the solver.
        if !before.trim_end_matches([' ', '\'', '"']).ends_with('>') {
            names.push(word);
        }
    }
    names
}

/// Refuses to go on with a solver that is no longer the one that the batch began with.
pub(crate) fn require_unchanged(runs: &[Run]) -> Result<()> {
    let mut checked = Vec::new();
    for run in runs {
        let Some(external) = &run.solver.external else { continue };
        if checked.iter().any(|&other| std::ptr::eq(other, external)) {
            continue;
        }
        checked.push(external);
        for (place, (path, digest)) in external.files.iter().enumerate() {
            let what = match Digest::of_file(path) {
                Ok(now) if now == *digest => continue,
                Ok(_) => path.display().to_string(),
                Err(error) => format!("{error:#}"),
            };
            let way_out = match place {
                0 => "",
                _ => {
                    " If the solver only writes that file, add `--unwatch FILE` to `run --resume`."
                }
            };
            bail!(
                "the solver {} has changed since the batch began: {what}\n\
                 Put back what it was, or start a new batch.{way_out}",
                run.solver.algorithm
            );
        }
    }
    Ok(())
}
