use std::{path::Path, sync::Arc};

use super::{Domain, HeuristicInfo, Solver};
use crate::{
    catalog::Catalog,
    input::unknown_name,
    script::{Loader, names_a_file},
};

/// The puzzles that a program offers, each with its algorithms and heuristics.
#[derive(Default)]
pub struct Registry {
    domains: Vec<Box<dyn Domain>>,
}

impl Registry {
    /// Adds a domain, or replaces the one of the same name.
    #[must_use]
    pub fn with(mut self, domain: impl Domain) -> Self {
        match self.domains.iter_mut().find(|known| known.info().name == domain.info().name) {
            Some(known) => *known = Box::new(domain),
            None => self.domains.push(Box::new(domain)),
        }
        self
    }

    pub(crate) fn domains(&self) -> impl Iterator<Item = &dyn Domain> {
        self.domains.iter().map(Box::as_ref)
    }

    pub(crate) fn domain(&self, name: &str) -> Result<&dyn Domain, String> {
        (self.domains().find(|domain| domain.info().name == name))
            .ok_or_else(|| unknown_name("domain", name, self.domains().map(|d| d.info().name)))
    }
}

impl dyn Domain {
    /// Finds a heuristic by a name that a user typed, in British or American spelling.
    ///
    /// # Errors
    /// There is none. The message suggests the nearest name.
    pub fn heuristic(&self, name: &str) -> Result<HeuristicInfo, String> {
        self.catalog().heuristic(name)
    }

    /// `solver` with the heuristic that a user typed, which may be a Python file.
    ///
    /// # Errors
    /// There is no such heuristic, or the file cannot be loaded.
    pub fn with_heuristic_named(&self, solver: Solver, name: &str) -> Result<Solver, String> {
        if !names_a_file(name) {
            return Ok(Solver {
                heuristic: self.heuristic(name)?.name.into(),
                script: None,
                ..solver
            });
        }
        let loader = Loader {
            catalog: &self.catalog(),
            interface: self.info().scripts,
            folder: Path::new(""),
            interpreter: None,
            in_batch: None,
        };
        let script = loader.load(name)?.script;
        Ok(Solver { heuristic: script.name.clone(), script: Some(Arc::new(script)), ..solver })
    }

    pub(crate) fn catalog(&self) -> Catalog {
        let info = self.info();
        Catalog {
            domain: info.name,
            has_costs: info.cost_unit.is_some(),
            algorithms: self.algorithms(),
            heuristics: self.heuristics(),
            shared: info.params.specs(),
            variants: info.variants.specs(),
        }
    }
}
