//! From the command line to the locked folder whose missing runs are to be done.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};

use super::forecast::Forecast;
use crate::{
    analysis::IgnoredSettings,
    cli::report::check_folder_of,
    domain::Registry,
    record::{Archive, Build, Experiment, External, MANIFEST, Manifest, Run, Shard},
    report::check_spec,
    runner::{
        batch::Batch,
        checkout_of, choose_jobs,
        code::{self, Scanner},
        defaults,
        experiment::{self, choices::Choices},
        folder::Folder,
        growth::{self, Retry},
        new_manifest, slurm, spot_check,
    },
    search::Limits,
    sys::{interrupt::Interrupt, program},
};

pub(super) struct Opening<'a> {
    pub registry: &'a Registry,
    pub choices: Choices,
    pub jobs: Option<usize>,
    pub on_cluster: bool,
    pub dry_run: bool,
    pub label: Option<String>,
}

/// The folder and the number of jobs, or nothing after a dry run.
type Opened = Option<(Folder, usize)>;

impl Opening<'_> {
    pub fn start(
        &self,
        name: &Path,
        out: Option<&Path>,
        shard: Option<Shard>,
        extend: bool,
    ) -> Result<Opened> {
        let (mut experiment, archive) = experiment::load(self.registry, name, &self.choices)?;
        let ignored = IgnoredSettings::of(self.registry, &experiment, Some(&archive));
        match check_spec([self.registry, &Registry::builtin()], &experiment, &ignored) {
            // The section may name what the command line left out, and what the folder has already.
            Err(_) if self.choices.selects() && extend => {}
            Err(error) if self.choices.selects() => {
                eprintln!(
                    "note: this selection gets the default report, as it cannot fill [report]: {error}"
                );
                experiment.report = None;
            }
            checked => checked?,
        }
        ignored.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        let jobs = self.jobs_for(&experiment)?;
        let mut manifest = new_manifest(experiment, jobs, shard)?.labelled(self.label.clone());
        manifest.checkout = checkout_of(&Path::new(".").join(name).with_file_name(""));
        let folder = match out {
            Some(out) if extend && out.join(MANIFEST).exists() => {
                return self.extend(out, &manifest, &archive);
            }
            _ if self.dry_run => return Forecast::of(&manifest).print(jobs).map(|()| None),
            Some(out) => Folder::start(out, &manifest, &archive)?,
            None => Folder::start_dated(&manifest, &archive)?,
        };
        Ok(Some((self.settled(folder)?, jobs)))
    }

    fn extend(&self, path: &Path, wanted: &Manifest, archive: &Archive) -> Result<Opened> {
        if self.dry_run {
            return self.forecast(
                path,
                &growth::extended(self.registry, path, &Manifest::read(path)?, wanted)?,
            );
        }
        let folder = self.settled(Folder::resume(path)?)?;
        let manifest = growth::extended(self.registry, path, &folder.manifest, wanted)?;
        self.check_solvers(&folder, &manifest, &wanted.build, &wanted.experiment.runs())?;
        // The instances go first: an archive may hold more than its manifest names.
        if manifest.experiment.instances != folder.manifest.experiment.instances {
            let gathered = Archive::gathered(
                &manifest.experiment.instances,
                [archive, &Archive::open(path)?],
            )?;
            // Only now is the old one closed, which Windows may require.
            gathered.copy_to(path)?;
        }
        self.amend(folder, manifest)
    }

    pub fn resume(&self, path: &Path, retries: &[Retry], unwatch: &[PathBuf]) -> Result<Opened> {
        let limits = if retries.is_empty() { Limits::default() } else { self.choices.limits };
        ensure!(
            self.choices == Choices { limits, ..Choices::default() },
            "--resume keeps the batch's own limits and selections; --retry raises a limit"
        );
        let amended = |stored: &Manifest| {
            let stored = stored.clone().labelled(self.label.clone());
            if retries.is_empty() {
                Ok(stored)
            } else {
                growth::retried(path, &stored, retries, limits)
            }
        };
        if self.dry_run {
            return self.forecast(path, &amended(&Manifest::read(path)?)?);
        }
        let mut folder = self.settled(Folder::resume(path)?)?;
        let mut stored = folder.manifest.clone();
        unwatch.iter().try_for_each(|file| code::unwatch(&mut stored.experiment, file))?;
        folder.rewrite(stored)?;
        // Stored rows must not pass for those of edited code, even if none of them is missing.
        let solvers = folder.manifest.experiment.suites.iter().flat_map(|suite| &suite.solvers);
        let is_here = |it: &External| it.sources.is_some() && it.directory.exists();
        Scanner::require_unchanged(
            &folder.manifest,
            solvers.filter(|it| it.external.as_ref().is_some_and(is_here)),
        )?;
        let manifest = amended(&folder.manifest)?;
        if manifest.amendments != folder.manifest.amendments {
            self.check_solvers(&folder, &manifest, &manifest.build, &[])?;
        }
        self.amend(folder, manifest)
    }

    /// Refuses solvers that are not what they were, before any result is added or withdrawn. It
    /// looks at those of the missing runs and of `wanted`, which `build` is about to take over.
    fn check_solvers(
        &self,
        folder: &Folder,
        manifest: &Manifest,
        build: &Build,
        wanted: &[Run],
    ) -> Result<()> {
        let missing = Folder::peek(&folder.path, manifest)?;
        Scanner::require_unchanged(manifest, missing.iter().map(|run| run.solver))?;
        defaults::require_same(self.registry, &missing)?;
        // A solver may also plan its work by a limit, so a retry is checked under any build.
        let is_retry = wanted.is_empty();
        if *build == folder.manifest.build && !is_retry {
            return Ok(());
        }
        let solver = |run: &Run| (run.instance.domain.clone(), run.key().solver());
        let used: HashSet<_> = missing.iter().chain(wanted).map(solver).collect();
        let batch = Batch {
            registry: self.registry,
            archive: &Archive::open(&folder.path)?,
            program: program::own(),
            interrupt: &Interrupt::listen()?,
        };
        spot_check::require_same_results(&batch, &folder.path, manifest, |run| {
            used.contains(&solver(run))
        })
    }

    fn amend(&self, mut folder: Folder, manifest: Manifest) -> Result<Opened> {
        let jobs = self.jobs_for(&manifest.experiment)?;
        folder.rewrite(manifest)?;
        Ok(Some((folder, jobs)))
    }

    /// The folder once its report is known to have a place, and all that a cluster did is in its journal.
    fn settled(&self, mut folder: Folder) -> Result<Folder> {
        check_folder_of(self.registry, &folder)?;
        slurm::require_no_live_jobs(&folder.path)?;
        slurm::collect(&mut folder)?;
        Ok(folder)
    }

    fn forecast(&self, path: &Path, manifest: &Manifest) -> Result<Opened> {
        let mut forecast = Forecast::default();
        Folder::peek(path, manifest)?.iter().for_each(|run| forecast.add(run, 1));
        forecast.print(self.jobs_for(&manifest.experiment)?).map(|()| None)
    }

    fn jobs_for(&self, experiment: &Experiment) -> Result<usize> {
        match self.jobs {
            // A dry run may be asking about another machine.
            Some(jobs) if self.dry_run => Ok(jobs),
            _ if self.on_cluster => Ok(1),
            asked => choose_jobs(asked, experiment),
        }
    }
}
