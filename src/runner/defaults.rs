//! A stored batch ran under the defaults of its own build, which may not be those of this one.

use anyhow::{Result, bail};

use crate::{
    catalog::Catalog,
    domain::{Domain, Registry},
    record::{Experiment, Run, SolverRecord, Suite},
    search::Params,
};

/// The stored settings of a built-in solver that this build would replace by other defaults.
fn of_solver(catalog: &Catalog, solver: &SolverRecord) -> Params {
    let here = solver.offered(catalog).map(|offered| offered.resolved(&solver.params));
    solver.settings.differing_from(&here.unwrap_or_default())
}

/// Likewise for a variant.
fn of_variant(domain: &dyn Domain, suite: &Suite, variant: &Params) -> Params {
    let stored = suite.resolved(variant).or(&Params::of_key(domain.info().unrecorded_variant));
    stored.differing_from(&domain.catalog().variant_settings().resolved(variant))
}

/// Writes into an older experiment the variants that it ran under and did not record.
pub(super) fn record_variants(registry: &Registry, experiment: &mut Experiment) {
    for suite in &mut experiment.suites {
        let Some(first) = suite.instances.first() else { continue };
        let Ok(domain) = registry.domain(&experiment.instances[first.0].domain) else { continue };
        let unrecorded = Params::of_key(domain.info().unrecorded_variant);
        suite.variant_defaults = Params::clone(&suite.variant_defaults).or(&unrecorded).into();
    }
}

/// Refuses stored runs that this build would do with other settings.
pub(crate) fn require_same(registry: &Registry, runs: &[Run]) -> Result<()> {
    let mut checked = std::collections::HashSet::new();
    for &Run { suite, instance, solver, variant, .. } in runs {
        if !checked.insert((std::ptr::from_ref(solver), std::ptr::from_ref(variant))) {
            continue;
        }
        let Ok(domain) = registry.domain(&instance.domain) else { continue };
        let stored = of_solver(&domain.catalog(), solver).or(&of_variant(domain, suite, variant));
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
        let written_out = |variant| of_variant(domain, suite, variant).or(variant);
        suite.variants = suite.variants.iter().map(written_out).collect();
    }
}
