//! The files that an outside solver's command names.

use std::path::{Path, PathBuf};

use crate::sys::files::is_virtual;

/// What parts the words of a shell line, an option from its value, or the items of a list.
const SEPARATORS: &str = " \t\n=,:;&|<>()`@'\"";

/// Each file or folder once, whether it is a whole argument, an option's value or a word of a
/// shell line.
pub(super) fn find(arguments: &[String], folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let previous = [""].into_iter().chain(arguments.iter().map(String::as_str));
    let inputs = arguments.iter().zip(previous).filter(|&(argument, before)| {
        !is_output_option(before)
            && !argument.split_once('=').is_some_and(|it| is_output_option(it.0))
    });
    for name in inputs.flat_map(|(argument, _)| possible_names(argument)) {
        let path = folder.join(name);
        let is_there = path.is_file() || (path.is_dir() && name.contains(char::is_alphanumeric));
        if is_there && !is_virtual(&path) && !files.contains(&path) {
            files.push(path);
        }
    }
    files
}

/// Whether the option, such as `--log-file`, names something that the solver writes.
fn is_output_option(option: &str) -> bool {
    const WORDS: [&str; 10] =
        ["o", "out", "output", "log", "logfile", "trace", "stats", "results", "save", "dump"];
    option.starts_with('-') && option.split(['-', '_']).any(|word| WORDS.contains(&word))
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
