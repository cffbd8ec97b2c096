//! A batch as a Slurm job array.
//!
//! Each task does a shard and appends to a journal of its own under `slurm/`, so that no file has
//! two writers and a requeued task goes on where it was. A last job moves those results into the
//! folder's journal and reports. What is done is judged from the journals alone.

mod cluster;
mod options;
mod sizing;
mod syntax;

use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};

use cluster::{JobId, Partition, submitted};
use options::{FOR_TASKS_ONLY, Options};
pub(crate) use sizing::MOST_TASKS;
use sizing::task_shard;

use super::{
    batch::Batch,
    environment::largest_memory_limit,
    folder::{Folder, program_in},
    judge::memory_with_margin,
    role,
};
use crate::{
    domain::Registry,
    input::{Bytes, describe_duration},
    record::{Archive, Entry, JOURNAL, Journal, Manifest, write_atomically},
    sort::Sort,
    sys::interrupt::Interrupt,
};

const SUBFOLDER: &str = "slurm";
/// The jobs of the last submission, separated by commas.
const JOB_LIST: &str = "jobs";
/// For the job that collects the results and writes the report.
const COLLECTING: Duration = Duration::from_mins(30);
/// For the runner itself, beside its solver.
const RUNNER_MEMORY: Bytes = Bytes::mib(256);

pub(crate) struct Submission {
    pub array_job: JobId,
    pub collect_job: JobId,
    pub tasks: usize,
    pub runs: usize,
    /// The user gave sbatch's `--wait`.
    pub is_awaited: bool,
}

impl Submission {
    /// Unlocks the folder for the collector, and takes it up again when the jobs have ended.
    pub fn await_results(&self, folder: Folder) -> Result<Folder> {
        let path = folder.path.clone();
        drop(folder);
        let advice = format!("`run --resume {} --slurm` goes on", path.display());
        for job in [&self.array_job, &self.collect_job] {
            job.await_end().with_context(|| {
                format!("cannot wait for job {job}; when it has ended, {advice}")
            })?;
        }
        let mut folder = Folder::resume(&path)?;
        // The collector may have been cancelled.
        collect(&mut folder)?;
        let missing = folder.missing().0.len();
        ensure!(missing == 0, "the jobs have ended with {missing} runs missing; {advice}");
        Ok(folder)
    }
}

/// Submits the tasks that have runs missing, and the job that follows them.
pub(crate) fn submit(
    folder: &Folder,
    asked: Option<usize>,
    words: &[String],
) -> Result<Submission> {
    let (program, root) = (folder.startable_copy()?, std::path::absolute(&folder.path)?);
    let options = Options::new(words)?;
    let (partition, own_time) = (Partition::chosen_by(&options), options.time()?);
    if let (Some(allowed), Some(time)) = (partition.longest, own_time) {
        ensure!(
            time.is_some_and(|time| time <= allowed),
            "--time is above the partition's limit of {}, so the tasks would never start",
            describe_duration(allowed)
        );
    }
    let schedule: Vec<_> =
        folder.manifest.schedule().into_iter().map(|run| (run, !folder.has(&run.key()))).collect();
    let tasks = match own_time {
        // A user who gives sbatch a time may know that the runs seldom reach their limits.
        Some(time) => sizing::tasks(&schedule, asked, time)
            .or_else(|_| sizing::tasks(&schedule, asked, None))?,
        None => sizing::tasks(&schedule, asked, partition.longest)?,
    };

    // Slurm does not make the folder for a log. The script takes its command as arguments, so no path is quoted.
    fs::create_dir_all(root.join(SUBFOLDER))?;
    let script = root.join(SUBFOLDER).join("job.sh");
    write_atomically(&script, &b"#!/bin/sh\nexec \"$@\"\n"[..], false)?;
    let sbatch = |own: Vec<String>, role: &str| {
        let mut command = Command::new("sbatch");
        command
            .env_remove(options::WAIT.variable)
            .args(["--job-name=puzzlebench", "--open-mode=append", "--ntasks=1", "--chdir"])
            .arg(&root);
        command
            .args(own)
            .arg("--parsable")
            .args([&script, &program])
            .arg(role)
            .arg(&root)
            .arg(tasks.count.to_string());
        command
    };
    let minutes = |time: Duration| format!("--time={}", time.as_secs().div_ceil(60));
    let note_jobs = |jobs: String| {
        write_atomically(&root.join(SUBFOLDER).join(JOB_LIST), jobs.as_bytes(), false)
    };

    let threads =
        folder.manifest.experiment.suites.iter().map(|suite| suite.threads).max().unwrap_or(1);
    let mut own =
        vec![format!("--output={SUBFOLDER}/%A_%a.log"), format!("--cpus-per-task={threads}")];
    own.extend(own_time.is_none().then(|| minutes(tasks.time)));
    own.extend(
        (!options.has_memory())
            .then(|| format!("--mem={}M", task_mebibytes(&folder.manifest, &partition))),
    );
    own.extend(options.without(&[options::ARRAY]).cloned());
    let indexes: Vec<String> = tasks.needed.iter().map(usize::to_string).collect();
    own.push(format!("--array={}{}", indexes.join(","), options.throttle()));
    let array_job = submitted(sbatch(own, role::CLUSTER_TASK))?;
    note_jobs(array_job.to_string())?;

    let time = partition.longest.map_or(COLLECTING, |allowed| allowed.min(COLLECTING));
    let mut own = vec![format!("--output={SUBFOLDER}/%j-report.log"), minutes(time)];
    own.extend(options.without(&FOR_TASKS_ONLY).cloned().chain(array_job.cluster_option()));
    own.push(format!("--dependency=afterany:{}", array_job.number));
    let mut collector = sbatch(own, role::CLUSTER_COLLECT);
    for flag in FOR_TASKS_ONLY.iter().filter(|flag| !flag.variable.is_empty()) {
        collector.env_remove(flag.variable);
    }
    let collect_job = submitted(collector).with_context(|| {
        format!(
            "the tasks are submitted as job {array_job}, but not the job that collects their results. When they \
             have ended, `run --resume {} --slurm` collects them and writes the report",
            folder.path.display()
        )
    })?;
    note_jobs(format!("{array_job},{collect_job}"))?;
    Ok(Submission {
        array_job,
        collect_job,
        tasks: tasks.needed.len(),
        runs: tasks.runs,
        is_awaited: options.waits(),
    })
}

/// What a task asks for: its memory limit and a margin, or all that the largest node has.
fn task_mebibytes(manifest: &Manifest, partition: &Partition) -> u64 {
    let wanted = memory_with_margin(largest_memory_limit(&manifest.experiment))
        .0
        .saturating_add(RUNNER_MEMORY.0)
        >> 20;
    let Some(largest) = partition.largest_node_mebibytes.filter(|&largest| largest < wanted) else {
        return wanted;
    };
    eprintln!("warning: a task needs up to {wanted} MiB, but the largest node has {largest} MiB");
    largest
}

/// Refuses while jobs of the last submission are queued or running, as their runs would be done twice.
pub(crate) fn require_no_live_jobs(folder: &Path) -> Result<()> {
    match live_jobs(folder)? {
        Some(jobs) => bail!(
            "the Slurm jobs {jobs} are still at work on {}; wait for them, or scancel them",
            folder.display()
        ),
        None => Ok(()),
    }
}

/// The jobs of the last submission, if any of them is queued or running.
pub(crate) fn live_jobs(folder: &Path) -> Result<Option<String>> {
    let list = folder.join(SUBFOLDER).join(JOB_LIST);
    let Ok(jobs) = fs::read_to_string(&list) else { return Ok(None) };
    for job in jobs.split(',') {
        let is_live = job.parse().and_then(|job: JobId| job.is_live()).with_context(|| {
            format!("cannot tell whether the Slurm jobs {jobs} have ended; try again, or remove {} if they have", list.display())
        })?;
        match is_live {
            Some(true) => return Ok(Some(jobs)),
            Some(false) => {}
            None => {
                eprintln!(
                    "warning: there is no squeue here, so the Slurm jobs {jobs} are taken to have ended"
                );
                break;
            }
        }
    }
    Ok(None)
}

/// The journals that tasks have written, and that are not yet collected.
pub(crate) fn task_journals(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder.join(SUBFOLDER)).into_iter().flatten().flatten();
    let mut journals: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    journals.retain(|path| path.extension().is_some_and(|ending| ending == "jsonl"));
    journals.order_by(Ord::cmp);
    journals
}

/// Moves the results of all tasks into the folder's own journal.
pub(crate) fn collect(folder: &mut Folder) -> Result<()> {
    for path in task_journals(&folder.path) {
        let _held = Journal::lock(&path)?
            .with_context(|| format!("a task is still writing {}", path.display()))?;
        Entry::read_all(&path, |entry| folder.adopt(entry))?;
        folder.journal.sync()?;
        fs::remove_file(&path)?;
    }
    Ok(())
}

/// Does one task of the array. The arguments are the folder and the number of tasks.
pub(crate) fn run_task(
    registry: &Registry,
    arguments: &[OsString],
    interrupt: &Interrupt,
) -> Result<()> {
    let [folder, count] = arguments else { bail!("a task takes a folder and the number of tasks") };
    let (folder, count) = (Path::new(folder), count.to_string_lossy().parse()?);
    let index: usize =
        std::env::var("SLURM_ARRAY_TASK_ID").context("this is no task of a job array")?.parse()?;
    ensure!(index < count, "there is no task {index} of {count}");
    let manifest = Manifest::read(folder)?;
    let own = folder.join(SUBFOLDER).join(format!("task-{index}.jsonl"));
    let mut journal =
        Journal::lock(&own)?.with_context(|| format!("task {index} is running already"))?;
    let mut done = journal.recover(&manifest)?;
    let mut runs = task_shard(index, count).select(&manifest.schedule());
    Journal::note_done(&folder.join(JOURNAL), &manifest, &mut done)?;
    runs.retain(|run| !done.contains(&run.key()));
    super::code::Scanner::require_unchanged(&manifest, runs.iter().map(|run| run.solver))?;
    let batch = Batch {
        registry,
        archive: &Archive::open(folder)?,
        program: &program_in(folder),
        interrupt,
    };
    batch.run(&runs, 1, &mut journal)
}
