//! Gives an experiment's solvers the present version of their scripts.

use std::collections::HashMap;

use crate::{
    domain::Registry,
    record::{Experiment, SolverRecord},
    search::Params,
};

/// `experiment` with each script replaced by that of the same name in `newer`. A solver is left out
/// if the new script does not take its settings.
pub(super) fn with_scripts_of(
    registry: &Registry,
    experiment: &Experiment,
    newer: &Experiment,
) -> Experiment {
    let scripts: HashMap<_, _> = newer.scripts().map(|it| ((&it.domain, &it.name), it)).collect();
    let renew = |solver: &mut SolverRecord| {
        let Some(&script) =
            solver.script.as_ref().and_then(|it| scripts.get(&(&it.domain, &it.name)))
        else {
            return Ok(());
        };
        if solver.script.replace(script.clone()).as_ref() != Some(script) {
            let offered = solver.offered(&registry.domain(&script.domain)?.catalog())?;
            let mut checked = Params::default();
            solver
                .params
                .iter()
                .try_for_each(|(name, value)| offered.choose(&mut checked, name, value))?;
            solver.settings = offered.resolved(&solver.params).into();
        }
        Ok::<_, String>(())
    };
    let mut renewed = experiment.clone();
    for suite in &mut renewed.suites {
        suite.solvers.retain_mut(|solver| renew(solver).is_ok());
    }
    renewed
}
