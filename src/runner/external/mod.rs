//! Outside solvers: their command, and what they print.

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::{
    domain::DomainInfo,
    input::unknown_name,
    record::{Digest, External, Run, RunResult, StoredPath, columns::is_own_column},
    search::Status,
    sys::program,
};

/// Stands for the puzzle's file. Without it, the puzzle comes on standard input only.
pub(super) const INSTANCE: &str = "{instance}";
/// Stands for an empty folder of the run's own.
pub(super) const SCRATCH: &str = "{scratch}";
const MOST_METRICS: usize = 100;
const LONGEST_NAME: usize = 64;
const SETTINGS: [&str; 5] = ["seed", "threads", "time_limit", "node_limit", "memory_limit"];

pub(super) fn check_letters(letters: &str, info: &DomainInfo) -> Result<(), String> {
    let distinct: std::collections::BTreeSet<char> = letters.to_ascii_uppercase().chars().collect();
    match info.answer_letters {
        "" => Err(format!("{} answers are not spelled in moves", info.name)),
        own if distinct.len() == own.len() && letters.chars().count() == own.len() => Ok(()),
        own => Err(format!("give {} different letters, for {own} in that order", own.len())),
    }
}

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
    letters: Option<String>,
    params: &[&str],
    info: &DomainInfo,
) -> Result<External> {
    let (name, arguments) = command.split_first().context("the command is empty")?;
    let known = [&own_placeholders(info), params].concat();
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
        letters,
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

/// The arguments for one run, with all but [`INSTANCE`] and [`SCRATCH`] filled in.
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

/// Reads the line `metric NAME: VALUE`.
fn read_metric(
    name: &str,
    value: &str,
    info: &DomainInfo,
    claim: &mut RunResult,
) -> Result<(), String> {
    check_name("metric", name)?;
    if is_own_column(name) || info.metrics.iter().any(|own| own.name.eq_ignore_ascii_case(name)) {
        return Err(format!(
            "the metric `{name}` has the name of one of puzzlebench's own columns"
        ));
    }
    let value =
        value.parse().map_err(|_| format!("`metric {name}:` is not followed by a number"))?;
    claim.metrics.insert(name.to_owned(), value);
    if claim.metrics.len() > MOST_METRICS {
        return Err(format!("it printed more than {MOST_METRICS} metrics"));
    }
    Ok(())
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
            _ => match key.strip_prefix("metric").filter(|name| name.starts_with([' ', '\t'])) {
                Some(name) => read_metric(name.trim(), value, info, &mut claim)?,
                None => answer.extend([line, "\n"]),
            },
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
