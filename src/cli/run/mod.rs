mod forecast;

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use clap::Args;
use forecast::Forecast;

use super::{
    Exit,
    options::{ExperimentFlags, up_to},
    print,
    report::report_on,
};
use crate::{
    puzzles::Registry,
    record::{Archive, MANIFEST, Manifest, Shard},
    report::{Applied, check_spec},
    runner::{
        batch::Batch,
        checkout_of, choose_jobs,
        experiment::{self, Choices},
        folder::Folder,
        growth::{self, Retry},
        named_files, new_manifest, slurm,
    },
    search::{Limits, Status},
    sys::{interrupt::Interrupt, program::hand_over_to},
};

/// Run an experiment, check every answer, and write the report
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
        slurm: on_cluster,
        tasks,
        sbatch_options,
    } = arguments;
    let choices = Choices::from(flags);
    let jobs_for = |experiment: &_| if on_cluster { Ok(1) } else { choose_jobs(jobs, experiment) };
    let forecast = |path: &Path, manifest: &Manifest| {
        let mut forecast = Forecast::default();
        let missing = Folder::peek(path, manifest)?;
        missing.iter().for_each(|run| forecast.add(run, 1));
        forecast.print(jobs.map_or_else(|| jobs_for(&manifest.experiment), Ok)?)
    };
    let (mut folder, jobs) = if let Some(path) = resume {
        let limits = if retry.is_empty() { Limits::default() } else { choices.limits };
        ensure!(
            choices == Choices { limits, ..Choices::default() },
            "--resume keeps the batch's own limits and selections; --retry raises a limit"
        );
        let amended = |stored: &Manifest| {
            let manifest = if retry.is_empty() {
                stored.clone()
            } else {
                growth::retried(&path, stored, &retry, limits)?
            };
            anyhow::Ok(manifest.labelled(label.clone()))
        };
        if dry_run {
            return forecast(&path, &amended(&Manifest::read(&path)?)?);
        }
        let mut folder = settled(registry, Folder::resume(&path)?)?;
        let manifest = amended(&folder.manifest)?;
        let jobs = jobs_for(&manifest.experiment)?;
        folder.rewrite(manifest)?;
        (folder, jobs)
    } else {
        let name = experiment.unwrap_or("quick".into());
        let (experiment, archive) = experiment::load(registry, &name, &choices)?;
        let applied = Applied::of(registry, &experiment, Some(&archive));
        check_spec(registry, &experiment, &applied)?;
        for warning in applied.warnings {
            eprintln!("warning: {warning}");
        }
        // A dry run may be asking about another machine.
        let jobs = jobs.filter(|_| dry_run).map_or_else(|| jobs_for(&experiment), Ok)?;
        let mut manifest = new_manifest(experiment, jobs, shard)?.labelled(label);
        manifest.checkout = checkout_of(&Path::new(".").join(&name).with_file_name(""));
        match out {
            Some(out) if extend && out.join(MANIFEST).exists() => {
                if dry_run {
                    return forecast(
                        &out,
                        &growth::extended(&out, &Manifest::read(&out)?, &manifest)?,
                    );
                }
                let mut folder = settled(registry, Folder::resume(&out)?)?;
                let manifest = growth::extended(&out, &folder.manifest, &manifest)?;
                let jobs = jobs_for(&manifest.experiment)?;
                // The instances go first: an archive may hold more than its manifest names.
                if manifest.experiment.instances != folder.manifest.experiment.instances {
                    Archive::gathered(
                        &manifest.experiment.instances,
                        [&archive, &Archive::open(&out)?],
                    )?
                    .copy_to(&out)?;
                }
                folder.rewrite(manifest)?;
                (folder, jobs)
            }
            _ if dry_run => return Forecast::of(&manifest).print(jobs),
            Some(out) => (settled(registry, Folder::start(&out, &manifest, &archive)?)?, jobs),
            None => (settled(registry, Folder::start_dated(&manifest, &archive)?)?, jobs),
        }
    };
    unwatch.iter().try_for_each(|file| folder.unwatch(file))?;
    let (missing, _) = folder.missing();
    if missing.is_empty() {
        return finish(registry, folder);
    }
    named_files::require_unchanged(&missing)?;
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
        return Ok(Exit::Done);
    }
    run_here(registry, folder, jobs)
}

/// The folder once its report is known to have a place, and all that a cluster did is in its journal.
fn settled(registry: &Registry, mut folder: Folder) -> Result<Folder> {
    super::report::check_folder_of(registry, &folder)?;
    slurm::require_no_live_jobs(&folder.path)?;
    slurm::collect(&mut folder)?;
    Ok(folder)
}

/// Lets the build that began the batch finish it.
fn hand_over(folder: Folder) -> Result<Exit> {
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
    let (program, archive) = (folder.program_for_workers()?, Archive::open(&path)?);
    let (runs, journal) = folder.missing();
    let done = if runs.len() < planned {
        format!(" ({} are done already)", planned - runs.len())
    } else {
        String::new()
    };
    eprintln!("{} runs{done}, {jobs} at a time, into {}", runs.len(), path.display());
    let advice = format!("to go on, repeat the command or use `run --resume {}`", path.display());
    let batch = Batch { registry, archive: &archive, program: &program, interrupt: &interrupt };
    if let Err(error) = batch.run(&runs, jobs, journal) {
        anyhow::bail!("{error:#}\nThe finished runs are kept; {advice}");
    }
    let exit = finish(registry, folder)?;
    let Some(interruption) = interrupt.received() else { return Ok(exit) };
    eprintln!("interrupted; {advice}");
    Ok(Exit::Interrupted(interruption))
}

/// Writes the report while the folder is still locked.
pub(super) fn finish(registry: &Registry, folder: Folder) -> Result<Exit> {
    let results = report_on(registry, &folder.path)?;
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
    finish(registry, folder)
}
