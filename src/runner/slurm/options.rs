//! The user's options for `sbatch`, as far as they must be understood. See sbatch(1).

use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::syntax::{Given, parse};

#[derive(Clone, Copy)]
pub(super) struct Flag {
    name: &'static str,
    /// The environment variable that `sbatch` reads in its place.
    pub variable: &'static str,
}

const fn flag(name: &'static str, variable: &'static str) -> Flag {
    Flag { name, variable }
}

pub(super) const ARRAY: Flag = flag("array", "SBATCH_ARRAY_INX");
pub(super) const CLUSTERS: Flag = flag("clusters", "SBATCH_CLUSTERS");
pub(super) const PARTITION: Flag = flag("partition", "SBATCH_PARTITION");
pub(super) const WAIT: Flag = flag("wait", "SBATCH_WAIT");
const TIME: Flag = flag("time", "SBATCH_TIMELIMIT");
const MEMORY: [Flag; 3] = [
    flag("mem", "SBATCH_MEM_PER_NODE"),
    flag("mem-per-cpu", "SBATCH_MEM_PER_CPU"),
    flag("mem-per-gpu", "SBATCH_MEM_PER_GPU"),
];

/// `sbatch` must print the job's id and return at once, so it never gets these.
const WITHHELD: [Flag; 2] = [WAIT, flag("quiet", "")];

/// What says how the tasks are to run, and is wrong for the one small job that follows them.
pub(super) const FOR_TASKS_ONLY: [Flag; 13] = [
    ARRAY,
    CLUSTERS,
    TIME,
    flag("time-min", ""),
    flag("cpus-per-task", ""),
    flag("dependency", ""),
    flag("exclusive", "SBATCH_EXCLUSIVE"),
    flag("nodes", ""),
    flag("ntasks", ""),
    flag("output", "SBATCH_OUTPUT"),
    flag("error", "SBATCH_ERROR"),
    flag("hold", ""),
    flag("signal", "SBATCH_SIGNAL"),
];

pub(super) struct Options(Vec<Given>);

impl Options {
    /// Refuses the options with which `sbatch` would not run the batch.
    pub fn new(words: &[String]) -> Result<Self> {
        let given = parse(words)?;
        for name in given.iter().filter_map(|option| option.name) {
            let reason = match name {
                "help" | "usage" | "version" => "it submits nothing",
                "test-only" => "it submits nothing; `run --dry-run` tells the size of the batch",
                "wrap" => "it replaces the job's script",
                "chdir" => "the jobs keep their logs in the results folder",
                _ => continue,
            };
            bail!("sbatch's --{name} cannot be used here: {reason}");
        }
        Ok(Self(given))
    }

    fn last(&self, flag: Flag) -> Option<&Given> {
        self.0.iter().rfind(|option| option.name == Some(flag.name))
    }

    /// The last one counts, and the environment only if there is none.
    pub fn value(&self, flag: Flag) -> Option<String> {
        let given = self.last(flag).and_then(|option| option.value.clone());
        given.or_else(|| std::env::var(flag.variable).ok())
    }

    /// Whether the user wants the command to return only when the jobs have ended.
    pub fn waits(&self) -> bool {
        // These are the values by which a variable turns a switch on.
        let is_on = |text: String| {
            text.is_empty()
                || text.eq_ignore_ascii_case("yes")
                || text.parse().is_ok_and(|number: i64| number != 0)
        };
        self.last(WAIT).is_some() || std::env::var(WAIT.variable).is_ok_and(is_on)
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

    /// The words to pass on, less these options.
    pub fn without(&self, flags: &[Flag]) -> impl Iterator<Item = &String> {
        let is_kept = |option: &&Given| {
            flags.iter().chain(&WITHHELD).all(|flag| option.name != Some(flag.name))
        };
        self.0.iter().filter(is_kept).flat_map(|option| &option.words)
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

    fn read(line: &str) -> Result<Options> {
        Options::new(&Vec::from_iter(line.split(' ').map(String::from)))
    }

    #[test]
    fn only_wait_and_quiet_are_withheld() {
        for (line, passed_on, waits) in [
            ("--wait --quiet", "", true),
            ("--qui -W -v", "-v", true),
            ("-HQWpshort", "-H -pshort", true),
            ("-Qp Web", "-p Web", false),
            ("--comment -W -JQW --wait-all-nodes 1", "--comment -W -JQW --wait-all-nodes 1", false),
            ("--of-a-plugin 3 --another -Q --nice", "--of-a-plugin 3 --another --nice", false),
        ] {
            let options = read(line).unwrap();
            assert_eq!(Vec::from_iter(options.without(&[]).cloned()).join(" "), passed_on);
            assert_eq!(options.last(WAIT).is_some(), waits, "{line}");
        }
    }

    #[test]
    fn what_would_not_run_the_batch_is_refused() {
        let lines =
            "--test-only,--te,-h,-vV,--usa,--vers,--wr=ls,-D /,job.sh,--hold 1,-H : -H,--,-p";
        lines.split(',').for_each(|line| assert!(read(line).is_err(), "{line}"));
    }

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
        let options = read(words).unwrap();
        assert_eq!(options.value(PARTITION).as_deref(), Some("b"));
        assert_eq!(options.time().unwrap(), Some(Some(Duration::from_mins(5))));
        assert_eq!(options.throttle(), "%2");
        let kept: Vec<&str> = options.without(&FOR_TASKS_ONLY).map(String::as_str).collect();
        assert_eq!(kept.join(" "), "-pa --part b --comment x -A lab --mem=1G");
    }
}
