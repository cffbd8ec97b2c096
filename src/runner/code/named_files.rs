//! The files that an outside solver's command names.

use std::path::{Path, PathBuf};

use crate::sys::files::is_made_up_by_the_system;

/// What parts the words of a shell line, an option from its value, or the items of a list.
const SEPARATORS: &str = " \t\n=,:;&|<>()`@'\"";

/// Each file or folder once, whether it is a whole argument, an option's value or a word of a
/// shell line.
pub(super) fn find(arguments: &[String], folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for name in arguments.iter().flat_map(|argument| possible_names(argument)) {
        let path = folder.join(name);
        let is_there = path.is_file() || (path.is_dir() && name.contains(char::is_alphanumeric));
        if is_there && !is_made_up_by_the_system(&path) && !files.contains(&path) {
            files.push(path);
        }
    }
    files
}

pub(super) fn possible_names(argument: &str) -> Vec<&str> {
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
