//! Outside solvers. This file has their command and its placeholders.

mod advice;
pub(super) mod moves;
pub(super) mod original;
pub(super) mod output;

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::{
    domain::DomainInfo,
    input::unknown_name,
    record::{Digest, External, Run, StoredPath},
    sys::program,
};

/// Stands for the puzzle's file. Without it, the puzzle comes on standard input only.
pub(super) const INSTANCE: &str = "{instance}";
/// Stands for a file with the instance as it is in the corpus.
pub(super) const ORIGINAL: &str = "{original}";
/// Stands for an empty folder of the run's own.
pub(super) const SCRATCH: &str = "{scratch}";
const LONGEST_NAME: usize = 64;
const SETTINGS: [&str; 5] = ["seed", "threads", "time_limit", "node_limit", "memory_limit"];

/// The placeholders that every outside solver of a domain has.
fn own_placeholders<'a>(info: &DomainInfo) -> Vec<&'a str> {
    let variants = info.variants.specs().into_iter().map(|spec| spec.name);
    SETTINGS.into_iter().chain(["instance", "scratch"]).chain(variants).collect()
}

/// For a parameter or a metric, whose name goes into keys and headers as it is.
fn check_name(kind: &str, name: &str) -> Result<(), String> {
    let is_plain = name.starts_with(char::is_alphabetic)
        && name.chars().all(|letter| letter.is_alphanumeric() || "_-.".contains(letter));
    if is_plain && name.chars().count() <= LONGEST_NAME {
        return Ok(());
    }
    Err(format!(
        "the name of a {kind} is a letter and then letters, digits, `_`, `-` or `.`, \
         {LONGEST_NAME} at most, and not `{name}`"
    ))
}

pub(super) fn has_placeholder(command: &[String], name: &str) -> bool {
    command.iter().skip(1).flat_map(|argument| placeholders(argument)).any(|word| word == name)
}

/// Refuses a parameter that could not reach the solver.
pub(super) fn check_param(command: &[String], name: &str, info: &DomainInfo) -> Result<(), String> {
    check_name("parameter", name)?;
    if own_placeholders(info).contains(&name) {
        Err(format!("`{{{name}}}` is filled in by the runner; give the parameter another name"))
    } else if !has_placeholder(command, name) {
        Err(format!("`{name}` would do nothing, as no argument of the command has `{{{name}}}`"))
    } else {
        Ok(())
    }
}

/// Finds the program, and notes its contents.
pub(super) fn locate(
    command: &[String],
    folder: &Path,
    params: &[&str],
    info: &DomainInfo,
) -> Result<External> {
    let (name, arguments) = command.split_first().context("the command is empty")?;
    let known = [&own_placeholders(info), params, &["original"]].concat();
    for word in arguments.iter().flat_map(|argument| placeholders(argument)) {
        // Other braces belong to the solver, but a near miss is a slip. Any two letters are near.
        let is_near = |name: &&str| {
            strsim::damerau_levenshtein(name, word) == 1 && name.len().max(word.len()) > 1
        };
        if !known.contains(&word) && known.iter().any(is_near) {
            bail!(unknown_name("placeholder", word, known));
        }
    }
    let program = program::find(name, folder)
        .with_context(|| format!("`{name}` is no executable file, here or on the PATH; a script may need its interpreter first in the command"))?;
    Ok(External {
        command: command.to_vec(),
        directory: StoredPath(folder.to_owned()),
        moves: None,
        answer: None,
        filing: None,
        files: vec![(StoredPath(program.clone()), Digest::of_file(&program)?)],
        watch: Vec::new(),
        sources: None,
    })
}

/// In one pass, so that braces in a value stay as they are.
pub(super) fn filled(arguments: &[String], values: &[(&str, &str)]) -> Vec<String> {
    let fill = |argument: &String| {
        let mut parts = argument.split('{');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let known = part.split_once('}').and_then(|(word, rest)| {
                Some([values.iter().find(|(name, _)| *name == word)?.1, rest])
            });
            text.extend(known.unwrap_or(["{", part]));
        }
        text
    };
    arguments.iter().map(fill).collect()
}

fn placeholders(argument: &str) -> impl Iterator<Item = &str> {
    argument.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

/// The arguments for one run, with all but [`INSTANCE`], [`ORIGINAL`] and [`SCRATCH`] filled in.
pub(super) fn arguments_for(external: &External, run: &Run, info: &DomainInfo) -> Vec<String> {
    let limits = run.suite.limits;
    let settings = [
        run.seed.to_string(),
        run.suite.threads.to_string(),
        limits.time.map_or(0.0, |time| time.as_secs_f64()).to_string(),
        limits.nodes.unwrap_or(i64::MAX as u64).to_string(),
        limits.memory.map_or(0, |bytes| bytes.0).to_string(),
    ];
    let variants =
        info.variants.specs().into_iter().map(|spec| (spec.name, run.variant.get(&spec)));
    let values: Vec<(&str, String)> = SETTINGS.into_iter().zip(settings).chain(variants).collect();
    let own = values.iter().map(|(name, value)| (*name, value.as_str()));
    filled(&external.command[1..], &Vec::from_iter(own.chain(run.solver.params.iter())))
}
