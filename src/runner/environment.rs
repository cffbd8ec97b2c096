//! This program and this machine.

use std::{collections::HashSet, fs, path::Path};

use anyhow::{Result, ensure};

use crate::{
    input::Bytes,
    record::{Build, Digest, Experiment, Machine, Manifest, Shard},
    search::memory,
};

/// The running program, even after its file has been replaced.
pub(super) const OWN_PROGRAM: &str = "/proc/self/exe";

pub(crate) fn new_manifest(
    experiment: Experiment,
    jobs: usize,
    shard: Option<Shard>,
) -> Result<Manifest> {
    let build = Build {
        version: env!("CARGO_PKG_VERSION").into(),
        compiler: env!("PUZZLEBENCH_COMPILER").into(),
        target: env!("PUZZLEBENCH_TARGET").into(),
        profile: env!("PUZZLEBENCH_PROFILE").into(),
        sha256: own_digest()?,
    };
    let (names, processors) =
        (rustix::system::uname(), fs::read_to_string("/proc/cpuinfo").unwrap_or_default());
    let model =
        processors.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    let machine = Machine {
        host: host(),
        system: format!(
            "{} {}",
            names.sysname().to_string_lossy(),
            names.release().to_string_lossy()
        ),
        processor: model.map_or(std::env::consts::ARCH, |(_, name)| name.trim()).into(),
        cores: cores(),
        memory_bytes: memory::machine_total(),
    };
    Ok(Manifest::new(experiment, build, machine, jobs, shard))
}

pub(super) fn own_digest() -> Result<Digest> {
    Digest::of_file(Path::new(OWN_PROGRAM))
}

/// Also false on a file system that is mounted `noexec`.
pub(super) fn can_start(program: &Path) -> bool {
    rustix::fs::access(program, rustix::fs::Access::EXEC_OK).is_ok()
}

pub(super) fn host() -> String {
    rustix::system::uname().nodename().to_string_lossy().into()
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Two threads of one core slow each other down, and so count as one.
fn physical_cores() -> usize {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let allowed = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:"));
    let siblings = |processor| {
        let file = format!("/sys/devices/system/cpu/cpu{processor}/topology/thread_siblings_list");
        fs::read_to_string(file).ok()
    };
    allowed.and_then(|list| distinct_cores(list, siblings)).unwrap_or(usize::MAX).min(cores())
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

pub(super) fn largest_memory_limit(experiment: &Experiment) -> Bytes {
    experiment.suites.iter().filter_map(|suite| suite.limits.memory).max().unwrap_or(Bytes(0))
}

/// The jobs that were asked for, or one a physical core as far as memory goes, checked against the machine.
pub(crate) fn choose_jobs(asked: Option<usize>, experiment: &Experiment) -> Result<usize> {
    let (each, total) =
        (largest_memory_limit(experiment), memory::machine_total().unwrap_or(Bytes(u64::MAX)));
    let room = usize::try_from(total.0 / each.0.max(1)).unwrap_or(usize::MAX);
    let jobs = asked.unwrap_or_else(|| physical_cores().min(room).max(1));
    ensure!(
        jobs <= room,
        "{jobs} job(s) with a memory limit of {each} each could take more than this machine's {total}; \
         lower --jobs or --memory-limit"
    );
    if jobs > cores() {
        eprintln!("warning: {jobs} jobs share {} cores, so times will be too long", cores());
    }
    Ok(jobs)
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
