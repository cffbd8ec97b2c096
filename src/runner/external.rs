//! Outside solvers: their command, and what they print.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::named_files;
use crate::{
    input::unknown_name,
    puzzles::DomainInfo,
    record::{Digest, External, Run, RunResult, StoredPath},
    search::Status,
    sys::program,
};

/// Stands for the puzzle's file. Without it, the puzzle comes on standard input only.
pub(super) const INSTANCE: &str = "{instance}";
const SETTINGS: [&str; 5] = ["seed", "threads", "time_limit", "node_limit", "memory_limit"];

pub(super) fn check_letters(letters: &str, info: &DomainInfo) -> Result<(), String> {
    let distinct: std::collections::BTreeSet<char> = letters.to_ascii_uppercase().chars().collect();
    match info.answer_letters {
        "" => Err(format!("{} answers are not spelled in moves", info.name)),
        own if distinct.len() == own.len() && letters.chars().count() == own.len() => Ok(()),
        own => Err(format!("give {} different letters, for {own} in that order", own.len())),
    }
}

/// Finds the program, and notes the contents of every file that the command names.
pub(super) fn locate(
    command: &[String],
    folder: &Path,
    letters: Option<String>,
    info: &DomainInfo,
) -> Result<External> {
    let (name, arguments) = command.split_first().context("the command is empty")?;
    let known = || {
        SETTINGS
            .into_iter()
            .chain(["instance"])
            .chain(info.variants.specs().into_iter().map(|spec| spec.name))
    };
    for word in arguments.iter().flat_map(|argument| placeholders(argument)) {
        // Other braces belong to the solver, but a near miss is a slip.
        if !known().any(|name| name == word)
            && known().any(|name| strsim::damerau_levenshtein(name, word) == 1)
        {
            bail!(unknown_name("placeholder", word, known()));
        }
    }
    let program = program::find(name, folder)
        .with_context(|| format!("`{name}` is no executable file, here or on the PATH"))?;
    let mut files = vec![(StoredPath(program.clone()), Digest::of_file(&program)?)];
    for path in named_files::find(arguments, folder) {
        // What cannot be read cannot matter to the solver either.
        files.extend(Digest::of_file(&path).ok().map(|digest| (StoredPath(path), digest)));
    }
    Ok(External {
        command: command.to_vec(),
        directory: StoredPath(folder.to_owned()),
        letters,
        files,
    })
}

fn placeholders(argument: &str) -> impl Iterator<Item = &str> {
    argument.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

/// The arguments for one run, with all but [`INSTANCE`] filled in.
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
    let fill = |argument: &String| {
        values.iter().fold(argument.clone(), |text, (name, value)| {
            text.replace(&format!("{{{name}}}"), value)
        })
    };
    external.command[1..].iter().map(fill).collect()
}

/// What a solver claims on its standard output, and whether it stated its status itself.
pub(super) fn read_output(
    output: &str,
    external: &External,
    info: &DomainInfo,
) -> Result<(RunResult, bool), String> {
    let (mut claim, mut stated, mut answer) =
        (RunResult::new(Status::Solved), false, String::new());
    for line in output
        .trim_start_matches('\u{feff}')
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with('#'))
    {
        let (key, value) =
            line.split_once(':').map_or((line, ""), |(key, value)| (key.trim(), value.trim()));
        let count = || {
            value
                .parse()
                .map(Some)
                .map_err(|_| format!("`{key}` is not followed by a whole number"))
        };
        match key {
            "expanded" => claim.expanded = count()?,
            "generated" => claim.generated = count()?,
            "stored" => claim.stored = count()?,
            "optimal" => {
                claim.optimal =
                    Some(value.parse().map_err(|_| "`optimal` is neither true nor false")?)
            }
            "unsolvable" | "incomplete" => (claim.status, stated) = (key.parse()?, true),
            "status" => (claim.status, stated) = (value.parse()?, true),
            _ => answer.extend([line, "\n"]),
        }
    }
    if let Some(letters) = &external.letters {
        let translate = |letter: char| match letters
            .chars()
            .position(|own| own.eq_ignore_ascii_case(&letter))
        {
            Some(place) => Ok(info.answer_letters.chars().nth(place).unwrap_or(letter)),
            None if letter.is_alphabetic() => {
                Err(format!("{letter:?} is none of its moves, {letters}"))
            }
            None => Ok(letter),
        };
        answer = answer.chars().map(translate).collect::<Result<_, _>>()?;
    }
    claim.answer = Some(answer.trim().to_owned())
        .filter(|answer| claim.status == Status::Solved || !answer.is_empty());
    Ok((claim, stated))
}
