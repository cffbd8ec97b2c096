//! This program and this machine.

use std::{collections::BTreeSet, path::Path, process::Command, sync::LazyLock};

use anyhow::{Result, ensure};

use crate::{
    input::Bytes,
    record::{
        Build, Checkout, Digest, Experiment, Machine, MachineKind, Manifest, Shard, StoredPath,
    },
    sys::{
        machine::{self, cores},
        memory, program,
    },
};

pub(crate) fn new_manifest(
    experiment: Experiment,
    jobs: usize,
    shard: Option<Shard>,
) -> Result<Manifest> {
    let machine = Machine {
        host: machine::host(),
        home: std::env::home_dir().map(StoredPath),
        system: machine::system(),
        processor: processor(),
        cores: cores(),
        memory_bytes: memory::machine_total(),
    };
    Ok(Manifest::new(experiment, own_build()?, machine, jobs, shard))
}

fn processor() -> String {
    machine::processor().unwrap_or(std::env::consts::ARCH.into())
}

pub(super) fn machine_kind() -> MachineKind {
    // Reading the processor's name can take longer than a run, and a tuning asks often.
    static KIND: LazyLock<MachineKind> =
        LazyLock::new(|| MachineKind::new(&processor(), &machine::system()));
    KIND.clone()
}

pub(super) fn own_build() -> Result<Build> {
    Ok(Build {
        version: env!("CARGO_PKG_VERSION").into(),
        compiler: env!("PUZZLEBENCH_COMPILER").into(),
        target: env!("PUZZLEBENCH_TARGET").into(),
        profile: env!("PUZZLEBENCH_PROFILE").into(),
        sha256: own_digest()?,
    })
}

/// What git prints in `folder`. There is nothing without git, or outside a repository.
fn git(folder: &Path, arguments: &[&str]) -> Option<String> {
    let has_repository = |folder: &Path| folder.join(".git").exists();
    if std::env::var_os("GIT_DIR").is_none()
        && !folder.canonicalize().ok()?.ancestors().any(has_repository)
    {
        return None;
    }
    let program = program::find("git", &std::env::current_dir().ok()?)
        .filter(|git| program::is_installed(git))?;
    let mut git = Command::new(&program);
    let output =
        git.arg("--no-optional-locks").args(arguments).current_dir(folder).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// The commit of the repository that `folder` is in.
pub(crate) fn checkout_of(folder: &Path) -> Option<Checkout> {
    // Results are usually untracked files of the checkout, and must not make it dirty.
    let changes = git(folder, &["status", "--porcelain", "--untracked-files=no"])?;
    let commit = git(folder, &["rev-parse", "--verify", "HEAD"])?;
    Some(Checkout { commit, dirty: !changes.is_empty() })
}

/// Those of `commits` that the repository at `folder` has, with every ancestor before its descendants.
pub(crate) fn order_of_commits(folder: &Path, commits: &BTreeSet<&str>) -> Vec<String> {
    // They are read from files, and must not pass for options.
    let hashes =
        commits.iter().copied().filter(|it| it.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let arguments =
        ["rev-list", "--ignore-missing", "--date-order", "--reverse"].into_iter().chain(hashes);
    let history = git(folder, &Vec::from_iter(arguments)).unwrap_or_default();
    history.lines().filter(|line| commits.contains(line)).map(String::from).collect()
}

pub(super) fn own_digest() -> Result<Digest> {
    Digest::of_file(program::own())
}

pub(super) fn largest_memory_limit(experiment: &Experiment) -> Bytes {
    experiment.suites.iter().filter_map(|suite| suite.limits.memory).max().unwrap_or(Bytes(0))
}

/// The jobs that were asked for, or one a physical core as far as memory goes, checked against the machine.
pub(crate) fn choose_jobs(asked: Option<usize>, experiment: &Experiment) -> Result<usize> {
    let (each, total) =
        (largest_memory_limit(experiment), memory::machine_total().unwrap_or(Bytes(u64::MAX)));
    let room = usize::try_from(total.0 / each.0.max(1)).unwrap_or(usize::MAX);
    let jobs = asked.unwrap_or_else(|| {
        machine::physical_cores()
            .unwrap_or(usize::MAX)
            .min(cores())
            .min(jobs_beside_system(total, each))
    });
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

/// How many jobs fit if an eighth of the memory, or 4 GiB at most, is left to the system.
fn jobs_beside_system(total: Bytes, each: Bytes) -> usize {
    let free = total.0 - (total.0 / 8).min(Bytes::mib(4096).0);
    usize::try_from(free / each.0.max(1)).unwrap_or(usize::MAX).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_jobs_never_fill_the_memory() {
        let jobs = |gib: u64| jobs_beside_system(Bytes::mib(gib << 10), Bytes::mib(2048));
        assert_eq!([2, 4, 8, 16, 256].map(jobs), [1, 1, 3, 7, 126]);
    }
}
