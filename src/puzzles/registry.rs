use super::{Domain, HeuristicInfo, brickoku::Brickoku, jigsaw::Jigsaw, sokobond::Sokobond};
use crate::{
    input::unknown_name,
    search::{AlgorithmInfo, ParamSpec},
};

/// The puzzles that a program offers, each with its algorithms and heuristics.
#[derive(Default)]
pub struct Registry {
    domains: Vec<Box<dyn Domain>>,
}

impl Registry {
    /// Sokobond, Brickoku and jigsaws.
    pub fn builtin() -> Self {
        Self::default().with(Sokobond::new()).with(Brickoku::new()).with(Jigsaw::new())
    }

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
    pub(crate) fn algorithm(&self, name: &str) -> Result<AlgorithmInfo, String> {
        let known = self.algorithms();
        let kind = format!("{} algorithm", self.info().name);
        (known.iter().find(|algorithm| algorithm.name == name).copied())
            .ok_or_else(|| unknown_name(&kind, name, known.iter().map(|known| known.name)))
    }

    /// Finds a heuristic by its name in British or American spelling.
    pub(crate) fn heuristic(&self, name: &str) -> Result<HeuristicInfo, String> {
        let known = self.heuristics();
        let british = name.replace("ize", "ise").replace("color", "colour");
        let kind = format!("{} heuristic", self.info().name);
        ([name, &british].iter().find_map(|name| known.iter().find(|h| h.name == *name).copied()))
            .ok_or_else(|| unknown_name(&kind, name, known.iter().map(|known| known.name)))
    }

    /// The algorithm's own parameters and the domain's.
    pub(crate) fn params_of(&self, algorithm: &AlgorithmInfo) -> Vec<ParamSpec> {
        [algorithm.params, self.info().params].concat()
    }
}
