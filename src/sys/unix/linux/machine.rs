use std::{collections::HashSet, fs};

pub(crate) fn processor() -> Option<String> {
    let all = fs::read_to_string("/proc/cpuinfo").ok()?;
    let (_, model) =
        all.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'))?;
    Some(model.trim().into())
}

/// Those that this process may use. Two threads of one core slow each other down, and count as one.
pub(crate) fn physical_cores() -> Option<usize> {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let allowed = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:"));
    let siblings = |processor| {
        let file = format!("/sys/devices/system/cpu/cpu{processor}/topology/thread_siblings_list");
        fs::read_to_string(file).ok()
    };
    allowed.and_then(|list| distinct_cores(list, siblings))
}

/// How many cores the processors in a list such as `0-3,8` are on. One that is offline has no `core`.
fn distinct_cores(list: &str, core: impl Fn(usize) -> Option<String>) -> Option<usize> {
    let mut found = HashSet::new();
    for range in list.trim().split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        found.extend((first.parse().ok()?..=last.parse().ok()?).filter_map(&core));
    }
    Some(found.len()).filter(|&count| count > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_threads_of_a_core_count_once() {
        let core = |processor: usize| (processor < 8).then(|| (processor % 4).to_string());
        let counts = ["\t0-7", "0-63", "0,4", "0-1,4,6", "9"].map(|it| distinct_cores(it, core));
        assert_eq!(counts, [Some(4), Some(4), Some(1), Some(3), None]);
    }
}
