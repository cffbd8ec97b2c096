//! `{original}`: the instance as it is in the corpus, where that is the whole puzzle and no more.

use std::path::Path;

use anyhow::{Error, Result, anyhow, bail};

use crate::{
    domain::{Domain, Registry},
    record::{Archive, Experiment, External, InstanceRecord, Run, SolverRecord, Suite},
    runner::process::{Job, OriginalFile, Program},
};

/// The solver's command, if it asks for the original. A parameter of that name comes first.
fn asking(solver: &SolverRecord) -> Option<&External> {
    let is_param = solver.params.iter().any(|(name, _)| name == "original");
    solver.external.as_ref().filter(|it| it.is_told("original") && !is_param)
}

/// Refuses an experiment in which an original would tell a solver too much or too little.
pub(in crate::runner) fn check_all(
    experiment: &Experiment,
    archive: &Archive,
    registry: &Registry,
) -> Result<()> {
    for suite in &experiment.suites {
        let Some(solver) = suite.solvers.iter().find(|it| asking(it).is_some()) else { continue };
        for instance in suite.instances.iter().map(|id| &experiment.instances[id.0]) {
            let Some(digest) = instance.archived() else { continue };
            let domain = registry.domain(&instance.domain).map_err(Error::msg)?;
            check_source(solver, instance, domain, &archive.read(digest)?)?;
        }
        suite.solvers.iter().try_for_each(|solver| check_variants(solver, suite))?;
    }
    Ok(())
}

fn check_source(
    solver: &SolverRecord,
    instance: &InstanceRecord,
    domain: &dyn Domain,
    source: &[u8],
) -> Result<()> {
    domain.check_original(source).map_err(|cause| {
        anyhow!(
            "{} cannot have `{{original}}` of {}/{}: {cause}. Use `{{instance}}`",
            solver.algorithm,
            instance.corpus,
            instance.name
        )
    })
}

/// A solver that reads only the original would solve another puzzle than the one that is checked.
fn check_variants(solver: &SolverRecord, suite: &Suite) -> Result<()> {
    let Some(external) = asking(solver).filter(|it| !it.is_told("instance")) else { return Ok(()) };
    for chosen @ (name, value) in suite.variants.iter().flat_map(|variant| variant.iter()) {
        if !suite.variant_defaults.iter().any(|usual| usual == chosen) && !external.is_told(name) {
            bail!(
                "`{{original}}` does not tell {} of the variant {name}={value}; add `{{{name}}}` to its command",
                solver.algorithm
            );
        }
    }
    Ok(())
}

/// The file that one run's solver is to get.
pub(in crate::runner) struct Original {
    name: String,
    pub contents: Vec<u8>,
}

impl Original {
    /// There is none if the solver does not ask. The source is checked again, since a comparison
    /// of revisions gives one side's instances to the other side's solvers.
    pub fn of(run: &Run, domain: &dyn Domain, source: Vec<u8>) -> Result<Option<Self>> {
        if asking(run.solver).is_none() {
            return Ok(None);
        }
        check_source(run.solver, run.instance, domain, &source)?;
        let InstanceRecord { name, line, .. } = run.instance;
        let file = line.and_then(|line| name.strip_suffix(&format!(":{line}"))).unwrap_or(name);
        let name = Path::new(file).file_name().unwrap_or("original".as_ref());
        Ok(Some(Self { name: name.to_string_lossy().into(), contents: source }))
    }

    /// Sends it to the watchdog ahead of the job's standard input.
    pub fn add_to(&self, job: &mut Job, input: &mut Vec<u8>) {
        if let Program::Outside { original, .. } = &mut job.program {
            let bytes = self.contents.len();
            *original = Some(OriginalFile { name: self.name.clone(), bytes });
            *input = [&self.contents[..], input].concat();
            job.input_bytes += bytes;
        }
    }
}
