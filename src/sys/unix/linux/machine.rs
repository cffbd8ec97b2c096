//! Reads the processor's name and its number of physical cores from `/proc` and `/sys`.

use std::{collections::HashSet, fs};

pub(crate) fn processor() -> Option<String> {
    let all = fs::read_to_string("/proc/cpuinfo").ok()?;
    let (_, model) =
        all.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'))?;
    Some(model.trim().into())
}

/// Counts the cores that this process may use. On a hybrid Intel processor only the fast kind
/// counts, since runs on the others take longer. Two threads of one core count as one.
pub(crate) fn physical_cores() -> Option<usize> {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let allowed = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:"))?;
    let fast = fs::read_to_string("/sys/devices/cpu_core/cpus").unwrap_or_default();
    distinct_cores(allowed, &fast, |processor| {
        let file = format!("/sys/devices/system/cpu/cpu{processor}/topology/thread_siblings_list");
        fs::read_to_string(file).ok()
    })
}

/// The processors in a list such as `0-3,8`.
fn processors_in(list: &str) -> HashSet<usize> {
    let ranges = list.trim().split(',').filter_map(|range| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        Some(first.parse().ok()?..=last.parse().ok()?)
    });
    ranges.flatten().collect()
}

/// How many cores the allowed processors are on: the fast ones, if there are any. One that is offline
/// has no `core`.
fn distinct_cores(
    allowed: &str,
    fast: &str,
    core: impl Fn(usize) -> Option<String>,
) -> Option<usize> {
    let allowed = processors_in(allowed);
    let count = |processors: HashSet<usize>| {
        processors.into_iter().filter_map(&core).collect::<HashSet<_>>().len()
    };
    [&allowed & &processors_in(fast), allowed].into_iter().map(count).find(|&count| count > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_threads_of_a_core_count_once() {
        let core = |processor: usize| (processor < 8).then(|| (processor % 4).to_string());
        let counts =
            ["\t0-7", "0-63", "0,4", "0-1,4,6", "9"].map(|it| distinct_cores(it, "", core));
        assert_eq!(counts, [Some(4), Some(4), Some(1), Some(3), None]);
    }

    #[test]
    fn slow_cores_count_only_where_there_are_no_fast_ones() {
        let core = |processor: usize| Some(processor.to_string());
        let counts = ["0-9", "1-9", "4-9"].map(|it| distinct_cores(it, "0-1\n", core));
        assert_eq!(counts, [Some(2), Some(1), Some(6)]);
    }
}
