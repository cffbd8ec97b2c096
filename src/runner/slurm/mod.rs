//! A batch as a Slurm job array.
//!
//! Each task does a shard and appends to a journal of its own under `slurm/`, so that no file has
//! two writers and a requeued task goes on where it was. A last job moves those results into the
//! folder's journal and reports. What is done is judged from the journals alone.

use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    batch::Batch,
    environment::largest_memory_limit,
    folder::{Folder, program_in},
    judge::memory_with_margin,
    named_files, role,
    workload::Workload,
};
use crate::{
    input::Bytes,
    puzzles::Registry,
    record::{Archive, JOURNAL, Journal, Manifest, Run, Shard, write_atomically},
    sys::interrupt::Interrupt,
};

const SUBFOLDER: &str = "slurm";
/// The jobs of the last submission, parted by commas.
const JOB_LIST: &str = "jobs";
/// Array indexes stay below Slurm's default `MaxArraySize`.
pub(crate) const MOST_TASKS: usize = 1000;
/// By default there are enough tasks that none can take much longer than this.
const TASK_SECONDS: u64 = 1800;
const FEWEST_TASKS: usize = 4;
/// For the runner itself, beside its solver.
const RUNNER_MEMORY: Bytes = Bytes::mib(256);

pub(crate) struct Submission {
    pub array_job: String,
    pub collect_job: String,
    pub tasks: usize,
    pub runs: usize,
}

/// Submits the tasks that have runs missing, and the job that follows them.
pub(crate) fn submit(
    folder: &Folder,
    tasks: Option<usize>,
    options: &[String],
) -> Result<Submission> {
    let (program, root) = (folder.startable_copy()?, std::path::absolute(&folder.path)?);
    let schedule = folder.manifest.schedule();
    let enough = Workload::of(&schedule).worst_case(1).as_secs().div_ceil(TASK_SECONDS) as usize;
    let count = tasks.unwrap_or(enough.clamp(FEWEST_TASKS, MOST_TASKS)).min(schedule.len());
    let missing_of = |index| -> Vec<Run> {
        task_shard(index, count)
            .select(&schedule)
            .into_iter()
            .filter(|run| !folder.has(&run.key()))
            .collect()
    };
    let needed: Vec<(usize, Vec<Run>)> = (0..count)
        .map(|index| (index, missing_of(index)))
        .filter(|(_, runs)| !runs.is_empty())
        .collect();
    let longest =
        needed.iter().map(|(_, runs)| Workload::of(runs).worst_case(1)).max().unwrap_or_default();
    let threads =
        folder.manifest.experiment.suites.iter().map(|suite| suite.threads).max().unwrap_or(1);
    let indexes: Vec<String> = needed.iter().map(|(index, _)| index.to_string()).collect();

    // Slurm does not make the folder for a log. The script takes its command as arguments, so no path is quoted.
    fs::create_dir_all(root.join(SUBFOLDER))?;
    let script = root.join(SUBFOLDER).join("job.sh");
    write_atomically(&script, &b"#!/bin/sh\nexec \"$@\"\n"[..], false)?;
    let sbatch = |defaults: &[String], fixed: String, role: &str| {
        let mut command = Command::new("sbatch");
        command
            .args(["--job-name=puzzlebench", "--open-mode=append", "--ntasks=1", "--chdir"])
            .arg(&root);
        command.args(defaults).args(options).args(["--parsable", &fixed]);
        command.args([&script, &program]).arg(role).arg(&root).arg(count.to_string());
        // It prints `id` or `id;cluster`.
        output_of(command)
            .map(|printed| printed.trim().split(';').next().unwrap_or_default().to_owned())
    };
    let mut defaults = vec![
        format!("--output={SUBFOLDER}/%A_%a.log"),
        format!("--cpus-per-task={threads}"),
        format!("--time={}", longest.as_secs().div_ceil(60) + 5),
    ];
    if !options.iter().any(|option| option.starts_with("--mem")) {
        defaults.push(format!("--mem={}M", task_mebibytes(&folder.manifest)));
    }
    let array_job =
        sbatch(&defaults, format!("--array={}", indexes.join(",")), role::CLUSTER_TASK)?;
    let note_jobs =
        |jobs: &str| write_atomically(&root.join(SUBFOLDER).join(JOB_LIST), jobs.as_bytes(), false);
    note_jobs(&array_job)?;
    let defaults = [format!("--output={SUBFOLDER}/%j-report.log"), "--time=30".into()];
    let collect_job =
        sbatch(&defaults, format!("--dependency=afterany:{array_job}"), role::CLUSTER_COLLECT)?;
    note_jobs(&format!("{array_job},{collect_job}"))?;
    Ok(Submission {
        array_job,
        collect_job,
        tasks: needed.len(),
        runs: needed.iter().map(|(_, runs)| runs.len()).sum(),
    })
}

fn task_shard(index: usize, count: usize) -> Shard {
    Shard { number: index + 1, count }
}

/// What a task asks for: its memory limit and a margin, or all that the largest node has.
fn task_mebibytes(manifest: &Manifest) -> u64 {
    let wanted = memory_with_margin(largest_memory_limit(&manifest.experiment))
        .0
        .saturating_add(RUNNER_MEMORY.0)
        >> 20;
    let mut sinfo = Command::new("sinfo");
    sinfo.args(["--noheader", "--Node", "--format=%m"]);
    let sizes = output_of(sinfo).unwrap_or_default();
    match sizes.lines().filter_map(|size| size.trim().parse().ok()).max() {
        Some(largest) if largest < wanted => {
            eprintln!(
                "warning: a task needs up to {wanted} MiB, but the largest node has {largest} MiB"
            );
            largest
        }
        _ => wanted,
    }
}

fn output_of(mut command: Command) -> Result<String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command
        .output()
        .with_context(|| format!("cannot start {name}; is Slurm installed here?"))?;
    ensure!(
        output.status.success(),
        "{name} failed: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

/// Refuses while jobs of the last submission are queued or running, as their runs would be done twice.
pub(crate) fn require_no_live_jobs(folder: &Path) -> Result<()> {
    let Ok(jobs) = fs::read_to_string(folder.join(SUBFOLDER).join(JOB_LIST)) else { return Ok(()) };
    let mut squeue = Command::new("squeue");
    squeue.args(["--noheader", "--format=%i", "--jobs", &jobs]);
    // It fails for jobs that Slurm has forgotten, and where there is no Slurm.
    if output_of(squeue).is_ok_and(|live| !live.trim().is_empty()) {
        bail!(
            "the Slurm jobs {jobs} are still at work on {}; wait for them, or scancel them",
            folder.display()
        );
    }
    Ok(())
}

/// Moves the results of all tasks into the folder's own journal.
pub(crate) fn collect(folder: &mut Folder) -> Result<()> {
    let entries = fs::read_dir(folder.path.join(SUBFOLDER)).into_iter().flatten().flatten();
    let mut journals: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    journals.retain(|path| path.extension().is_some_and(|ending| ending == "jsonl"));
    journals.sort();
    for path in journals {
        let _held = Journal::lock(&path)?
            .with_context(|| format!("a task is still writing {}", path.display()))?;
        Journal::read(&path, |entry| folder.adopt(entry))?;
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
    named_files::require_unchanged(&runs)?;
    let batch = Batch {
        registry,
        archive: &Archive::open(folder)?,
        program: &program_in(folder),
        interrupt,
    };
    batch.run(&runs, 1, &mut journal)
}
