//! A stored batch ran under the defaults of its own build, which may not be those of this one.

use anyhow::{Result, bail};

use crate::{
    catalog::Catalog,
    domain::Registry,
    record::{Experiment, Run, SolverRecord, Suite},
    search::Params,
};

/// The stored settings of a built-in solver that this build would replace by other defaults.
fn of_solver(catalog: &Catalog, solver: &SolverRecord) -> Params {
    let here = solver.offered(catalog).map(|offered| offered.resolved(&solver.params));
    solver.settings.differing_from(&here.unwrap_or_default())
}

/// Likewise for a variant.
fn of_variant(catalog: &Catalog, suite: &Suite, variant: &Params) -> Params {
    suite.resolved(variant).differing_from(&catalog.variant_settings().resolved(variant))
}

/// Refuses stored runs that this build would do with other settings.
pub(crate) fn require_same(registry: &Registry, runs: &[Run]) -> Result<()> {
    let mut checked = std::collections::HashSet::new();
    for &Run { suite, instance, solver, variant, .. } in runs {
        if !checked.insert((std::ptr::from_ref(solver), std::ptr::from_ref(variant))) {
            continue;
        }
        let Ok(catalog) = registry.domain(&instance.domain).map(|it| it.catalog()) else {
            continue;
        };
        let stored = of_solver(&catalog, solver).or(&of_variant(&catalog, suite, variant));
        if !stored.is_empty() {
            bail!(
                "the batch ran {} with {stored}, and this build has another default, so it would be \
                 another solver; use the build that began the batch, or start a new one",
                solver.algorithm
            );
        }
    }
    Ok(())
}

/// Chooses each stored default that this build does not have, so that the same runs are done again.
pub(super) fn write_out(registry: &Registry, experiment: &mut Experiment) {
    for suite in &mut experiment.suites {
        let Some(first) = suite.instances.first() else { continue };
        let Ok(domain) = registry.domain(&experiment.instances[first.0].domain) else { continue };
        let catalog = domain.catalog();
        for solver in &mut suite.solvers {
            solver.params = of_solver(&catalog, solver).or(&solver.params);
        }
        let written_out = |variant| of_variant(&catalog, suite, variant).or(variant);
        suite.variants = suite.variants.iter().map(written_out).collect();
    }
}
