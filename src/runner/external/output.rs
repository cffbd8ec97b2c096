//! What an outside solver claims on its standard output.

use std::borrow::Cow;

use regex_lite::Regex;

use super::{advice::Advice, check_name, moves::Translator};
use crate::{
    domain::DomainInfo,
    record::{External, RunResult, columns::is_own_column},
    search::Status,
};

const MOST_METRICS: usize = 100;

/// Compiles a solver's `answer`.
pub(in crate::runner) fn pattern(answer: &str) -> Result<Regex, String> {
    if answer.is_empty() || answer.contains('\n') {
        return Err("`answer` is a regular expression that matches one line".into());
    }
    Regex::new(answer).map_err(|cause| format!("`answer` is no regular expression: {cause}"))
}

/// A line that tells about the run, and is no part of the answer.
enum Statement<'a> {
    Expanded(u64),
    Generated(u64),
    Stored(u64),
    Optimal(bool),
    Status(Status),
    Metric(&'a str, f64),
}

impl<'a> Statement<'a> {
    /// An error is a line that starts as a statement, but is not well formed.
    fn read(line: &'a str, is_strict: bool) -> Result<Option<Self>, String> {
        let (key, value) =
            line.split_once(':').map_or((line, ""), |(key, value)| (key.trim(), value.trim()));
        let count =
            || value.parse().map_err(|_| format!("`{key}` is not followed by a whole number"));
        Ok(Some(match key {
            "expanded" => Self::Expanded(count()?),
            "generated" => Self::Generated(count()?),
            "stored" => Self::Stored(count()?),
            "optimal" => {
                Self::Optimal(value.parse().map_err(|_| "`optimal` is neither true nor false")?)
            }
            // Among other output, `unsolvable: false` must not pass for a claim.
            "unsolvable" | "incomplete" if !is_strict || value.is_empty() => {
                Self::Status(key.parse()?)
            }
            "status" => Self::Status(value.parse()?),
            _ => {
                let name = key.strip_prefix("metric").filter(|name| name.starts_with([' ', '\t']));
                let Some(name) = name.map(str::trim) else { return Ok(None) };
                check_name("metric", name)?;
                let no_number = |_| format!("`metric {name}:` is not followed by a number");
                Self::Metric(name, value.parse().map_err(no_number)?)
            }
        }))
    }
}

/// A solver's output, sorted into its statements and its answer.
struct Reading<'a> {
    claim: RunResult,
    has_stated_status: bool,
    /// Each line that is part of the answer, and that part.
    answer: Vec<(&'a str, &'a str)>,
}

impl<'a> Reading<'a> {
    fn of(output: &'a str, external: &External, info: &DomainInfo) -> Result<Self, String> {
        let advice = Advice { external, info };
        let pattern = external.answer.as_deref().map(pattern).transpose()?;
        let claim = RunResult::new(Status::Solved);
        let mut reading = Self { claim, has_stated_status: false, answer: Vec::new() };
        // A progress bar ends its lines with CR alone.
        let lines = output.lines().flat_map(|line| line.split('\r'));
        for line in lines.clone() {
            let text = line.trim();
            match Statement::read(text, pattern.is_some()) {
                Ok(Some(statement)) => {
                    reading.note(statement, info).map_err(|cause| advice.quoting(&cause, line))?
                }
                Err(cause) if pattern.is_none() => return Err(advice.bad_statement(&cause, line)),
                _ if pattern.is_none() && text.starts_with('#') => {}
                _ if reading.answer.is_empty() && text.is_empty() => {}
                _ => reading.answer.push((line, text)),
            }
        }
        if let Some(pattern) = pattern {
            let mut filled = reading.answer.iter().rev().filter(|(_, text)| !text.is_empty());
            let found = filled.find_map(|&(line, text)| {
                Some((line, part_of(line, &pattern).or_else(|| part_of(text, &pattern))?))
            });
            if found.is_none() && reading.claim.status == Status::Solved {
                return Err(advice.no_match(lines.rev().find(|line| !line.trim().is_empty())));
            }
            reading.answer = found.into_iter().collect();
        }
        Ok(reading)
    }

    fn note(&mut self, statement: Statement, info: &DomainInfo) -> Result<(), String> {
        let claim = &mut self.claim;
        match statement {
            Statement::Expanded(count) => claim.expanded = Some(count),
            Statement::Generated(count) => claim.generated = Some(count),
            Statement::Stored(count) => claim.stored = Some(count),
            Statement::Optimal(optimal) => claim.optimal = Some(optimal),
            Statement::Status(status) => (claim.status, self.has_stated_status) = (status, true),
            Statement::Metric(name, value) => {
                let mut own = info.metrics.iter();
                if is_own_column(name) || own.any(|it| it.name.eq_ignore_ascii_case(name)) {
                    return Err(format!(
                        "the metric `{name}` has the name of one of puzzlebench's own columns"
                    ));
                }
                claim.metrics.insert(name.to_owned(), value);
                if claim.metrics.len() > MOST_METRICS {
                    return Err(format!("it printed more than {MOST_METRICS} metrics"));
                }
            }
        }
        Ok(())
    }

    /// The answer as the domain spells it.
    fn spelled(&self, external: &External, info: &DomainInfo) -> Result<String, String> {
        let Some(moves) = &external.moves else {
            return Ok(Vec::from_iter(self.answer.iter().map(|it| it.1)).join("\n").trim().into());
        };
        let translator = Translator::new(moves, info.answer_letters);
        let translate = |&(line, part): &(&str, &str)| {
            let advice = Advice { external, info };
            translator.translate(part).map_err(|word| advice.unknown_move(&word, line))
        };
        self.answer.iter().map(translate).collect()
    }
}

/// The first group that took part in the match, or all of it if the pattern has no group.
fn part_of<'a>(line: &'a str, pattern: &Regex) -> Option<&'a str> {
    let found = pattern.captures(line)?;
    let part = found.iter().skip(usize::from(found.len() > 1)).flatten().next();
    Some(part.map_or("", |it| it.as_str().trim()))
}

/// Without a byte order mark and colour codes.
fn plain(output: &str) -> Cow<'_, str> {
    let output = output.trim_start_matches('\u{feff}');
    if output.contains('\x1b') { console::strip_ansi_codes(output) } else { output.into() }
}

/// What a solver claims, and whether it stated its status itself.
pub(in crate::runner) fn read(
    output: &str,
    external: &External,
    info: &DomainInfo,
) -> Result<(RunResult, bool), String> {
    let output = plain(output);
    let reading = Reading::of(&output, external, info)?;
    let is_solved = reading.claim.status == Status::Solved;
    let answer = match reading.spelled(external, info) {
        // Such as `Solution: None` beside `unsolvable`.
        Err(_) if !is_solved && external.answer.is_some() => None,
        answer => Some(answer?).filter(|answer| is_solved || !answer.is_empty()),
    };
    Ok((RunResult { answer, ..reading.claim }, reading.has_stated_status))
}

/// For an answer that was read and then failed the check: `cause`, with the line and what to do.
pub(in crate::runner) fn explain(
    cause: &str,
    output: &str,
    external: &External,
    info: &DomainInfo,
) -> String {
    let output = plain(output);
    let answer = Reading::of(&output, external, info).map(|it| it.answer).unwrap_or_default();
    Advice { external, info }.failed_check(cause, &answer)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{domain::Registry, fuzzing::fuzz, record::Manifest};

    #[test]
    fn fuzzing_outside_output() {
        let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/3");
        let manifest = Manifest::read(sample.as_ref()).unwrap();
        let (_, whole) = manifest.experiment.externals().next().unwrap();
        let by_pattern = External { answer: Some("Solution: (.*)".into()), ..whole.clone() };
        let info = Registry::builtin().domain("sokobond").unwrap().info();
        let samples = [
            "expanded: 12\noptimal: true\nrate: 0.5\nRRDD\n",
            "thinking\nSolution: ['up', 'left']\n",
            "unsolvable\n",
        ];
        assert_eq!(read(samples[0], whole, &info).unwrap().0.status, Status::Solved);
        fuzz(&samples, |bytes| {
            for external in [whole, &by_pattern] {
                drop(read(&String::from_utf8_lossy(bytes), external, &info));
            }
        });
    }
}
