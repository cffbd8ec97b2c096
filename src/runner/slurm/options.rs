//! The user's options for `sbatch`, as far as they must be understood. See sbatch(1).

use std::time::Duration;

use anyhow::{Context, Result};

#[derive(Clone, Copy)]
pub(super) struct Flag {
    long: &'static str,
    short: Option<char>,
    /// The environment variable that `sbatch` reads in its place.
    pub variable: &'static str,
}

const fn flag(long: &'static str, short: Option<char>, variable: &'static str) -> Flag {
    Flag { long, short, variable }
}

pub(super) const ARRAY: Flag = flag("array", Some('a'), "SBATCH_ARRAY_INX");
pub(super) const CLUSTERS: Flag = flag("clusters", Some('M'), "SBATCH_CLUSTERS");
pub(super) const PARTITION: Flag = flag("partition", Some('p'), "SBATCH_PARTITION");
const TIME: Flag = flag("time", Some('t'), "SBATCH_TIMELIMIT");
const MEMORY: [Flag; 3] = [
    flag("mem", None, "SBATCH_MEM_PER_NODE"),
    flag("mem-per-cpu", None, "SBATCH_MEM_PER_CPU"),
    flag("mem-per-gpu", None, "SBATCH_MEM_PER_GPU"),
];

/// What says how the tasks are to run, and is wrong for the one small job that follows them.
pub(super) const FOR_TASKS_ONLY: [Flag; 13] = [
    ARRAY,
    CLUSTERS,
    TIME,
    flag("time-min", None, ""),
    flag("cpus-per-task", Some('c'), ""),
    flag("dependency", Some('d'), ""),
    flag("exclusive", None, "SBATCH_EXCLUSIVE"),
    flag("nodes", Some('N'), ""),
    flag("ntasks", Some('n'), ""),
    flag("output", Some('o'), "SBATCH_OUTPUT"),
    flag("error", Some('e'), "SBATCH_ERROR"),
    flag("hold", Some('H'), ""),
    flag("signal", None, "SBATCH_SIGNAL"),
];

/// Each option, with the words that follow it.
pub(super) struct Options<'a>(Vec<&'a [String]>);

impl Flag {
    /// The option's value, if it is this one. A long name may be cut short.
    fn value_in(self, words: &[String]) -> Option<&str> {
        let attached = match words[0].strip_prefix("--") {
            Some(long) => {
                let (name, value) = long.split_once('=').unwrap_or((long, ""));
                let is_another = name != self.long && ["time", "mem", "ntasks"].contains(&name);
                (name.len() >= 3 && self.long.starts_with(name) && !is_another).then_some(value)?
            }
            None => words[0].strip_prefix('-')?.strip_prefix(self.short?)?,
        };
        Some(words.get(1).filter(|_| attached.is_empty()).map_or(attached, String::as_str))
    }
}

impl<'a> Options<'a> {
    pub fn new(words: &'a [String]) -> Self {
        Self(words.chunk_by(|_, next| !next.starts_with('-')).collect())
    }

    /// The last one counts, and the environment only if there is none.
    pub fn value(&self, flag: Flag) -> Option<String> {
        let given = self.0.iter().rev().find_map(|words| flag.value_in(words));
        given.map(String::from).or_else(|| std::env::var(flag.variable).ok())
    }

    pub fn has_memory(&self) -> bool {
        MEMORY.into_iter().any(|flag| self.value(flag).is_some())
    }

    /// `Some(None)` asks for no limit.
    pub fn time(&self) -> Result<Option<Option<Duration>>> {
        let read = |text: String| {
            time_limit(&text).with_context(|| format!("`{text}` is no time for sbatch's --time"))
        };
        self.value(TIME).map(read).transpose()
    }

    /// The `%N` of an `--array`, which bounds how many tasks run at once. The indexes are ours.
    pub fn throttle(&self) -> String {
        let array = self.value(ARRAY).unwrap_or_default();
        array.find('%').map_or(String::new(), |start| array[start..].into())
    }

    pub fn without(&self, flags: &[Flag]) -> impl Iterator<Item = &'a String> {
        let is_kept = |words: &&[String]| flags.iter().all(|flag| flag.value_in(words).is_none());
        self.0.iter().copied().filter(is_kept).flatten()
    }
}

/// A time as `sbatch` takes it and `sinfo` prints it. `Some(None)` is no limit.
pub(super) fn time_limit(text: &str) -> Option<Option<Duration>> {
    if ["infinite", "unlimited"].contains(&text.to_lowercase().as_str()) {
        return Some(None);
    }
    let (days, rest) = text.split_once('-').map_or((None, text), |(days, rest)| (Some(days), rest));
    let parts: Vec<u32> = days
        .into_iter()
        .chain(rest.split(':'))
        .map(|part| part.parse().ok())
        .collect::<Option<_>>()?;
    let units: &[u64] = match (days, parts.len()) {
        (Some(_), ..=4) => &[86_400, 3600, 60, 1],
        (None, ..=2) => &[60, 1],
        (None, 3) => &[3600, 60, 1],
        _ => return None,
    };
    let seconds: u64 = parts.iter().zip(units).map(|(&part, unit)| u64::from(part) * unit).sum();
    // Slurm rounds up to whole minutes.
    Some((seconds > 0).then(|| Duration::from_mins(seconds.div_ceil(60))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_have_the_six_forms_of_the_manual() {
        let minutes = |text| time_limit(text).map(|limit| limit.map(|time| time.as_secs() / 60));
        for (text, expected) in [
            ("90", 90),
            ("2:01", 3),
            ("1:30:00", 90),
            ("1-2", 1560),
            ("1-2:03", 1563),
            ("1-0:0:1", 1441),
        ] {
            assert_eq!(minutes(text), Some(Some(expected)), "{text}");
        }
        assert_eq!(["0", "infinite", "UNLIMITED"].map(minutes), [Some(None); 3]);
        assert_eq!(["", "1h", "1:2:3:4", "n/a"].map(minutes), [None; 4]);
    }

    #[test]
    fn options_are_found_in_any_spelling() {
        let words = "-pa --part b --time-min=1 -t 5 --array=0-9%2 --comment x -A lab --mem=1G";
        let words: Vec<String> = words.split(' ').map(String::from).collect();
        let options = Options::new(&words);
        assert_eq!(options.value(PARTITION).as_deref(), Some("b"));
        assert_eq!(options.time().unwrap(), Some(Some(Duration::from_mins(5))));
        assert_eq!(options.throttle(), "%2");
        let kept: Vec<&str> = options.without(&FOR_TASKS_ONLY).map(String::as_str).collect();
        assert_eq!(kept.join(" "), "-pa --part b --comment x -A lab --mem=1G");
    }
}
