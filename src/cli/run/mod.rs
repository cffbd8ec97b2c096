//! `run`: opens a batch, does its missing runs and writes the report.

mod forecast;
mod opening;

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use clap::Args;
use opening::Opening;

use super::{
    experiment_flags::ExperimentFlags,
    report::{print_summary, report_on},
};
use crate::{
    command::{Exit, print, up_to},
    domain::Registry,
    record::{Archive, Shard},
    runner::{batch::Batch, code::Scanner, folder::Folder, growth::Retry, slurm},
    search::Status,
    sys::{
        interrupt::Interrupt,
        program::{hand_over_to, require_linux},
    },
};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  puzzlebench run\n  puzzlebench run --corpus my-levels --algorithm bfs --algorithm astar --time-limit 30s"
)]
pub(super) struct Arguments {
    /// quick (the default), ci, all, a TOML file, or the manifest.json of a batch to repeat
    experiment: Option<PathBuf>,
    /// The results folder [default: a dated one under results/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Runs at a time [default: one job a physical core, as far as memory goes]
    #[arg(long, value_name = "N", value_parser = up_to(4096))]
    jobs: Option<usize>,
    #[command(flatten)]
    flags: ExperimentFlags,
    /// Only say how many runs there are and how long they can take
    #[arg(long)]
    dry_run: bool,
    /// Finish the batch in this folder, with its own build, limits and instances
    #[arg(long, value_name = "DIR", conflicts_with_all = ["experiment", "out", "shard"])]
    resume: Option<PathBuf>,
    /// Add to the batch in --out the runs that it lacks, whichever build began it
    #[arg(long, requires = "out", conflicts_with_all = ["shard", "resume"])]
    extend: bool,
    /// With --resume, repeat the runs that ended so, under the higher limit that you give (may repeat)
    #[arg(long, value_name = "STATUS", requires = "resume", value_delimiter = ',')]
    retry: Vec<Retry>,
    /// A note for the batch, which the report and the trend show
    #[arg(long, value_name = "TEXT")]
    label: Option<String>,
    /// Go on although this file has changed, such as a log that an outside command names (may repeat)
    #[arg(long, value_name = "FILE", requires = "resume")]
    unwatch: Vec<PathBuf>,
    /// Do only part I of N, for `merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Submit the runs that are missing to Slurm
    #[arg(long, conflicts_with = "jobs")]
    slurm: bool,
    /// The number of tasks in the job array
    #[arg(long, value_name = "N", requires = "slurm", value_parser = up_to(slurm::MOST_TASKS))]
    tasks: Option<usize>,
    /// Options for sbatch
    #[arg(last = true, requires = "slurm")]
    sbatch_options: Vec<String>,
}

pub(super) fn run(registry: &Registry, arguments: Arguments) -> Result<Exit> {
    let Arguments {
        experiment,
        out,
        jobs,
        flags,
        dry_run,
        resume,
        extend,
        retry,
        label,
        unwatch,
        shard,
        ..
    } = arguments;
    let Arguments { slurm: on_cluster, tasks, sbatch_options, .. } = arguments;
    if on_cluster {
        require_linux(
            "Slurm",
            "submit from the cluster's login node, or divide the batch with --shard",
        )?;
    }
    let opening = Opening { registry, choices: flags.into(), jobs, on_cluster, dry_run, label };
    let opened = match resume {
        Some(path) => opening.resume(&path, &retry, &unwatch)?,
        None => {
            opening.start(&experiment.unwrap_or("quick".into()), out.as_deref(), shard, extend)?
        }
    };
    let Some((folder, jobs)) = opened else { return Ok(Exit::Done) };
    let missing = folder.missing_runs();
    if missing.is_empty() {
        let reused = folder.manifest.schedule().len();
        return finish(registry, folder, Some(reused));
    }
    Scanner::require_unchanged(&folder.manifest, missing.iter().map(|run| run.solver))?;
    drop(missing);
    if !folder.is_own_build()? {
        return hand_over(folder);
    } else if on_cluster {
        let sent = slurm::submit(&folder, tasks, &sbatch_options)?;
        print(format!(
            "submitted {} runs in {} tasks as job {}",
            sent.runs, sent.tasks, sent.array_job
        ))?;
        print(format!(
            "job {} will then write {}",
            sent.collect_job,
            folder.path.join(crate::report::PAGE).display()
        ))?;
        if sent.is_awaited {
            return finish(registry, sent.await_results(folder)?, None);
        }
        return Ok(Exit::Done);
    }
    run_here(registry, folder, jobs)
}

/// Lets the build that began the batch finish it.
fn hand_over(folder: Folder) -> Result<Exit> {
    let begun_on = &folder.manifest.build.target;
    let system = |target: &str| ["linux", "darwin", "windows"].map(|name| target.contains(name));
    ensure!(
        system(begun_on) == system(env!("PUZZLEBENCH_TARGET")),
        "{0} was begun on another system, {begun_on}, so its copy of the program does not run here; \
         finish it there, or let this build do the rest with `run --resume {0} --retry crashed`",
        folder.path.display()
    );
    let program = folder.startable_copy()?;
    drop(folder);
    eprintln!("handing over to the build that began this batch");
    let (mut given, mut command) = (std::env::args_os().skip(1), Command::new(&program));
    // These have done their work, and that build may not know them.
    let spent = ["--unwatch", "--label"];
    while let Some(word) = given.next() {
        if spent.iter().any(|flag| word == *flag) {
            given.next();
        } else if !spent.iter().any(|flag| word.to_string_lossy().starts_with(&format!("{flag}=")))
        {
            command.arg(word);
        }
    }
    Err(hand_over_to(&mut command)).context("cannot start it")
}

fn run_here(registry: &Registry, mut folder: Folder, jobs: usize) -> Result<Exit> {
    let (interrupt, path, planned) =
        (Interrupt::listen()?, folder.path.clone(), folder.manifest.schedule().len());
    let _awake = crate::sys::Awake::keep();
    let (program, archive) = (folder.program_for_workers()?, Archive::open(&path)?);
    let (runs, journal) = folder.missing();
    let reused = planned - runs.len();
    let done = if reused > 0 { format!(" ({reused} are done already)") } else { String::new() };
    eprintln!("{} runs{done}, {jobs} at a time, into {}", runs.len(), path.display());
    let advice = format!("to go on, repeat the command or use `run --resume {}`", path.display());
    let batch = Batch { registry, archive: &archive, program: &program, interrupt: &interrupt };
    if let Err(error) = batch.run(&runs, jobs, journal) {
        anyhow::bail!("{error:#}\nThe finished runs are kept; {advice}");
    }
    let exit = finish(registry, folder, Some(reused))?;
    let Some(interruption) = interrupt.received() else { return Ok(exit) };
    eprintln!("interrupted; {advice}");
    Ok(Exit::Interrupted(interruption))
}

/// Writes the report while the folder is still locked. `reused` runs were done before this command.
pub(super) fn finish(registry: &Registry, folder: Folder, reused: Option<usize>) -> Result<Exit> {
    let (results, summary) = report_on(registry, &folder.path)?;
    let work = reused.map(|reused| match results.rows.len().saturating_sub(reused) {
        0 if results.missing.is_empty() => {
            format!("No run was needed: did 0, and reused {reused}.\n")
        }
        done => format!("Runs: did {done}, and reused {reused}.\n"),
    });
    print_summary(&(summary + &work.unwrap_or_default()), &folder.path)?;
    if results.missing.is_empty() {
        folder.discard_program();
        let unread = results.rows.iter().filter(|row| row.result.status == Status::BadInput);
        ensure!(
            results.rows.is_empty() || unread.count() < results.rows.len(),
            "no instance could be read; {}",
            results.rows[0].result.detail.as_deref().unwrap_or_default()
        );
    }
    Ok(Exit::done_if(!results.has_faults()))
}

/// The job that follows a cluster's tasks.
pub(super) fn collect(registry: &Registry, arguments: &[OsString]) -> Result<Exit> {
    let mut folder =
        Folder::resume_patiently(Path::new(arguments.first().context("no folder to collect")?))?;
    slurm::collect(&mut folder)?;
    finish(registry, folder, None)
}
