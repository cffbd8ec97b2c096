//! What two checkouts run. Both do the old one's experiment, so only their code can decide a verdict.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};

use super::checkouts::{Checkout, Checkouts};
use crate::{
    domain::Registry,
    record::{Archive, Experiment, SharedScript, SolverRecord, Suite},
    runner::{
        edited_scripts::with_scripts_of,
        experiment::{self, choices::Choices},
        paired::Versions,
    },
    sys::program,
};

pub(crate) struct RevisionSides<'a> {
    /// The old side's experiment, and the same with the new side's outside solvers and scripts.
    pub experiments: [Experiment; 2],
    /// Whether the new side has another experiment file or other instances, which are not used.
    pub is_edited: bool,
    archive: Archive,
    programs: [&'a Path; 2],
}

impl<'a> RevisionSides<'a> {
    pub fn load(
        registry: &Registry,
        checkouts: &Checkouts,
        sides: [&'a Checkout; 2],
        choices: &Choices,
    ) -> Result<Self> {
        let load = |side: &Checkout| {
            let loaded =
                experiment::load_copy(registry, &side.experiment, &checkouts.experiment, choices)?;
            for (name, solver) in loaded.0.externals() {
                let sources = solver.sources.iter().flat_map(|sources| &*sources.files);
                let files =
                    solver.files.iter().chain(sources).map(|(it, _)| solver.directory.join(&**it));
                require_own_code(name, files, side, &checkouts.repository.top)?;
            }
            for script in loaded.0.scripts() {
                let files = script.declared.sources.values().map(|source| source.path.clone());
                let files = files.chain(script.data.iter().map(|(path, _)| path.to_path_buf()));
                require_own_code(&script.name, files, side, &checkouts.repository.top)?;
            }
            anyhow::Ok(loaded)
        };
        let ((old, archive), (edited, _)) = (load(sides[0])?, load(sides[1])?);
        let programs = match sides.map(|side| side.program.as_deref()) {
            [Some(old), Some(new)] => [old, new],
            [None, None] => {
                ensure!(
                    old.externals().next().is_some() || old.scripts().next().is_some(),
                    "both sides would run the same code: the experiment has no Python heuristic, \
                     no outside solver, and no `program` in [build]"
                );
                [program::own(); 2]
            }
            _ => bail!("only one side's [build] has a `program`"),
        };
        let hashes =
            |it: &Experiment| Vec::from_iter(it.instances.iter().map(|it| it.sha256.clone()));
        let is_edited = hashes(&old) != hashes(&edited)
            || fs::read(&sides[0].experiment)? != fs::read(&sides[1].experiment)?;
        let mut new = with_scripts_of(registry, &with_outside_solvers_of(&old, &edited), &edited);
        // A script that the new side lacks is left out too.
        let is_kept = |own: &SharedScript| edited.scripts().any(|it| it == own);
        for suite in &mut new.suites {
            suite.solvers.retain(|solver| solver.script.as_ref().is_none_or(is_kept));
        }
        Ok(Self { experiments: [old, new], is_edited, archive, programs })
    }

    pub fn versions(&self) -> Versions<'_> {
        Versions::Revisions(self.programs, self.experiments.each_ref(), &self.archive)
    }
}

/// An outside solver that `other` lacks is left out, so its runs are missing.
fn with_outside_solvers_of(experiment: &Experiment, other: &Experiment) -> Experiment {
    fn domain<'a>(of: &'a Experiment, suite: &Suite) -> Option<&'a str> {
        suite.instances.first().map(|id| &*of.instances[id.0].domain)
    }
    let mut result = experiment.clone();
    for (place, suite) in result.suites.iter_mut().enumerate() {
        let own_domain = domain(experiment, suite);
        // A name may stand for another command in another suite, so the same suite comes first.
        let suites = other.suites.get(place).into_iter().chain(&other.suites);
        let offered =
            suites.filter(|it| domain(other, it) == own_domain).flat_map(|it| &it.solvers);
        suite.solvers.retain_mut(|solver| {
            let is_same = |it: &&SolverRecord| {
                (&it.algorithm, &it.params) == (&solver.algorithm, &solver.params)
            };
            if solver.external.is_none() {
                return true;
            }
            solver.external = offered.clone().find(is_same).and_then(|it| it.external.clone());
            solver.external.is_some()
        });
    }
    result
}

/// Refuses a solver that reaches the working tree's version of a file, which both sides would share.
fn require_own_code(
    name: &str,
    files: impl Iterator<Item = PathBuf>,
    side: &Checkout,
    tree: &Path,
) -> Result<()> {
    for path in files.flat_map(dunce::canonicalize) {
        if let Ok(within) = path.strip_prefix(tree)
            && !path.starts_with(&side.top)
            && side.top.join(within).exists()
        {
            bail!(
                "`{name}` would load the working tree's {} on both sides; reach it by a relative \
                 path, and not by an absolute one, PYTHONPATH or `pip install -e`",
                within.display()
            );
        }
    }
    Ok(())
}
