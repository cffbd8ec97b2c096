//! This program and this machine.

use std::path::Path;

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
        (rustix::system::uname(), std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default());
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

pub(super) fn largest_memory_limit(experiment: &Experiment) -> Bytes {
    experiment.suites.iter().filter_map(|suite| suite.limits.memory).max().unwrap_or(Bytes(0))
}

/// The jobs that were asked for, or one a core as far as memory goes, checked against the machine.
pub(crate) fn choose_jobs(asked: Option<usize>, experiment: &Experiment) -> Result<usize> {
    let (each, total) =
        (largest_memory_limit(experiment), memory::machine_total().unwrap_or(Bytes(u64::MAX)));
    let room = usize::try_from(total.0 / each.0.max(1)).unwrap_or(usize::MAX);
    let jobs = asked.unwrap_or(cores().min(room).max(1));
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
