//! From the command line to the locked folder whose missing runs are to be done.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::forecast::Forecast;
use crate::{
    cli::report::check_folder_of,
    puzzles::Registry,
    record::{Archive, Experiment, MANIFEST, Manifest, Shard},
    report::{Applied, check_spec},
    runner::{
        checkout_of, choose_jobs,
        experiment::{self, Choices},
        folder::Folder,
        growth::{self, Retry},
        named_files, new_manifest, slurm,
    },
    search::Limits,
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
        let applied = Applied::of(self.registry, &experiment, Some(&archive));
        match check_spec(self.registry, &experiment, &applied) {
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
        applied.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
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
            return self.forecast(path, &growth::extended(path, &Manifest::read(path)?, wanted)?);
        }
        let folder = self.settled(Folder::resume(path)?)?;
        let manifest = growth::extended(path, &folder.manifest, wanted)?;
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
        unwatch.iter().try_for_each(|file| folder.unwatch(file))?;
        let manifest = amended(&folder.manifest)?;
        self.amend(folder, manifest)
    }

    /// Whatever would stop the new runs is found first, so that no result is withdrawn in vain.
    fn amend(&self, mut folder: Folder, manifest: Manifest) -> Result<Opened> {
        let jobs = self.jobs_for(&manifest.experiment)?;
        if manifest.amendments != folder.manifest.amendments {
            named_files::require_unchanged(&Folder::peek(&folder.path, &manifest)?)?;
        }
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
